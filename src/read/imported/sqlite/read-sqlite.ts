import { appendFileSync, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HalprofError, wrapping } from '../../../base/errors.js';
import type { ByteInput } from '../../byte-input.js';
import { unknownFormat } from '../../readers.js';
import { CANNOT_WRITE } from '../scratch-file.js';
import type { Trace } from '../trace.js';
import { Database } from './database.js';
import { readRocpd } from './rocpd.js';
import { readRpd } from './rpd.js';

const HEADER_BYTES = 100;

/** From the page size and page count in its header. */
function statedBytes(head: Buffer): number {
  if (head.length < HEADER_BYTES) return Infinity;
  const pageBytes = head.readUInt16BE(16);
  return (pageBytes === 1 ? 65536 : pageBytes) * head.readUInt32BE(28);
}

/** Returns how many bytes there were. */
async function copyTo(path: string, input: ByteInput, file: string): Promise<number> {
  const piece = new Uint8Array(1 << 20);
  let size = 0;
  for (let length; (length = await input.read(piece, size)) > 0; size += length) {
    wrapping(CANNOT_WRITE, () => appendFileSync(path, piece.subarray(0, length)));
  }
  // A database that was not closed may have its latest rows in this log.
  if (existsSync(`${file}-wal`))
    wrapping(`cannot copy ${file}-wal`, () => copyFileSync(`${file}-wal`, `${path}-wal`));
  return size;
}

/**
 * Opens a copy, because SQLite needs the file unpacked, and makes a lock beside it. The copy has a
 * name only until it is open.
 */
async function openCopy(
  input: ByteInput,
  head: Buffer,
  file: string,
): Promise<{ database: Database; cut: boolean }> {
  const folder = wrapping(CANNOT_WRITE, () => mkdtempSync(join(tmpdir(), 'halprof-')));
  let cut = false;
  try {
    cut = (await copyTo(join(folder, 'trace'), input, file)) < statedBytes(head);
    return { database: new Database(join(folder, 'trace')), cut };
  } catch (cause) {
    if (cause instanceof HalprofError) throw cause;
    const why = cut ? 'it is cut short, and its list of tables with it' : (cause as Error).message;
    throw new HalprofError('DATA_LOSS', `cannot read the SQLite database ${file}: ${why}`, {
      cause,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Reads a rocpd or an rpd file. */
export async function readSqlite(input: ByteInput, head: Buffer, trace: Trace): Promise<void> {
  const { file } = trace;
  const { database, cut } = await openCopy(input, head, file);
  try {
    if (database.has('rocpd_op')) {
      trace.format = 'rpd';
      await readRpd(database, trace);
    } else if (database.has('rocpd_kernel_dispatch')) await readRocpd(database, trace);
    else if (!cut) {
      const isLegacy = ['KERN', 'OPS'].some((table) => database.has(table));
      const whose = isLegacy ? "of rocprof's: give its results.csv" : 'with other tables';
      throw unknownFormat(file, `it is an SQLite database ${whose}`);
    }
  } finally {
    database.close();
  }
  const failure = database.failure ?? input.failure?.message;
  if (cut) {
    const message = `${file} is cut short, or is still being written: the rows that are whole in it were read`;
    trace.problems.push({ code: 'FILE_TRUNCATED', message });
  } else if (failure) {
    const message = `${file} could not all be read: ${failure}`;
    trace.problems.push({ code: 'FILE_DAMAGED', message });
  }
}
