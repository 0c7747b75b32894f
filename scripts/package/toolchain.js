// The compiler and the Node with which packages are built. Both are conda-forge's.
import { condaPrefix } from '../tools.js';

/** The oldest glibc on which the packages run: that of RHEL 8, the oldest system that ROCm supports. */
export const GLIBC = '2.28';
const TARGET = 'x86_64-conda-linux-gnu';

const compilerPrefix = () =>
  condaPrefix('release-compiler', [
    'gxx_impl_linux-64=12',
    `sysroot_linux-64=${GLIBC}`,
    'ccache',
    'patchelf',
  ]);

export const nodePrefix = () => condaPrefix('release-node', ['nodejs=22']);

/** Holds that glibc, laid out as under `/`. */
export const sysroot = () => `${compilerPrefix()}/${TARGET}/sysroot`;

/** @param {string} name A program of GCC or binutils, such as `strip`. */
export const gnuTool = (name) => `${compilerPrefix()}/bin/${TARGET}-${name}`;

export const patchelf = () => `${compilerPrefix()}/bin/patchelf`;

/** The variables that make node-gyp build for `GLIBC`, and for a system with any libstdc++. */
export function buildVariables() {
  const prefix = compilerPrefix();
  return {
    CC: gnuTool('gcc'),
    CXX: `${prefix}/bin/ccache ${gnuTool('g++')}`,
    AR: gnuTool('ar'),
    CXXFLAGS: '',
    LDFLAGS: '-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections',
    CCACHE_DIR: `${prefix}/cache`,
    npm_config_nodedir: nodePrefix(),
  };
}
