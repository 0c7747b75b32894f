// Tells what a file is from its first bytes.
import { chunkLength } from '../format/chunk-envelope.js';
import { HalprofError, invalid } from '../base/errors.js';
import {
  FILE_HEADER_BYTES,
  FILE_MAGIC,
  FORMAT_MAJOR,
  headerMajorVersion,
} from '../format/file-header.js';
import { viewOf } from '../format/layout.js';
import type { CaptureFormat } from '../model/chunk.js';
import { IREE_MAGIC, IREE_MAJOR } from './ireeprof/headers.js';

/** How much of a file `detectFormat` looks at. */
export const DETECT_BYTES = 32;

/** What people most often pass by mistake, by how it starts. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^.ELF/, 'an ELF program or code object'],
  [/^SQLite format 3/, 'an SQLite database'],
  [/^PK[^ -~]{2}/, 'a zip archive'],
  [/^\x28\xb5\x2f\xfd/, 'compressed with zstd'],
  [/^\xfd7zXZ/, 'compressed with xz'],
  [/^\s*[[{][\s -~]*$/, 'JSON'],
  [/^[\s -~]+$/, 'text'],
];

export const newerVersion = (file: string, format: CaptureFormat, major: number): HalprofError =>
  new HalprofError(
    'UNIMPLEMENTED',
    `${file} is in version ${major} of the .${format} format, and this halprof reads version 1: upgrade it`,
  );

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Throws a one-line error that names the cause, unless `head` starts a capture that we can read. */
export function detectFormat(file: string, head: Buffer): CaptureFormat {
  if (head.length === 0) throw invalid(`${file} is empty`);
  const major = headerMajorVersion(head) ?? 0;
  if (major > FORMAT_MAJOR) throw newerVersion(file, 'halprof', major);
  // A header that is cut or damaged costs nothing but itself.
  const magic = head.subarray(0, FILE_MAGIC.length);
  if (magic.equals(FILE_MAGIC.subarray(0, magic.length))) return 'halprof';
  if (head.length >= DETECT_BYTES && chunkLength(viewOf(head), FILE_HEADER_BYTES)) return 'halprof';
  if (IREE_MAGIC.subarray(0, head.length).equals(head.subarray(0, IREE_MAGIC.length))) {
    const ireeMajor = head.length >= 6 ? head.readUInt16LE(4) : IREE_MAJOR;
    if (ireeMajor > IREE_MAJOR) throw newerVersion(file, 'ireeprof', ireeMajor);
    if (ireeMajor === IREE_MAJOR) return 'ireeprof';
  }
  const text = head.toString('latin1');
  const other = OTHER_FORMATS.find(([start]) => start.test(text));
  const what = other ? `it is ${other[1]}` : `it starts with ${head.toString('hex', 0, 8)}`;
  throw invalid(`${file} is not a .halprof or .ireeprof capture: ${what}`);
}
