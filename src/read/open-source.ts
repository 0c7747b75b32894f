// The entry point from paths to chunks.
import { setImmediate } from 'node:timers/promises';
import { HalprofError, invalid } from '../base/errors.js';
import type { CaptureItem, CaptureSource, ReadOptions, SharedFile } from '../model/chunk.js';
import type { ByteInput } from './byte-input.js';
import { ByteWindow } from './byte-window.js';
import { openCaptureFile, openSharedFile, type CaptureFile } from './capture-file.js';
import { filesIn, isFolder } from './folders.js';
import type { ImportedTraces } from './imported/import-traces.js';
import lazy from './imported/lazy.cjs';
import { SeenChunks } from './seen-chunks.js';

/** Well below the usual limit of 1,024 descriptors, or 256 on macOS. */
const FILES_HELD_OPEN = 64;

class FileSource implements CaptureSource {
  readonly files: readonly string[];
  readonly totalBytes: number;
  readonly shared: readonly SharedFile[] | undefined;
  private finishedBytes = 0;
  private input: Pick<ByteInput, 'progress'> | undefined;
  private readonly opened: Map<string, CaptureFile>;
  private closed = false;

  constructor(
    opened: readonly CaptureFile[],
    private readonly imported: ImportedTraces | undefined,
  ) {
    this.opened = new Map(opened.map((file) => [file.name, file]));
    this.files = opened.map((file) => file.name);
    this.totalBytes = opened.reduce((sum, file) => sum + file.size, 0);
    const shared = opened.flatMap((file) => file.shared ?? []);
    this.shared = shared.length === opened.length ? shared : undefined;
  }

  get bytesRead(): number {
    return this.finishedBytes + (this.input?.progress ?? 0);
  }

  async *read(options: ReadOptions = {}): AsyncGenerator<CaptureItem, void> {
    this.checkOpen();
    const seen = new SeenChunks();
    let finishedBytes = 0;
    for (const name of options.files ?? this.files) {
      const file = this.opened.get(name) as CaptureFile;
      if (!file.read) {
        for (const [chunk, fraction] of this.imported?.sessions.get(name)?.read(options) ?? []) {
          [this.finishedBytes, this.input] = [finishedBytes, { progress: fraction * file.size }];
          yield chunk;
          await setImmediate();
          this.checkOpen();
        }
        [this.finishedBytes, this.input] = [(finishedBytes += file.size), undefined];
        continue;
      }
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
    this.imported?.close();
    await Promise.all([...this.opened.values()].map((file) => file.close()));
  }

  private checkOpen(): void {
    if (this.closed) throw new HalprofError('FAILED_PRECONDITION', 'the capture is closed');
  }
}

/**
 * Opens captures of any format, gzipped or not, by their content. `-` is standard input, a folder
 * stands for the captures in it, and a file that is named twice is read once. Rejects with a
 * one-line `HalprofError` if one of them is no capture. Damage is no error: each reading yields it.
 */
export async function openSource(paths: string | readonly string[]): Promise<CaptureSource> {
  const files = new Map<string, CaptureFile>();
  const folders = new Map<string, CaptureFile[]>();
  let imported: ImportedTraces | undefined;
  try {
    for (const path of new Set(typeof paths === 'string' ? [paths] : paths)) {
      if (await isFolder(path)) folders.set(path, []);
      for (const found of folders.has(path) ? await filesIn(path) : [{ path, optional: false }]) {
        const file = await openCaptureFile(found, files.size < FILES_HELD_OPEN);
        if (files.has(file.identity)) await file.close();
        else files.set(file.identity, file);
        folders.get(path)?.push(files.get(file.identity) as CaptureFile);
      }
    }
    const others = [...files.values()].filter(({ read }) => !read);
    if (others.length > 0) {
      imported = await lazy.importTraces().importTraces(others, others.length < files.size);
    }
    for (const [folder, inside] of folders) {
      if (inside.some(({ name, read }) => read ?? imported?.sessions.has(name))) continue;
      throw invalid(`${folder} is a directory with no capture or trace in it`);
    }
  } catch (error) {
    imported?.close();
    await Promise.all([...files.values()].map((file) => file.close()));
    throw error;
  }
  for (const file of imported?.passedOver ?? []) {
    files.delete(file.identity);
    await file.close();
  }
  return new FileSource([...files.values()], imported);
}

/** In another thread: a source that yields the same chunks as the one whose `shared` these are. */
export async function openSharedSource(files: readonly SharedFile[]): Promise<CaptureSource> {
  return new FileSource(await Promise.all(files.map(openSharedFile)), undefined);
}
