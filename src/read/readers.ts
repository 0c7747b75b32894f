// The formats that can be read. A reader yields the model's chunks, and nothing after it knows more
// of the format than its name. These two are read in place; imported/ converts other tools' files.
import { HalprofError } from '../base/errors.js';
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
  [/^\x7fELF/, 'an ELF program or code object'],
  [/^PK[^ -~]{2}/, 'a zip archive'],
  [/^\x28\xb5\x2f\xfd/, 'compressed with zstd'],
  [/^\xfd7zXZ/, 'compressed with xz'],
];

/** The error for a file that is in none of the formats. */
export class UnknownFormat extends HalprofError {}

/** `what` says what it is instead. */
export const unknownFormat = (file: string, what: string): HalprofError =>
  new UnknownFormat(
    'INVALID_ARGUMENT',
    `${file} is no trace of PyTorch (Chrome JSON), rocprofv3 (CSV, JSON or rocpd SQLite), ` +
      `rocprof (CSV) or rpd, and is not a ${READERS.map((r) => r.extension).join(' or ')} capture: ${what}`,
  );

/** The error for a file whose first bytes show that it is in none of them. */
export function unknownHead(file: string, head: Buffer): HalprofError {
  if (head.length === 0) return new UnknownFormat('INVALID_ARGUMENT', `${file} is empty`);
  if (containerOf(head) === 'text')
    return unknownFormat(file, 'it is text with no header that those tools write');
  const other = OTHER_FORMATS.find(([start]) =>
    start.test(head.toString('latin1', 0, DETECT_BYTES)),
  );
  return unknownFormat(
    file,
    other ? `it is ${other[1]}` : `it starts with ${head.toString('hex', 0, 8)}`,
  );
}

/** What another tool's trace would have to be written in, to start with `head`. */
export function containerOf(head: Buffer): 'sqlite' | 'json' | 'text' | undefined {
  const start = head.toString('latin1', 0, DETECT_BYTES);
  if (start.startsWith('SQLite format 3\0')) return 'sqlite';
  if (/^(\xef\xbb\xbf)?\s*(\{|\[\s*([{\]]|$))/.test(start)) return 'json';
  if (OTHER_FORMATS.some(([other]) => other.test(start))) return undefined;
  // The second is the mark of UTF-16, in which Windows saves text.
  return /^[\s -~\x80-\xff]+$|^\xff\xfe/.test(start) ? 'text' : undefined;
}

/** The reader of a file that is read in place, if `head` starts one. */
export const readerFor = (file: string, head: Buffer): Reader | undefined =>
  head.length === 0 ? undefined : READERS.find((reader) => reader.detects(file, head));
