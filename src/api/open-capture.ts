// The code that reads captures is loaded on first use, so that importing halprof stays cheap.
import { invalid } from '../base/errors.js';
import type { Capture } from './capture.js';
import lazy from './lazy.cjs';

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
  return lazy.capture().Capture.open(paths);
}
