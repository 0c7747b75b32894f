import fs from 'node:fs';
import path from 'node:path';
import { compressChunk, compressChunkSync } from '../../format/chunk-compression.js';
import type { ChunkType } from '../../format/generated/records.js';
import { precondition, invalid } from '../../base/errors.js';
import type { BeginInfo, EndInfo, Sink, SinkChunk } from './sink.js';
import { checkOptions } from '../../options/check.js';
import { checkPath } from '../../options/values.js';
import { SessionHistory } from './history.js';
import type { OpenMode } from './output-file.js';
import { OutputPipe } from './output-pipe.js';
import { openOutput, type Output } from './output.js';
import { laterParts, partPath } from './part-names.js';
import { Restater } from './restater.js';

export interface FileSinkOptions {
  /** Replace a file that exists. Without this, begin fails with `ALREADY_EXISTS`. */
  overwrite?: boolean | undefined;
  /** Compress each chunk. */
  compress?: boolean | undefined;
  /**
   * Start a new file before one would pass this size: `run.halprof`, then `run.1.halprof` and so
   * on. Each reads alone. A file holds at least one chunk and what it cites, even if that is more.
   */
  rotateBytes?: number | undefined;
  /** With `rotateBytes`: delete the oldest files beyond this many. */
  maxFiles?: number | undefined;
}

/** Room for the last chunk of a file: the marker of a part, or the end of a session. */
const CLOSING_BYTES = 256;
/**
 * How much to remember of ranges that have ended. It exceeds the range events of one flush, whose
 * dispatches may land in the next file and cite them.
 */
const HISTORY_BYTES = 16 << 20;
/** The plentiful records, which no later file restates. */
const NOT_IN_HISTORY: readonly ChunkType[] = [
  'dispatch-events',
  'queue-events',
  'queue-device-events',
  'host-execution-events',
  'api-calls',
  'counter-samples',
];

export class FileSink implements Sink {
  readonly #path: string;
  readonly #options: FileSinkOptions;
  /** Open only during a session. */
  #file: Output | undefined;
  #part = 0;
  #started = false;
  /** These three exist only with `rotateBytes`. */
  #history: SessionHistory | undefined;
  #restater: Restater | undefined;
  /**
   * What the chunk being written cites. The restater says so only once, and a retry needs it too.
   */
  #planned: { sequence: number; cited: Uint8Array[] } | undefined;
  readonly #ahead = new WeakMap<SinkChunk, Uint8Array>();
  /** The file holds more than a new one would start with. */
  #holdsData = false;
  /** The file's size when the last session ended. */
  #endedSize = 0;

  /** `onPart` hears of each file after the first, once it has been made. */
  constructor(
    file: string,
    options: FileSinkOptions,
    private readonly onPart?: (file: string) => void,
  ) {
    this.#path = path.resolve(file);
    this.#options = { ...options };
  }

  begin(info: BeginInfo): Promise<void> | void {
    if (this.#file) {
      throw precondition(`another session is writing ${this.#path}`);
    }
    const { rotateBytes, overwrite } = this.#options;
    const mode = this.#started ? 'append' : overwrite ? 'replace' : 'create';
    this.#history = rotateBytes ? new SessionHistory(info, 'rotation', HISTORY_BYTES) : undefined;
    this.#restater = this.#planned = undefined;
    if (this.#isFull(this.#endedSize, info.header.length)) {
      this.#removeOldest(this.#part + 1);
      this.#file = this.#openNext(info.header);
      return;
    }
    const file = openOutput(this.#pathOf(this.#part), mode);
    if (file instanceof OutputPipe) return this.#beginPipe(file, info);
    this.#file = this.#start(file, mode, info.header);
    this.#started = true;
  }

  async write(chunk: SinkChunk): Promise<void> {
    const bytes = this.#options.compress ? await this.#compress(chunk) : chunk.bytes;
    const plan = this.#plan(chunk, bytes);
    await plan.file.append(plan.bytes);
    this.#wrote(chunk);
  }

  /**
   * Compresses a chunk now, for a later `write`, so that this thread need not sleep while the pool
   * writes the one before. On a busy machine, each waking costs milliseconds (test/bench/record.js).
   */
  compressAhead(chunk: SinkChunk): void {
    if (!this.#options.compress) return;
    this.#ahead.set(chunk, compressChunkSync(chunk.unchecked ?? chunk.bytes));
  }

  writeAtExit(chunk: SinkChunk): void {
    const bytes = this.#options.compress ? compressChunkSync(chunk.bytes) : chunk.bytes;
    const plan = this.#plan(chunk, bytes);
    plan.file.appendSync(plan.bytes);
    this.#wrote(chunk);
  }

  get unkeptTypes(): readonly ChunkType[] {
    // Whoever has replaced `write` may be keeping chunks.
    return this.write === FileSink.prototype.write ? NOT_IN_HISTORY : [];
  }

  end(info: EndInfo): Promise<void> | void {
    const file = this.#file;
    if (file instanceof OutputPipe) return file.append(info.bytes).finally(() => this.#close(file));
    try {
      file?.appendSync(info.bytes);
    } finally {
      this.#close(file);
    }
  }

  abort(): void {
    this.#close(this.#file);
  }

  async #compress(chunk: SinkChunk): Promise<Uint8Array> {
    const plain = chunk.unchecked ?? chunk.bytes;
    const bytes = this.#ahead.get(chunk) ?? (await compressChunk(plain));
    this.#ahead.delete(chunk);
    return bytes === plain ? chunk.bytes : bytes;
  }

  async #beginPipe(pipe: OutputPipe, { header }: BeginInfo): Promise<void> {
    this.#file = pipe;
    await pipe.append(header).catch((error: unknown) => {
      this.#close(pipe);
      throw error;
    });
    this.#started = true;
  }

  #close(file: Output | undefined): void {
    if (!file || file !== this.#file) return;
    this.#file = this.#history = this.#restater = this.#planned = undefined;
    this.#holdsData = true;
    this.#endedSize = file.size;
    file.close();
  }

  #wrote(chunk: SinkChunk): void {
    this.#history?.note(chunk);
    this.#planned = undefined;
    this.#holdsData = true;
  }

  #pathOf(part: number): string {
    return partPath(this.#path, part);
  }

  /** Parts of the capture that is being replaced would pass for parts of this one. */
  #removeOldParts(): void {
    if (!this.#options.overwrite || !this.#options.rotateBytes) return;
    for (const part of laterParts(this.#path)) fs.rmSync(part);
  }

  #start(file: Output, mode: OpenMode, firstBytes: Uint8Array): Output {
    try {
      if (!this.#started) this.#removeOldParts();
      file.appendSync(firstBytes);
      return file;
    } catch (error) {
      file.close();
      // A new file that was left behind would make the next attempt fail as well.
      if (mode === 'create' && fs.statSync(file.path).isFile()) fs.rmSync(file.path);
      throw error;
    }
  }

  #isFull(size: number, moreBytes: number): boolean {
    const { rotateBytes = Infinity } = this.#options;
    return this.#holdsData && size + moreBytes + CLOSING_BYTES > rotateBytes;
  }

  #openNext(firstBytes: Uint8Array): Output {
    const mode = this.#options.overwrite ? 'replace' : 'create';
    const file = this.#start(openOutput(this.#pathOf(this.#part + 1), mode), mode, firstBytes);
    this.#holdsData = false;
    this.#part++;
    this.onPart?.(file.path);
    return file;
  }

  #removeOldest(newest: number): void {
    const { maxFiles = Infinity } = this.#options;
    if (newest >= maxFiles) fs.rmSync(this.#pathOf(newest - maxFiles), { force: true });
  }

  /**
   * Where a chunk goes, and what to write: whatever it cites from earlier files, and then `bytes`.
   * Rotating is synchronous, so exit never finds it half done.
   */
  #plan(chunk: SinkChunk, bytes: Uint8Array): { file: Output; bytes: Uint8Array } {
    const [file, history] = [this.#file, this.#history];
    if (!file) throw precondition(`no session is writing ${this.#path}`);
    if (!history) return { file, bytes };
    const cited = (): Uint8Array[] => {
      if (this.#planned?.sequence !== chunk.sequence)
        this.#planned = { sequence: chunk.sequence, cited: this.#restater?.citedBy(chunk) ?? [] };
      return this.#planned.cited;
    };
    const length = cited().reduce((sum, piece) => sum + piece.length, bytes.length);
    if (this.#isFull(file.size, length)) this.#rotate(file, history, chunk.sequence);
    const pieces = cited();
    return {
      file: this.#file ?? file,
      bytes: pieces.length > 0 ? Buffer.concat([...pieces, bytes]) : bytes,
    };
  }

  #rotate(file: Output, history: SessionHistory, nextSequence: number): void {
    const restater = new Restater(history, nextSequence, this.#options.compress);
    this.#file = this.#openNext(Buffer.concat(restater.opening()));
    [this.#restater, this.#planned] = [restater, undefined];
    try {
      file.appendSync(history.marker);
    } finally {
      file.close();
    }
    this.#removeOldest(this.#part);
  }
}

export function fileSink(file: string, options: FileSinkOptions = {}): Sink {
  checkPath('fileSink: its first argument', file);
  checkOptions('fileSink', 'FileSinkOptions', options);
  if (options.maxFiles && !options.rotateBytes)
    throw invalid('fileSink: maxFiles needs rotateBytes');
  return new FileSink(file, options);
}
