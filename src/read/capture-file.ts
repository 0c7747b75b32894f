// Opens one capture for several readings, whether it is a file, a pipe or standard input.
import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { HalprofError, wrapError } from '../base/errors.js';
import type { SharedFile } from '../model/chunk.js';
import { FileInput, GzipInput, type ByteInput } from './byte-input.js';
import { containerOf, DETECT_BYTES, readerFor, unknownHead, type Reader } from './readers.js';
import lazy from './imported/lazy.cjs';
import type { FoundFile } from './folders.js';

/** The header of a CSV with thousands of counters fits in this. */
const TEXT_HEAD_BYTES = 256 << 10;

const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

export interface CaptureFile {
  name: string;
  optional: FoundFile['optional'];
  /** Undefined unless it is read in place. */
  read: ReturnType<Reader['open']> | undefined;
  /** Its first bytes, after gunzipping: enough to tell its format. */
  head: Buffer;
  /** On disk, when it was opened. */
  size: number;
  /** Equal for two names of one file. Some file systems repeat inode numbers. */
  identity: string;
  /** Set where another thread can read it as it is. */
  shared?: SharedFile | undefined;
  /** Starts a reading, which `done` ends. */
  open(): Promise<{ input: ByteInput; done: () => Promise<void> }>;
  close(): Promise<void>;
}

/** Refuses a stream as soon as its start shows that it is no capture: it may never end. */
function refuseIfUnknown(name: string, head: Buffer): void {
  if (head.length < DETECT_BYTES || isGzip(head) || readerFor(name, head)) return;
  const container = containerOf(head);
  const isText = container === 'text' && head.length === TEXT_HEAD_BYTES;
  if (!container || (isText && !lazy.csv().layoutOf(head))) throw unknownHead(name, head);
}

/** Copies a stream, which can be read only once, to a temporary file that has no name. */
async function spool(name: string, stream: AsyncIterable<Buffer>): Promise<FileHandle> {
  const path = join(tmpdir(), `halprof-${randomUUID()}`);
  const handle = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    let head = Buffer.alloc(0);
    for await (const piece of stream) {
      if (head.length < TEXT_HEAD_BYTES) {
        head = Buffer.concat([head, piece.subarray(0, TEXT_HEAD_BYTES - head.length)]);
        refuseIfUnknown(name, head);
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
    return await spool(name, handle.createReadStream());
  } finally {
    await handle.close();
  }
}

async function readHead(input: ByteInput, bytes = DETECT_BYTES): Promise<Buffer> {
  const head = Buffer.alloc(bytes);
  let length = 0;
  for (let count = 1; count > 0 && length < head.length; length += count) {
    count = await input.read(head.subarray(length), length);
  }
  return Buffer.from(head.subarray(0, length));
}

async function describe(
  name: string,
  handle: FileHandle,
  hold: boolean,
  optional: boolean,
): Promise<CaptureFile> {
  const stats = await handle.stat({ bigint: true });
  const size = Number(stats.size);
  const gzipped = isGzip(await readHead(new FileInput(name, handle, size)));
  const inputOf = (opened: FileHandle): ByteInput => {
    const plain = new FileInput(name, opened, size);
    return gzipped ? new GzipInput(plain) : plain;
  };
  const first = inputOf(handle);
  let head = await readHead(first);
  if (head.length === 0 && first.failure) {
    throw new HalprofError('DATA_LOSS', `cannot read ${name}: ${first.failure.message}`);
  }
  const read = readerFor(name, head)?.open(name);
  if (!read)
    head = await readHead(
      inputOf(handle),
      containerOf(head) === 'text' ? TEXT_HEAD_BYTES : 4 * DETECT_BYTES,
    );
  const identity = `${stats.dev} ${stats.ino} ${stats.size} ${stats.mtimeNs}`;
  const file = { name, optional, read, head, size, identity, close: () => handle.close() };
  // A pipe's copy has no name by which to open it again.
  if (hold || stats.nlink === 0n)
    return {
      ...file,
      shared: read && !gzipped ? { name, fd: handle.fd, size } : undefined,
      open: () => Promise.resolve({ input: inputOf(handle), done: async () => {} }),
    };
  await handle.close();
  const path = resolve(name);
  const reopen: CaptureFile['open'] = async () => {
    const again = await open(path).catch((error: unknown) => {
      throw wrapError(`cannot open ${name} again`, error);
    });
    if ((await again.stat({ bigint: true })).ino === stats.ino)
      return { input: inputOf(again), done: () => again.close() };
    await again.close();
    throw new HalprofError('DATA_LOSS', `${name} was replaced while it was being read`);
  };
  return { ...file, open: reopen };
}

/**
 * `-` is standard input. With `hold` the file stays open, and so outlasts its deletion. Without, it
 * takes a descriptor only while it is being read.
 */
export async function openCaptureFile(
  { path, optional }: FoundFile,
  hold: boolean,
): Promise<CaptureFile> {
  const name = path === '-' ? 'standard input' : path;
  let handle;
  try {
    handle = await openSeekable(name, path);
    return await describe(name, handle, hold, optional);
  } catch (error) {
    await handle?.close();
    throw error instanceof HalprofError ? error : wrapError(`cannot open ${name}`, error);
  }
}

/** The thread that opened the file closes it. */
export async function openSharedFile({ name, fd, size }: SharedFile): Promise<CaptureFile> {
  const newInput = (): ByteInput => new FileInput(name, { fd }, size);
  const head = await readHead(newInput());
  const done = (): Promise<void> => Promise.resolve();
  return {
    ...{ name, head, size, identity: name, optional: false },
    read: readerFor(name, head)?.open(name),
    open: () => Promise.resolve({ input: newInput(), done }),
    close: done,
  };
}
