import { statSync } from 'node:fs';
import { HalprofError } from '../../../base/errors.js';
import { FileInput, type ByteInput } from '../../byte-input.js';
import { unknownFormat } from '../../readers.js';
import { ScratchFile } from '../scratch-file.js';
import type { Trace } from '../trace.js';
import { Database } from './database.js';
import { readRocpd } from './rocpd.js';
import { readRpd } from './rpd.js';

const HEADER_BYTES = 100;

/** SQLite reads its pages in any order, so a gzipped file is unpacked first. */
async function unpack(input: ByteInput, into: ScratchFile): Promise<void> {
  const piece = new Uint8Array(256 << 10);
  for (let length; (length = await input.read(piece, into.size)) > 0;) {
    into.append(piece.subarray(0, length));
  }
}

/** From the page size and page count in its header. */
function statedBytes(head: Buffer): number {
  if (head.length < HEADER_BYTES) return Infinity;
  const pageBytes = head.readUInt16BE(16);
  return (pageBytes === 1 ? 65536 : pageBytes) * head.readUInt32BE(28);
}

function open(file: string, descriptor: number, cut: boolean): Database {
  try {
    return new Database(descriptor);
  } catch (cause) {
    if (cause instanceof HalprofError) throw cause;
    const why = cut ? 'it is cut short, and its list of tables with it' : (cause as Error).message;
    throw new HalprofError('DATA_LOSS', `cannot read the SQLite database ${file}: ${why}`, {
      cause,
    });
  }
}

/** Reads a rocpd or an rpd file. */
export async function readSqlite(input: ByteInput, head: Buffer, trace: Trace): Promise<void> {
  const { file } = trace;
  const unpacked = new ScratchFile();
  let database;
  try {
    if (!(input instanceof FileInput)) await unpack(input, unpacked);
    const cut = (input.size ?? unpacked.size) < statedBytes(head);
    database = open(file, input instanceof FileInput ? input.handle.fd : unpacked.descriptor, cut);
    if (database.has('rocpd_op')) {
      trace.format = 'rpd';
      await readRpd(database, trace);
    } else if (database.has('rocpd_kernel_dispatch')) await readRocpd(database, trace);
    else if (!cut) {
      const advice = database.has('KERN')
        ? " of rocprof's: give its results.csv"
        : ' with other tables';
      throw unknownFormat(file, `it is an SQLite database${advice}`);
    }
    const failure = database.failure ?? input.failure?.message;
    if (cut || statSync(`${file}-wal`, { throwIfNoEntry: false })?.size) {
      const cause = cut ? 'is cut short' : `has rows in ${file}-wal, which is not read`;
      const message = `${file} ${cause}, or is still being written: the rows that are whole in it were read`;
      trace.problems.push({ code: 'FILE_TRUNCATED', message });
    } else if (failure) {
      trace.problems.push({
        code: 'FILE_DAMAGED',
        message: `${file} could not all be read: ${failure}`,
      });
    }
  } finally {
    database?.close();
    unpacked.close();
  }
}
