// Builds the packages, installs them outside the checkout as users get them, and uses them there.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { before, describe, test } from 'node:test';
import { buildVariables, nodePrefix } from '../../scripts/package/toolchain.js';
import { root, run } from '../../scripts/tools.js';
import { succeed } from '../support/python.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { onOldSystem } from './old-system.js';
import { followManual, installArchive, installWheel, testSelfContained } from './self-contained.js';

// `npm test` passes its own settings down, and a user's shell has none of them.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(config_(local_)?prefix|package_|lifecycle_)/.test(name),
);
const env = { ...Object.fromEntries(inherited), ONNXRUNTIME_NODE_INSTALL: 'skip' };

const README_EXAMPLE = /```js\n(.*?)```/s.exec(fs.readFileSync(`${root}/README.md`, 'utf8'))[1];
const manifest = JSON.parse(fs.readFileSync(`${root}/package.json`));
const ENTRY_POINTS = Object.keys(manifest.exports).flatMap(
  (key) => /^\.\/(\w+)$/.exec(key)?.[1] ?? [],
);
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

const NO_COMPILER = { CXX: 'no-such-compiler', CC: 'no-such-compiler' };
const compilerLog = scratchPath('ccache.log');
/** The compiler of the packages, whose cache then has every object. */
const compiling = () => ({ ...buildVariables(), CCACHE_LOGFILE: compilerLog });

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

/** The tarball, as a machine of another architecture sees it. */
function foreignTarball() {
  const cwd = folder('foreign');
  run('tar', ['-xzf', tarball], { cwd });
  const [E_MACHINE, AARCH64] = [18, 183];
  for (const name of fs.readdirSync(`${cwd}/package/build/Release`)) {
    const file = `${cwd}/package/build/Release/${name}`;
    fs.writeFileSync(file, fs.readFileSync(file).fill(AARCH64, E_MACHINE, E_MACHINE + 1));
  }
  run('tar', ['-czf', 'foreign.tgz', 'package'], { cwd });
  return `${cwd}/foreign.tgz`;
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

const { value: packages, skip } = requirement(() => {
  buildVariables();
  const built = run(process.execPath, [`${root}/scripts/package.js`, folder('packages')], { env });
  return built.trim().split('\n');
});
const [tarball, archive, wheel] = packages ?? [];

test(
  'the tarball has the docs and no test material, and needs only these packages',
  { skip },
  () => {
    const files = run('tar', ['-tzf', tarball])
      .replaceAll(/^package\//gm, '')
      .split('\n');
    assert.deepEqual(
      files.filter((file) => /^(test|src|\.tools)\/|\.test\.|vgpu|\.(a|o|pyc)$/.test(file)),
      [],
    );
    const docs = run('git', ['ls-files', 'docs'], { cwd: root }).trim().split('\n');
    for (const file of [...docs, 'hal/include/halprof.h', 'python/halprof/py.typed'])
      assert.ok(files.includes(file), file);
    assert.deepEqual(Object.keys(manifest.dependencies), [
      'csv-parse',
      'd3-array',
      'flatbuffers',
      'hyparquet-writer',
      'node-sqlite3-wasm',
    ]);
  },
);

test("the README's example is docs/examples/sdk.js", () => {
  assert.ok(fs.readFileSync(`${root}/docs/examples/sdk.js`, 'utf8').endsWith(README_EXAMPLE));
});

describe('the wheel', { skip }, () => {
  test('it is for manylinux_2_28, and requires nothing', () => {
    assert.match(wheel, /\/halprof-[\d.]+-py3-none-manylinux_2_28_x86_64\.whl$/);
    const source = `import importlib.metadata as m, sys
print(next(m.distributions(path=sys.argv[1:])).requires)`;
    assert.equal(run('python3', ['-c', source, wheel]), 'None\n');
  });
  test('it installs as the manual says', () => void followManual('sh 1', wheel));
  testSelfContained(() => installWheel(wheel));
});
describe('the archive', { skip }, () => testSelfContained(() => installArchive(archive)));

test("the tarball's binaries record on glibc 2.28, and name no path of the build", { skip }, () => {
  const { cwd } = project(tarball, NO_COMPILER);
  fs.writeFileSync(`${cwd}/use.mjs`, README_EXAMPLE);
  const [node, cli] = [`${nodePrefix()}/bin/node`, 'node_modules/halprof/bin/halprof.js'];
  const { stdout } = succeed(onOldSystem([node, cli, 'record', '--', node, 'use.mjs']), { cwd });
  assert.equal(stdout, 'true matmul 1\n');
  const binaries = `${cwd}/node_modules/halprof/build/Release`;
  for (const name of fs.readdirSync(binaries)) {
    assert.doesNotMatch(run('readelf', ['-d', `${binaries}/${name}`]), /PATH|libstdc|libgcc/, name);
    assert.doesNotMatch(
      fs.readFileSync(`${binaries}/${name}`, 'latin1'),
      /\.tools|halprof-package/,
      name,
    );
  }
});

for (const [name, spec, builds] of [
  ['the tarball', () => tarball, false],
  ['a tarball whose binaries are for another machine', foreignTarball, true],
  ['a git URL', repository, true],
]) {
  describe(`installed from ${name}`, { skip }, () => {
    let installed;
    before(() => {
      fs.writeFileSync(compilerLog, '');
      installed = project(spec(), compiling());
    });

    test(builds ? 'its native code is built in one place only' : 'nothing is compiled', () => {
      const places = fs.readFileSync(compilerLog, 'utf8').match(/(?<=Working directory: ).*/g);
      const build = fs.realpathSync(`${installed.cwd}/node_modules/halprof/build`);
      assert.deepEqual([...new Set(places)], builds ? [build] : []);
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

    test('its code cache is for the Node that installed it', () => {
      const script = "require('./dist/cli/code-cache.cjs').loadRecordBundle().cached";
      const cwd = `${installed.cwd}/node_modules/halprof`;
      assert.equal(run(process.execPath, ['-p', script], { cwd }), 'true\n');
    });

    // The types of this one are the tarball's.
    if (spec !== foreignTarball)
      test('its types resolve for both, and catch a wrong option', () => {
        const source = `
        import { fileSink, openDevice, type Sink } from 'halprof';
        ${ENTRY_POINTS.map((entry) => `export * as ${entry} from 'halprof/${entry}';`).join('\n')}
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

test('with no binaries or compiler it reads, and recording says what is missing', { skip }, () => {
  const { halprof, node } = project(foreignTarball(), NO_COMPILER);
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
