// The tests of the wheel and the archive. install.test.js runs them, on the packages that it builds.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { gnuTool } from '../../scripts/package/toolchain.js';
import { pythonPrefix, root, run } from '../../scripts/tools.js';
import { EXAMPLES } from '../docs/manual.js';
import { scratchFolder } from '../record/programs.js';
import { oldestPythonPrefix } from '../support/environments.js';
import { assertProbes, recorded, succeed } from '../support/python.js';
import { summaryOf } from '../support/reading.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { onOldSystem } from './old-system.js';

const NO_PATH = { PATH: '/none' };

/** The variables of a virtual GPU, without this process's own. */
function gpuVariables({ env }) {
  const names = Object.keys(env).filter((name) => /^(VGPU_|LD_PRELOAD$)/.test(name));
  return { ...NO_PATH, ...Object.fromEntries(names.map((name) => [name, env[name]])) };
}

/** Each installer returns the installation's `prefix`, its `python`, and the variables that needs. */
export function installWheel(file) {
  const prefix = scratchPath('a venv');
  const python = `${prefix}/bin/python`;
  succeed([`${pythonPrefix()}/bin/python`, '-m', 'venv', '--without-pip', prefix], {
    env: NO_PATH,
  });
  const pip = [`${pythonPrefix()}/bin/python`, '-m', 'pip', '--python', python];
  succeed(onOldSystem([...pip, 'install', '--no-index', file]));
  return { prefix, python, env: {} };
}

/** Runs an example of docs/install.md beside `file`, and returns the folder. */
export function followManual(key, file) {
  const cwd = scratchFolder('a folder');
  fs.symlinkSync(file, `${cwd}/${path.basename(file)}`);
  assert.match(run('bash', ['-ec', EXAMPLES.get(`install.md ${key}`)], { cwd }), /^[\d.]+\n$/m);
  return cwd;
}

export function installArchive(file) {
  const prefix = `${followManual('sh 2', file)}/halprof`;
  const env = { PYTHONPATH: `${prefix}/libexec/halprof/python` };
  return { prefix, python: `${oldestPythonPrefix()}/bin/python`, env };
}

export function testSelfContained(install) {
  let prefix, python, env, halprof;
  before(() => {
    ({ prefix, python, env } = install());
    halprof = `${prefix}/bin/halprof`;
  });

  test('it records a HIP program with nothing on PATH', async () => {
    const gpu = virtualGpu();
    const options = { halprof: [halprof], env: gpuVariables(gpu) };
    const { file } = recorded([rocm('6.3.3').program('hip_module'), codeObject()], options);
    const { stdout } = succeed([halprof, 'summary', '--json', file], { env: NO_PATH });
    const summary = JSON.parse(stdout);
    assert.deepEqual(summary, await summaryOf(file));
    assert.ok(summary.dispatches.recorded > 100);
    assert.equal(summary.dispatches.recorded, gpu.readLog('dispatch').length);
  });

  test('on glibc 2.28, it records HIP from Python, and Python reads that', async () => {
    const gpu = virtualGpu({ compiler: gnuTool('g++') });
    const hip = [`${rocm('6.3.3').libDir}/libamdhip64.so`, codeObject()];
    const result = recorded(
      [python, `${root}/test/python/scenarios.py`, 'nesting,other_contexts', ...hip],
      {
        halprof: onOldSystem([halprof], { ...gpuVariables(gpu), ...env }),
      },
    );
    await assertProbes(result, { kernels: true });
    const source = `import halprof, os, sys
print(os.confstr("CS_GNU_LIBC_VERSION"), halprof.summary(sys.argv[1])["complete"], len(halprof.table(sys.argv[1])["name"]))`;
    const { stdout } = succeed(onOldSystem([python, '-c', source, result.file], env));
    assert.equal(stdout, `glibc 2.28 True ${gpu.readLog('dispatch').length}\n`);
  });

  test('through a link, it passes on the signals and variables that it was given', () => {
    const link = scratchPath('link');
    fs.symlinkSync(halprof, link);
    const show = [
      '/bin/grep',
      '-ah',
      '-e',
      'SigIgn',
      '-e',
      'PATH=',
      '/proc/self/status',
      '/proc/self/environ',
    ];
    const ignoring = ['/bin/sh', '-c', 'trap "" PIPE; exec "$@"', 'sh'];
    const ours = /(HALPROF_\w+|HSA_TOOLS_\w+|LD_PRELOAD|ASAN_OPTIONS)=.*?\0/g;
    const { stdout } = recorded(show, { halprof: [...ignoring, link], flags: [], env: NO_PATH });
    assert.equal(
      stdout.replace(ours, ''),
      succeed([...ignoring, ...show], { env: NO_PATH }).stdout,
    );
  });

  test('its code cache is for the Node that comes with it', () => {
    const installed = `${prefix}/libexec/halprof`;
    const script = "require('./dist/cli/code-cache.cjs').loadRecordBundle().cached";
    assert.equal(run(`${installed}/node/bin/node`, ['-p', script], { cwd: installed }), 'true\n');
  });

  test('it has every run-time dependency, and the licence of each bundled program', () => {
    const installed = `${prefix}/libexec/halprof`;
    const { packages } = JSON.parse(fs.readFileSync(`${root}/package-lock.json`));
    for (const [folder, { dev, optional }] of Object.entries(packages))
      if (!optional) assert.equal(fs.existsSync(`${installed}/${folder}`), !dev, folder);
    const [capture, output] = [`${root}/test/release/captures/hip.halprof`, scratchPath('tables')];
    succeed([halprof, 'export', capture, '--format=parquet', '-o', output], { env: NO_PATH });
    assert.ok(fs.readdirSync(output).includes('kernels.parquet'));
    const licences = `${installed}/node/licenses`;
    assert.match(fs.readFileSync(`${licences}/nodejs/LICENSE`, 'utf8'), /^Node\.js is licensed/);
    for (const name of ['icu', 'libgcc', 'libstdcxx', 'libuv', 'libzlib', 'openssl'])
      assert.ok(fs.readdirSync(`${licences}/${name}`).length > 0);
  });
}
