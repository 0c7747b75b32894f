// `halprof/paths`: where a native build finds halprof.h and libhalprof.so. It is CommonJS so that
// a build file can ask with `node -p "require('halprof/paths').includeDir"`.
import { packagePath } from './base/package.js';

/** Holds `halprof.h`. */
export const includeDir = packagePath('hal/include');

/** Holds the library. Give it to the linker as a run-time path too. */
export const libraryDir = packagePath('build/Release');

/** Load this very file and no copy, so that the program and ROCr share one instance. */
export const library = packagePath('build/Release/libhalprof.so');

/** The value of `halprof_DIR`, for CMake's `find_package(halprof)`. */
export const cmakeDir = packagePath('hal/cmake');
