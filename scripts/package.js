// Builds the npm tarball, the archive and the wheel into packages/, or the folder given, and prints
// their paths. dist/ must be up to date. docs/install.md says what each holds.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { copyNode } from './package/node-runtime.js';
import { buildVariables, GLIBC, gnuTool, patchelf } from './package/toolchain.js';
import { layOutWheel } from './package/wheel.js';
import { pythonPrefix, root, run } from './tools.js';

const start = promisify(execFile);

/** Unpacks what `npm pack` would publish into `work/package`, and returns that. @param {string} work */
function unpackSources(work) {
  run('npm', ['pack', '--ignore-scripts', '--pack-destination', work], { cwd: root });
  run('tar', ['-xzf', fs.readdirSync(work)[0]], { cwd: work });
  return `${work}/package`;
}

/** Leaves `build/Release` with the binaries alone. @param {string} folder */
function buildNative(folder) {
  const env = { ...process.env, ...buildVariables() };
  run(`${root}/node_modules/.bin/node-gyp`, ['rebuild', '--jobs', 'max'], { cwd: folder, env });
  const built = `${folder}.build`;
  fs.renameSync(`${folder}/build`, built);
  fs.mkdirSync(`${folder}/build/Release`, { recursive: true });
  for (const entry of fs.readdirSync(`${built}/Release`, { withFileTypes: true })) {
    if (!entry.isFile() || entry.name.endsWith('.a')) continue;
    const binary = `${folder}/build/Release/${entry.name}`;
    run(gnuTool('strip'), [`${built}/Release/${entry.name}`, '-o', binary]);
    // conda-forge's compiler adds its own folder to the search path. Only setting a path erases its text.
    run(patchelf(), ['--set-rpath', '', binary]);
    run(patchelf(), ['--remove-rpath', binary]);
  }
}

/** Copies the run-time dependencies, as package-lock.json has them. @param {string} folder */
function copyDependencies(folder) {
  const list = run('npm', ['ls', '--omit=dev', '--all', '--parseable'], { cwd: root });
  for (const dependency of list.trim().split('\n').slice(1)) {
    fs.cpSync(dependency, path.join(folder, path.relative(root, dependency)), { recursive: true });
  }
}

/** Adds all that the package needs to run. @type {(folder: string, prefix: string) => void} */
function layOutPrefix(folder, prefix) {
  const installed = `${prefix}/libexec/halprof`;
  fs.cpSync(folder, installed, { recursive: true });
  copyDependencies(installed);
  copyNode(`${installed}/node`);
  run(`${installed}/node/bin/node`, [`${installed}/dist/cli/code-cache.cjs`]);
  fs.cpSync(`${root}/scripts/package/halprof.sh`, `${prefix}/bin/halprof`);
}

/** @type {(folder: string, file: string) => Promise<unknown>} */
const tar = (folder, file) =>
  start('tar', ['-czf', file, '--owner=0', '--group=0', '--sort=name', path.basename(folder)], {
    cwd: path.dirname(folder),
  });

if (process.platform !== 'linux' || process.arch !== 'x64')
  throw new Error('Packages are built on Linux for x86-64');
const manifest = JSON.parse(fs.readFileSync(`${root}/package.json`, 'utf8'));
const name = `${manifest.name}-${manifest.version}`;
const output = path.resolve(process.argv[2] ?? `${root}/packages`);
fs.mkdirSync(output, { recursive: true });
// Users other than the one who installs a package must be able to read it.
process.umask(0o022);
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'halprof-package-'));
try {
  const folder = unpackSources(work);
  console.error(`Compiling C++ for glibc ${GLIBC}`);
  buildNative(folder);

  console.error('Packing');
  const prefix = `${work}/${name}-linux-x64`;
  layOutPrefix(folder, prefix);
  const wheel = layOutWheel(`${work}/wheel`, prefix, manifest);
  const files = [`${name}.tgz`, `${name}-linux-x64.tar.gz`, wheel].map((f) => `${output}/${f}`);
  await Promise.all([
    tar(folder, files[0]),
    tar(prefix, files[1]),
    start(`${pythonPrefix()}/bin/wheel`, ['pack', '--dest-dir', output, `${work}/wheel`]),
  ]);
  console.log(files.join('\n'));
} finally {
  fs.rmSync(work, { recursive: true, force: true });
}
