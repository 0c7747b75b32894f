// Replay fixtures, written by hand so that they do not depend on the SDK's writer.
import fs from 'node:fs';
import path from 'node:path';
import { scratchPath } from './scratch.js';

/** Kernel arguments that are all 64 bits wide. */
export const packed = (...values) => BigUint64Array.from(values, BigInt);

/** `manifest` is lines, or the file's very bytes. `allocs` has the contents by id. */
export function fixtureOf(manifest, args, allocs = {}) {
  const folder = scratchPath('fixture');
  const write = (name, data) => fs.writeFileSync(path.join(folder, name), data);
  fs.mkdirSync(folder);
  write('manifest.txt', Array.isArray(manifest) ? `${manifest.join('\n')}\n` : manifest);
  write('args.bin', args);
  for (const [id, data] of Object.entries(allocs)) write(`alloc-${id}.bin`, data);
  return folder;
}

export const wordsIn = (file) => new Uint32Array(new Uint8Array(fs.readFileSync(file)).buffer);
