import { createRequire } from 'node:module';

/**
 * Gives the module at `url` a function that loads other ES modules when they are first needed, which
 * keeps `import 'halprof'` cheap (test/bench/start-up.js). The library does not use `import()` for
 * that: sinks are made synchronously, and Node cannot `require` what an `import()` is still loading.
 */
export const loaderFor =
  (url: string) =>
  <Module>(path: string): Module =>
    createRequire(url)(path) as Module;
