// The reading half's door. It loads nothing until it is used, so that importing halprof stays cheap.
import { invalid } from '../format/errors.js';
import type { Capture } from './capture.js';
import type * as captureModule from './capture.js';
import type * as openSourceModule from './source/open-source.js';
import { loaderFor } from '../format/lazy.js';

const load = loaderFor(import.meta.url);

/**
 * Opens `.halprof` or `.ireeprof` files, gzipped or not, as one capture. `-` is standard input.
 * Rejects if one of them is no capture at all; damage is reported by `summary`.
 */
export async function openCapture(paths: string | readonly string[]): Promise<Capture> {
  const list: unknown[] = [paths].flat();
  if (list.length === 0 || !list.every((path) => typeof path === 'string')) {
    const { inspect } = process.getBuiltinModule('node:util');
    throw invalid(`openCapture takes a path or a list of paths, not ${inspect(paths)}`);
  }
  const { Capture } = load<typeof captureModule>('./capture.js');
  const { openSource } = load<typeof openSourceModule>('./source/open-source.js');
  return new Capture(await openSource(paths));
}
