// The formats that can be read. A reader yields the model's chunks, and nothing after it knows more
// of the format than its name.
import { invalid } from '../base/errors.js';
import type { CaptureItem, ReadOptions } from '../model/chunk.js';
import type { ByteWindow } from './byte-window.js';
import { HALPROF_READER } from './halprof/reader.js';
import { IREEPROF_READER } from './ireeprof/reader.js';

export interface Reader {
  /** For messages. */
  extension: string;
  /** Whether `head` starts such a file. Throws if it does, in a version that is too new. */
  detects(file: string, head: Buffer): boolean;
  /** Returns what reads the file from its start, as often as it is called. */
  open(file: string): (window: ByteWindow, options: ReadOptions) => AsyncIterable<CaptureItem>;
}

const READERS: readonly Reader[] = [HALPROF_READER, IREEPROF_READER];

/** How much of a file `detects` is shown. */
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

/** Throws a one-line error that names the cause, unless `head` starts a capture that we can read. */
export function readerFor(file: string, head: Buffer): Reader {
  if (head.length === 0) throw invalid(`${file} is empty`);
  const reader = READERS.find((candidate) => candidate.detects(file, head));
  if (reader) return reader;
  const other = OTHER_FORMATS.find(([start]) => start.test(head.toString('latin1')));
  const what = other ? `it is ${other[1]}` : `it starts with ${head.toString('hex', 0, 8)}`;
  const known = READERS.map(({ extension }) => extension).join(' or ');
  throw invalid(`${file} is not a ${known} capture: ${what}`);
}
