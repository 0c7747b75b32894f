// Installs the package outside the checkout, as users get it, and uses it there.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { before, describe, test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { requirement } from '../support/requirements.js';
import { CXX } from '../support/rocm-build.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

// `npm test` passes its own settings down, and a user's shell has none of them.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(config_(local_)?prefix|package_|lifecycle_)/.test(name),
);
const env = { ...Object.fromEntries(inherited), ONNXRUNTIME_NODE_INSTALL: 'skip' };

const README_EXAMPLE = /```js\n(.*?)```/s.exec(fs.readFileSync(`${root}/README.md`, 'utf8'))[1];
const gpuProgram = requirement(() => [
  rocm('6.3.3').program('hsa_stress'),
  codeObject(),
  'dispatches=50',
]);

function folder(name) {
  const created = scratchPath(name);
  fs.mkdirSync(created);
  return created;
}

const [compiler, objects] = [
  path.join(import.meta.dirname, 'caching-compiler.sh'),
  folder('objects'),
];
const caching = { CXX: `${compiler} ${objects} ${CXX}` };

/** A new project with the package from `spec` installed. */
function project(spec, extraEnv = {}) {
  const cwd = folder('project');
  fs.writeFileSync(`${cwd}/package.json`, '{ "private": true }');
  run('npm', ['install', '--prefer-offline', spec], { cwd, env: { ...env, ...extraEnv } });
  return {
    cwd,
    halprof: (args, options) =>
      spawnSync(`${cwd}/node_modules/.bin/halprof`, args, {
        cwd,
        encoding: 'utf8',
        env,
        ...options,
      }),
    node(name, source) {
      fs.writeFileSync(`${cwd}/${name}`, source);
      return spawnSync(process.execPath, [name], { cwd, encoding: 'utf8', env });
    },
  };
}

let tarball;
function pack() {
  // The suite has built dist/, and other tests are using it.
  const args = ['pack', '--ignore-scripts', '--json', '--pack-destination', folder('pack')];
  const [{ filename, files }] = JSON.parse(
    run('npm', args, { cwd: root, env }).replace(/^[^[]*/, ''),
  );
  return { path: path.join(args.at(-1), filename), files: files.map((file) => file.path) };
}

/** A git repository of the files as they are now, committed or not. */
function repository() {
  const cwd = folder('repository');
  for (const file of run('git', ['ls-files', '-co', '--exclude-standard'], { cwd: root })
    .trim()
    .split('\n')) {
    if (fs.existsSync(`${root}/${file}`)) fs.cpSync(`${root}/${file}`, `${cwd}/${file}`);
  }
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], { cwd });
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--no-gpg-sign', '--message', 'Snapshot');
  return `git+file://${cwd}`;
}

before(() => (tarball = pack()));

test('the tarball holds no test material, and needs only these packages', () => {
  assert.deepEqual(
    tarball.files.filter((file) => /^(test|docs|src|build|\.tools)\/|\.test\.|vgpu/.test(file)),
    [],
  );
  assert.ok(tarball.files.includes('hal/include/halprof.h'));
  assert.deepEqual(Object.keys(JSON.parse(fs.readFileSync(`${root}/package.json`)).dependencies), [
    'bindings',
    'csv-parse',
    'd3-array',
    'flatbuffers',
    'hyparquet-writer',
    'node-sqlite3-wasm',
  ]);
});

test("the README's example is docs/examples/sdk.js", () => {
  assert.ok(fs.readFileSync(`${root}/docs/examples/sdk.js`, 'utf8').endsWith(README_EXAMPLE));
});

for (const [name, spec] of [
  ['a tarball', () => tarball.path],
  ['a git URL', repository],
]) {
  describe(`installed from ${name}`, () => {
    let installed;
    before(() => {
      fs.writeFileSync(`${objects}/asked`, '');
      installed = project(spec(), caching);
    });

    test('its native code is built in one place only', () => {
      const places = fs.readFileSync(`${objects}/asked`, 'utf8').trim().split('\n');
      const build = fs.realpathSync(`${installed.cwd}/node_modules/halprof/build`);
      assert.deepEqual([...new Set(places)], [build]);
    });

    test("the README's example runs as an ES module and as CommonJS", () => {
      const [, names, body] = /import (\{.*?\}) from 'halprof';(.*)/s.exec(README_EXAMPLE);
      const commonJs = `const ${names} = require('halprof');\n(async () => {${body}\n})();`;
      for (const { stdout, stderr } of [
        installed.node('use.mjs', README_EXAMPLE),
        installed.node('use.cjs', commonJs),
      ]) {
        assert.deepEqual([stdout, stderr], ['true matmul 1\n', '']);
      }
    });

    test('its types resolve for both, and catch a wrong option', () => {
      const source = `
        import { fileSink, openDevice, type Sink } from 'halprof';
        ${['experimental', 'hip', 'onnxruntime'].map((entry) => `export * as ${entry} from 'halprof/${entry}';`).join('\n')}
        export async function use(sink: Sink = fileSink('a')): Promise<boolean> {
          const device = await openDevice();
          // @ts-expect-error There is no such family.
          await device.beginProfiling({ families: ['queue'], sink });
          await using session = await device.beginProfiling({ families: ['queue-events'], sink });
          return (await session.end()).complete;
        }`;
      for (const file of ['types.mts', 'types.cts'])
        fs.writeFileSync(`${installed.cwd}/${file}`, source);
      const options =
        '--noEmit --strict --module nodenext --target es2022 --lib es2022,esnext.disposable --types node';
      const typeRoots = ['--typeRoots', `${root}/node_modules/@types`];
      run(
        `${root}/node_modules/.bin/tsc`,
        [...options.split(' '), ...typeRoots, 'types.mts', 'types.cts'],
        { cwd: installed.cwd },
      );
    });

    test('halprof record captures an HSA program', gpuProgram, () => {
      const recorded = installed.halprof(
        ['record', '--strict', '-o', 'gpu.halprof', '--', ...gpuProgram.value],
        { env: virtualGpu().env },
      );
      assert.equal(recorded.status, 0, recorded.stderr);
      assert.equal(
        JSON.parse(installed.halprof(['summary', '--json', 'gpu.halprof']).stdout).dispatches
          .recorded,
        50,
      );
    });
  });
}

test('without a compiler it installs and reads, and recording says what is missing', () => {
  const { halprof, node } = project(tarball.path, {
    CXX: 'no-such-compiler',
    CC: 'no-such-compiler',
  });
  const fixture = fs.readdirSync(`${root}/test/fixtures`).find((file) => file.endsWith('.halprof'));
  const summary = halprof(['summary', '--json', `${root}/test/fixtures/${fixture}`]);
  assert.ok(JSON.parse(summary.stdout).kernels.length > 0);
  const recorded = halprof(['record', '--', 'true']);
  assert.equal(recorded.status, 2);
  assert.match(recorded.stderr, /native addon.*install g\+\+.*npm rebuild halprof/);

  const elsewhere = `Object.defineProperty(process, 'platform', { value: 'darwin' });
    await (await import('halprof')).openDevice().catch(({ code, message }) => console.log(code, message));`;
  assert.match(
    node('darwin.mjs', elsewhere).stdout,
    /^UNIMPLEMENTED recording needs Linux, and this is darwin/,
  );
});
