import type { BeginInfo, EndInfo, Sink, SinkChunk } from '../sinks/sink.js';
import { SerialQueue } from '../../base/serial-queue.js';
import { FileSink, type FileSinkOptions } from '../sinks/file.js';
import type { FileNames } from './file-names.js';
import { attempt, type HalprofError } from '../../base/errors.js';

/**
 * A file sink that, while `held`, keeps its chunks in memory and opens nothing. A session begins
 * before its command does, and a command that cannot start must neither cost an older capture nor
 * wait for a pipe's reader.
 */
export class DeferredFile implements Sink {
  /** Set once the file has been opened. With rotation, it is the latest part. */
  path: string | undefined;
  parts = 1;
  readonly #queue = new SerialQueue();
  #sink: FileSink | undefined;
  #compressingAhead: NodeJS.Immediate | undefined;
  #aborted: HalprofError | undefined;
  #info: BeginInfo | undefined;
  readonly #unwritten: SinkChunk[] = [];

  constructor(
    private readonly names: FileNames,
    private readonly options: Pick<FileSinkOptions, 'compress' | 'rotateBytes'>,
    private held: boolean,
  ) {}

  begin(info: BeginInfo): Promise<unknown> {
    this.#info = info;
    return this.#afterCatchingUp(() => {});
  }

  async write(chunk: SinkChunk): Promise<void> {
    if (this.held) this.#unwritten.push(chunk);
    try {
      await this.#afterCatchingUp((sink) => sink.write(chunk));
    } finally {
      clearImmediate(this.#compressingAhead);
    }
  }

  /** Waits until the write that is under way has reached the pool. `write` reports any failure. */
  readonly expectChunk = (chunk: SinkChunk): void => {
    this.#compressingAhead = setImmediate(() => attempt(() => this.#sink?.compressAhead(chunk)));
  };

  get unkeptTypes(): Sink['unkeptTypes'] {
    return this.#sink?.unkeptTypes;
  }

  end(info: EndInfo): Promise<unknown> {
    return this.#afterCatchingUp((sink) => sink.end(info));
  }

  writeAtExit(chunk: SinkChunk): void {
    if (this.path && this.#unwritten.length === 0) this.#sink?.writeAtExit(chunk);
  }

  abort(reason: HalprofError): void {
    this.#aborted = reason;
    this.#sink?.abort();
  }

  /**
   * Opens the file and writes what was held. If that fails, the session's next call tries again and
   * gets the error.
   */
  release(): Promise<unknown> {
    this.held = false;
    return this.#afterCatchingUp(() => {}).catch(() => {});
  }

  async #afterCatchingUp(call: (sink: Sink) => unknown): Promise<unknown> {
    const info = this.#info;
    if (this.held || !info) return;
    return this.#queue.takeInBackground(async () => {
      if (this.#aborted) throw this.#aborted;
      this.path ??= await this.names.claim((file) => {
        this.#sink = new FileSink(file, { ...this.options, overwrite: true }, (part) => {
          this.names.keep((this.path = part));
          this.parts++;
        });
        return this.#sink.begin(info);
      });
      const sink = this.#sink as Sink;
      for (; this.#unwritten.length > 0; this.#unwritten.shift())
        await sink.write(this.#unwritten[0]);
      return call(sink);
    });
  }
}
