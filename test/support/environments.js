// The conda-forge environments of the tests of Python, packages and shells. Run as a program, it
// installs them and the other large downloads, which .ci/run does while the build keeps the processor busy.
import { nodePrefix, sysroot } from '../../scripts/package/toolchain.js';
import { condaPrefix, pythonPrefix } from '../../scripts/tools.js';
import { chromium } from './browser.js';
import { llamaCpp } from './llama.js';
import { rocm, ROCM_VERSIONS } from './rocm.js';

/** CPU PyTorch, pandas and uvloop. */
export const pytorchPrefix = () =>
  condaPrefix('pytorch', [
    'python=3.12',
    'pytorch=2.13=cpu_generic*',
    'pandas=3',
    'uvloop',
    '--no-pyc',
  ]);

export const oldestPythonPrefix = () => condaPrefix('python-oldest', ['python=3.8', '--no-pyc']);

/** A free-threaded build, whose objects are laid out differently. */
export const newestPythonPrefix = () =>
  condaPrefix('python-newest', ['python=3.14=*_cp314t', '--no-pyc']);

/** With bubblewrap, whose sandbox needs a shell that is built for an old glibc. */
export const shellsPrefix = () =>
  condaPrefix('shells', ['bash=5', 'zsh=5.9', 'fish=4', 'bubblewrap']);

if (process.argv[1] === import.meta.filename) {
  const pythons = [pythonPrefix, pytorchPrefix, oldestPythonPrefix, newestPythonPrefix];
  const runtimes = ROCM_VERSIONS.map((version) => () => rocm(version));
  const others = [sysroot, nodePrefix, shellsPrefix, chromium, llamaCpp];
  for (const install of [...pythons, ...runtimes, ...others]) install();
}
