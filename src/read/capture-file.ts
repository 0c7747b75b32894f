// Opens one capture for several passes, whether it is a file, a pipe or standard input.
import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HalprofError, invalid, wrapError } from '../base/errors.js';
import type { CaptureFormat } from '../model/chunk.js';
import { FileInput, GzipInput, type ByteInput } from './byte-input.js';
import { DETECT_BYTES, detectFormat, isGzip } from './detect.js';

export interface CaptureFile {
  name: string;
  format: CaptureFormat;
  /** On disk, when it was opened. */
  size: number;
  /** Equal for two names of one file. Some file systems repeat inode numbers. */
  identity: string;
  /** Starts a pass. */
  input(): ByteInput;
  close(): Promise<void>;
}

/** Copies a stream, which can be read only once, to a temporary file that has no name. */
async function spool(name: string, stream: AsyncIterable<Buffer>): Promise<FileHandle> {
  const path = join(tmpdir(), `halprof-${randomUUID()}`);
  const handle = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    let head = Buffer.alloc(0);
    for await (const piece of stream) {
      if (head.length < DETECT_BYTES) {
        head = Buffer.concat([head, piece.subarray(0, DETECT_BYTES - head.length)]);
        // Refuse at once what is no capture: it may never end.
        if (head.length === DETECT_BYTES && !isGzip(head)) detectFormat(name, head);
      }
      await handle.writeFile(piece);
    }
    return handle;
  } catch (error) {
    await handle.close();
    throw error;
  }
}

async function openSeekable(name: string, path: string): Promise<FileHandle> {
  if (path === '-') return spool(name, process.stdin);
  const handle = await open(path);
  const stats = await handle.stat();
  if (stats.isFile()) return handle;
  try {
    if (!stats.isDirectory()) return await spool(name, handle.createReadStream());
    throw invalid(`${name} is a directory, not a capture`);
  } finally {
    await handle.close();
  }
}

async function readHead(input: ByteInput): Promise<Buffer> {
  const head = Buffer.alloc(DETECT_BYTES);
  let length = 0;
  for (let count = 1; count > 0 && length < head.length; length += count) {
    count = await input.read(head.subarray(length), length);
  }
  return head.subarray(0, length);
}

async function describe(name: string, handle: FileHandle): Promise<CaptureFile> {
  const stats = await handle.stat({ bigint: true });
  const size = Number(stats.size);
  const plain = (): FileInput => new FileInput(name, handle, size);
  const input = isGzip(await readHead(plain())) ? () => new GzipInput(plain()) : plain;
  const first: ByteInput = input();
  const head = await readHead(first);
  if (head.length === 0 && first.failure) {
    throw new HalprofError('DATA_LOSS', `cannot read ${name}: ${first.failure.message}`);
  }
  const format = detectFormat(name, head);
  const identity = `${stats.dev} ${stats.ino} ${stats.size} ${stats.mtimeNs}`;
  return { name, format, size, identity, input, close: () => handle.close() };
}

/** `-` is standard input. */
export async function openCaptureFile(path: string): Promise<CaptureFile> {
  const name = path === '-' ? 'standard input' : path;
  let handle;
  try {
    handle = await openSeekable(name, path);
    return await describe(name, handle);
  } catch (error) {
    await handle?.close();
    throw error instanceof HalprofError ? error : wrapError(`cannot open ${name}`, error);
  }
}
