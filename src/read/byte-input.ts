import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { wrapError } from '../base/errors.js';

/** One reading over the bytes of a file. */
export interface ByteInput {
  /** Known only if reads may come in any order. Otherwise each must start where the last ended. */
  readonly size: number | undefined;
  /** How far into the file on disk the reads have come. */
  readonly progress: number;
  /** Why the bytes ended early, once they have. */
  readonly failure?: { message: string; truncated: boolean };
  /** Resolves with the number of bytes read, which is 0 only at the end. */
  read(into: Uint8Array, position: number): Promise<number>;
}

/** How long a reading may keep the event loop to itself. */
const TURN_MS = 10;

/**
 * The first `size` bytes of an open file, which the caller closes. Reads are synchronous: a trip
 * through the thread pool costs more than the read, and leaves the bytes in another core's cache.
 * test/bench/summary.js protects this.
 */
export class FileInput implements ByteInput {
  progress = 0;
  private yieldAtMs = 0;

  constructor(
    private readonly name: string,
    readonly handle: Pick<FileHandle, 'fd'>,
    readonly size: number,
  ) {}

  async read(into: Uint8Array, position: number): Promise<number> {
    const length = Math.min(into.length, this.size - position);
    if (length <= 0) return 0;
    if (performance.now() > this.yieldAtMs) {
      await setImmediate();
      this.yieldAtMs = performance.now() + TURN_MS;
    }
    try {
      const bytesRead = readSync(this.handle.fd, into, 0, length, position);
      this.progress = Math.max(this.progress, position + bytesRead);
      return bytesRead;
    } catch (cause) {
      throw wrapError(`cannot read ${this.name} at byte ${position}`, cause);
    }
  }
}

/** Deflate expands about a thousandfold at most, so this bounds what is held at once. */
const GZIP_STEP_BYTES = 32 << 10;

/** Gunzips a file. It feeds zlib by hand, because a stream that fails discards what it holds. */
export class GzipInput implements ByteInput {
  readonly size = undefined;
  progress = 0;
  failure: ByteInput['failure'];
  private readonly gunzip = createGunzip({ chunkSize: 256 << 10 });
  private readonly closed = new Promise((resolve) => this.gunzip.once('close', resolve));
  private readonly step = new Uint8Array(GZIP_STEP_BYTES);
  private readonly pieces: Uint8Array[] = [];
  private wake?: () => void;

  constructor(private readonly file: FileInput) {
    this.gunzip.on('data', (piece: Uint8Array) => this.pieces.push(piece));
    this.gunzip.on('close', () => this.wake?.());
    this.gunzip.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      this.failure = { message: `gzip: ${message}`, truncated: code === 'Z_BUF_ERROR' };
    });
  }

  private async feed(): Promise<void> {
    const length = await this.file.read(this.step, this.progress);
    this.progress += length;
    // Zlib ends by itself at bytes that follow the last member.
    if (length === 0 || this.gunzip.readableEnded || this.gunzip.destroyed) {
      this.gunzip.end();
      await this.closed;
      return;
    }
    await new Promise<void>((resolve) => {
      this.wake = resolve; // A write that fails never calls back.
      this.gunzip.write(this.step.subarray(0, length), () => resolve());
    });
  }

  async read(into: Uint8Array): Promise<number> {
    while (this.pieces.length === 0 && !this.gunzip.closed) await this.feed();
    const piece = this.pieces.shift();
    if (!piece) return 0;
    if (piece.length > into.length) this.pieces.unshift(piece.subarray(into.length));
    into.set(piece.subarray(0, into.length));
    return Math.min(piece.length, into.length);
  }
}
