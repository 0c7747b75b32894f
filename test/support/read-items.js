import fs from 'node:fs';
import { Writable } from 'node:stream';
import { openSource } from '../../dist/read/open-source.js';
import { decodeRecords } from '../../dist/format/record-codec.js';
import { summaryOf, withCapture } from './reading.js';
import { scratchPath } from './scratch.js';

/** Calls `use` with paths. Each input is a path, or bytes, which get a file for that long. */
export async function withFiles(inputs, use) {
  const made = [];
  const paths = [inputs].flat().map((input) => {
    if (typeof input === 'string') return input;
    made.push(scratchPath());
    fs.writeFileSync(made.at(-1), input);
    return made.at(-1);
  });
  try {
    return await use(paths);
  } finally {
    made.forEach((path) => fs.rmSync(path));
  }
}

/** What the readers yield: `chunks`, with their `records` decoded, and `damage`. */
export const readItems = (inputs, options) =>
  withFiles(inputs, async (paths) => {
    const source = await openSource(paths);
    const [chunks, damage] = [[], []];
    try {
      for await (const item of source.read(options)) {
        if (item.type === 'damage') damage.push(item);
        else if (item.type === 'unknown') chunks.push(item);
        else chunks.push({ ...item, records: decodeRecords(item.type, item.payload) });
      }
    } finally {
      await source.close();
    }
    return { chunks, damage };
  });

export const summaryOfBytes = (inputs) => withFiles(inputs, summaryOf);

/** The bytes of an export. */
export async function exported(inputs, format, options) {
  const pieces = [];
  const output = new Writable({ write: (piece, _, done) => (pieces.push(piece), done()) });
  await withFiles(inputs, (paths) =>
    withCapture(paths, (capture) => capture.export(format, output, options)),
  );
  return Buffer.concat(pieces);
}
