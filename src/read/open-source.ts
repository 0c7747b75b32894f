// The entry point from paths to chunks.
import { HalprofError } from '../base/errors.js';
import type { CaptureItem, CaptureSource, ReadOptions } from '../model/chunk.js';
import type { ByteInput } from './byte-input.js';
import { ByteWindow } from './byte-window.js';
import { openCaptureFile, type CaptureFile } from './capture-file.js';
import { SeenChunks } from './seen-chunks.js';

/** Well below the usual limit of 1,024 descriptors, or 256 on macOS. */
const FILES_HELD_OPEN = 64;

class FileSource implements CaptureSource {
  readonly files: readonly string[];
  readonly totalBytes: number;
  private finishedBytes = 0;
  private input: ByteInput | undefined;
  private readonly opened: Map<string, CaptureFile>;
  private closed = false;

  constructor(opened: readonly CaptureFile[]) {
    this.opened = new Map(opened.map((file) => [file.name, file]));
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
      const file = this.opened.get(name) as CaptureFile;
      const { input, done } = await file.open();
      const window = new ByteWindow(input);
      [this.finishedBytes, this.input] = [finishedBytes, input];
      try {
        for await (const item of file.read(window, options)) {
          const news = seen.news(item);
          if (news) yield news;
        }
      } finally {
        await done();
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

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.opened.values()].map((file) => file.close()));
  }
}

/**
 * Opens captures of either format, gzipped or not, by their content. `-` is standard input, and a
 * file that is named twice is read once. Rejects with a one-line `HalprofError` if one of them is no
 * capture. Damage is no error: each reading yields it.
 */
export async function openSource(paths: string | readonly string[]): Promise<CaptureSource> {
  const files = new Map<string, CaptureFile>();
  try {
    for (const path of new Set(typeof paths === 'string' ? [paths] : paths)) {
      const file = await openCaptureFile(path, files.size < FILES_HELD_OPEN);
      if (files.has(file.identity)) await file.close();
      else files.set(file.identity, file);
    }
  } catch (error) {
    await Promise.all([...files.values()].map((file) => file.close()));
    throw error;
  }
  return new FileSource([...files.values()]);
}
