// The entry point from paths to chunks.
import { HalprofError } from '../base/errors.js';
import type { CaptureItem, CaptureSource, ReadOptions } from '../model/chunk.js';
import { newBundleKey } from './ireeprof/sessions.js';
import type { ByteInput } from './byte-input.js';
import { ByteWindow } from './byte-window.js';
import { openCaptureFile, type CaptureFile } from './capture-file.js';
import { readHalprof } from './halprof/reader.js';
import { readIreeprof } from './ireeprof/reader.js';
import { SeenChunks } from './seen-chunks.js';

class FileSource implements CaptureSource {
  readonly files: readonly string[];
  readonly totalBytes: number;
  private finishedBytes = 0;
  private input: ByteInput | undefined;
  private readonly bundleKeys: bigint[] = [];
  private closed = false;

  constructor(private readonly opened: readonly CaptureFile[]) {
    this.files = opened.map((file) => file.name);
    this.totalBytes = opened.reduce((sum, file) => sum + file.size, 0);
  }

  get bytesRead(): number {
    return this.finishedBytes + (this.input?.progress ?? 0);
  }

  async *read(options: ReadOptions = {}): AsyncGenerator<CaptureItem, void> {
    if (this.closed) throw new HalprofError('FAILED_PRECONDITION', 'the capture is closed');
    const seen = new SeenChunks();
    let finishedBytes = 0;
    for (const name of options.files ?? this.files) {
      const index = this.files.indexOf(name);
      const file = this.opened[index];
      const input = file.input();
      const window = new ByteWindow(input);
      [this.finishedBytes, this.input] = [finishedBytes, input];
      for await (const item of this.readFile(index, window, options)) {
        const news = seen.news(item);
        if (news) yield news;
      }
      if (input.failure) {
        yield {
          type: 'damage',
          code: input.failure.truncated ? 'FILE_TRUNCATED' : 'FILE_DAMAGED',
          message: `${file.name} cannot be read past byte ${window.position}: ${input.failure.message}`,
          file: file.name,
          offset: window.position,
        };
      }
      finishedBytes += file.size;
    }
  }

  private readFile(
    index: number,
    window: ByteWindow,
    options: ReadOptions,
  ): AsyncIterable<CaptureItem> {
    const { name, format } = this.opened[index];
    if (format === 'halprof') return readHalprof(name, window, options);
    return readIreeprof(name, window, options, (this.bundleKeys[index] ??= newBundleKey()));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.opened.map((file) => file.close()));
  }
}

/**
 * Opens captures of either format, gzipped or not, by their content. `-` is standard input, and a
 * file that is named twice is read once. Rejects with a one-line `HalprofError` if one of them is no
 * capture. Damage is no error: passes yield it.
 */
export async function openSource(paths: string | readonly string[]): Promise<CaptureSource> {
  const files = new Map<string, CaptureFile>();
  try {
    for (const path of new Set(typeof paths === 'string' ? [paths] : paths)) {
      const file = await openCaptureFile(path);
      if (files.has(file.identity)) await file.close();
      else files.set(file.identity, file);
    }
  } catch (error) {
    await Promise.all([...files.values()].map((file) => file.close()));
    throw error;
  }
  return new FileSource([...files.values()]);
}
