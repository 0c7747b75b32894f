import fs from 'node:fs';
import path from 'node:path';
import { compressChunk, compressChunkSync } from '../format/chunk-compression.js';
import { HalprofError, invalid } from '../format/errors.js';
import type { BeginInfo, EndInfo, Sink, SinkChunk } from '../format/sink.js';
import { checkOptions } from '../options/check.js';
import { checkPath } from '../options/values.js';
import { OutputFile } from './output-file.js';
import { Preamble } from './preamble.js';

export interface FileSinkOptions {
  /** Replace a file that exists. Without this, begin fails with `ALREADY_EXISTS`. */
  overwrite?: boolean;
  /** Compress each chunk. */
  compress?: boolean;
  /**
   * Start a new file before one would pass this size: `run.halprof`, then `run.1.halprof` and so
   * on. Each reads alone. A file holds the metadata and at least one chunk, even if that is more.
   */
  rotateBytes?: number;
  /** With `rotateBytes`: delete the oldest files beyond this many. */
  maxFiles?: number;
}

/** Room for the last chunk of a file: the marker of a part, or the end of a session. */
const CLOSING_BYTES = 256;

class FileSink implements Sink {
  readonly #path: string;
  readonly #options: FileSinkOptions;
  /** Open only during a session. */
  #file: OutputFile | undefined;
  #part = 0;
  #started = false;
  #preamble: Preamble | undefined;
  /** The file holds more than a new one would restate: events, or an earlier session. */
  #holdsData = false;
  /** Of the file, when the last session ended. */
  #endedSize = 0;

  constructor(file: string, options: FileSinkOptions) {
    this.#path = path.resolve(file);
    this.#options = { ...options };
  }

  begin(info: BeginInfo): void {
    if (this.#file) {
      throw new HalprofError('FAILED_PRECONDITION', `another session is writing ${this.#path}`);
    }
    if (!this.#started) this.#removeOldParts();
    if (this.#isFull(this.#endedSize, info.header)) {
      this.#removeOldest(this.#part + 1);
      this.#file = this.#openNext(info.header);
    } else {
      this.#file = this.#open(this.#part, this.#started, info.header);
    }
    this.#started = true;
    this.#preamble = this.#options.rotateBytes ? new Preamble(info, 'rotation') : undefined;
  }

  async write(chunk: SinkChunk): Promise<void> {
    const bytes = this.#options.compress ? await compressChunk(chunk.bytes) : chunk.bytes;
    await this.#fileFor(bytes).append(bytes);
    this.#wrote(chunk);
  }

  writeAtExit(chunk: SinkChunk): void {
    const bytes = this.#options.compress ? compressChunkSync(chunk.bytes) : chunk.bytes;
    this.#fileFor(bytes).appendSync(bytes);
    this.#wrote(chunk);
  }

  end(info: EndInfo): void {
    const file = this.#file;
    this.#file = this.#preamble = undefined;
    try {
      file?.appendSync(info.bytes);
    } finally {
      this.#holdsData = true;
      this.#endedSize = file?.size ?? 0;
      file?.close();
    }
  }

  #wrote(chunk: SinkChunk): void {
    this.#preamble?.note(chunk);
    this.#holdsData ||= !chunk.metadata;
  }

  #pathOf(part: number): string {
    const { dir, name, ext } = path.parse(this.#path);
    return part === 0 ? this.#path : path.join(dir, `${name}.${part}${ext}`);
  }

  /** Parts of the capture that is being replaced would pass for parts of this one. */
  #removeOldParts(): void {
    if (!this.#options.overwrite || !this.#options.rotateBytes) return;
    const { dir, name } = path.parse(this.#path);
    for (const entry of fs.existsSync(dir) ? fs.readdirSync(dir) : []) {
      const part = parseInt(entry.slice(name.length + 1), 10);
      if (part > 0 && path.join(dir, entry) === this.#pathOf(part)) fs.rmSync(this.#pathOf(part));
    }
  }

  #open(part: number, append: boolean, firstBytes: Uint8Array): OutputFile {
    const mode = append ? 'append' : this.#options.overwrite ? 'replace' : 'create';
    const file = new OutputFile(this.#pathOf(part), mode);
    try {
      file.appendSync(firstBytes);
      return file;
    } catch (error) {
      file.close();
      // Left behind, it would make the next attempt fail as well.
      if (mode === 'create' && fs.statSync(file.path).isFile()) fs.rmSync(file.path);
      throw error;
    }
  }

  #isFull(size: number, bytes: Uint8Array): boolean {
    const { rotateBytes = Infinity } = this.#options;
    return this.#holdsData && size + bytes.length + CLOSING_BYTES > rotateBytes;
  }

  #openNext(firstBytes: Uint8Array): OutputFile {
    const file = this.#open(this.#part + 1, false, firstBytes);
    this.#holdsData = false;
    this.#part++;
    return file;
  }

  #removeOldest(newest: number): void {
    const { maxFiles = Infinity } = this.#options;
    if (newest >= maxFiles) fs.rmSync(this.#pathOf(newest - maxFiles), { force: true });
  }

  /** The file that `bytes` go to. Rotating is synchronous, so exit never finds it half done. */
  #fileFor(bytes: Uint8Array): OutputFile {
    const [file, preamble] = [this.#file, this.#preamble];
    if (!file) throw new HalprofError('FAILED_PRECONDITION', `no session is writing ${this.#path}`);
    if (!preamble || !this.#isFull(file.size, bytes)) return file;
    this.#file = this.#openNext(preamble.bytes());
    try {
      file.appendSync(preamble.marker);
    } finally {
      file.close();
    }
    this.#removeOldest(this.#part);
    return this.#file;
  }
}

export function fileSink(file: string, options: FileSinkOptions = {}): Sink {
  checkPath('fileSink: its first argument', file);
  checkOptions('fileSink', 'FileSinkOptions', options);
  if (options.maxFiles && !options.rotateBytes)
    throw invalid('fileSink: maxFiles needs rotateBytes');
  return new FileSink(file, options);
}
