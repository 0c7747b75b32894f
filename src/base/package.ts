// Where halprof is installed. A bundler copies this code elsewhere and leaves the native files
// behind, so the package is looked up by name, which also works from inside it.
import { createRequire } from 'node:module';
import path from 'node:path';
import { HalprofError } from './errors.js';
import manifest from 'halprof/package.json' with { type: 'json' };

/** The version of the running code, even in a bundle: a bundler copies the manifest too. */
export const VERSION: string = manifest.version;

let root: string | undefined;

function findRoot(): string {
  let file: string;
  let installed: typeof manifest;
  try {
    // A CommonJS bundle has no `import.meta.url`.
    const require = createRequire(import.meta.url ?? __filename);
    file = require.resolve('halprof/package.json');
    installed = require(file) as typeof manifest;
  } catch (cause) {
    const message =
      "halprof's native files are not bundled: install halprof where the bundle can resolve it; " +
      'captures can still be read';
    throw new HalprofError('FAILED_PRECONDITION', message, { cause });
  }
  if (installed.version !== VERSION) {
    const message = `this bundle has halprof ${VERSION}, but ${file} is of ${installed.version}`;
    throw new HalprofError('FAILED_PRECONDITION', `${message}: bundle it again`);
  }
  return path.dirname(file);
}

/** The path of one of the installed package's files. */
export const packagePath = (relative: string): string => path.join((root ??= findRoot()), relative);
