// Builds the native half when the package is installed, unless it came with binaries that work here.
// Reading captures does not need it, so a machine that cannot build it still gets a working install,
// and recording says what is missing.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

// For a git URL, npm first installs in a temporary clone, only to pack it. That leaves out build/.
const { _PACOTE_NO_PREPARE_: preparing, npm_config_local_prefix: project } = process.env;
const onlyPacking = preparing && project === process.cwd();

/** The binaries are tried in a process of their own, which one for another libc could crash. */
function prebuiltWorks() {
  if (fs.existsSync('build/Makefile')) return false; // They were built here, and may be stale.
  const load = ['-e', "require('./build/Release/halprof_addon.node')"];
  // Another libc can load a library that was linked for glibc, but has no loader for a program.
  const launcher = spawnSync('build/Release/halprof-launch');
  return !launcher.error && !launcher.signal && spawnSync(process.execPath, load).status === 0;
}

// V8's code cache suits one release of Node, so it is made here. A checkout has no dist/ yet, and
// makes both later. Recording works without it.
if (process.platform === 'linux') spawnSync(process.execPath, ['dist/cli/code-cache.cjs']);

if (process.platform === 'linux' && !onlyPacking && !prebuiltWorks()) {
  // npm puts its own node-gyp on the PATH of a package's scripts.
  const { status } = spawnSync('node-gyp', ['rebuild', '--jobs', 'max'], { stdio: 'inherit' });
  if (status !== 0)
    console.error(
      'halprof: the native addon was not built, so it can read captures but not record.',
    );
}
