// `halprof/paths`: where a native build finds halprof.h and libhalprof.so. It is CommonJS so that
// a build file can ask with `node -p "require('halprof/paths').includeDir"`.
import { join } from 'node:path';

const root = join(__dirname, '..');

/** Holds `halprof.h`. */
export const includeDir = join(root, 'hal/include');

/** Holds the library. Give it to the linker as a run-time path too. */
export const libraryDir = join(root, 'build/Release');

/** Load this very file and no copy, so that the program and ROCr share one instance. */
export const library = join(libraryDir, 'libhalprof.so');

/** The value of `halprof_DIR`, for CMake's `find_package(halprof)`. */
export const cmakeDir = join(root, 'hal/cmake');
