// Builds the native half when the package is installed. Reading captures does not need it, so a
// machine that cannot build it still gets a working install, and recording says what is missing.
import { spawnSync } from 'node:child_process';

// For a git URL, npm first installs in a temporary clone, only to pack it. The tarball has no build/.
const { _PACOTE_NO_PREPARE_: preparing, npm_config_local_prefix: project } = process.env;
const onlyPacking = preparing && project === process.cwd();

if (process.platform === 'linux' && !onlyPacking) {
  // npm puts its own node-gyp on the PATH of a package's scripts.
  const { status } = spawnSync('node-gyp', ['rebuild', '--jobs', 'max'], { stdio: 'inherit' });
  if (status !== 0)
    console.error(
      'halprof: the native addon was not built, so it can read captures but not record.',
    );
}
