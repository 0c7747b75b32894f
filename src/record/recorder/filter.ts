import { demangle, stripDescriptorSuffix } from '../../base/demangle.js';
import { compileGlob } from '../../base/glob.js';
import { toUint64, type Uint64 } from '../../options/values.js';

/** Selects dispatches and host executions, with their counters and traces. All that is set must match. */
export interface CaptureFilter {
  /** A glob over the whole name, raw or demangled. `*` is any run of bytes and `?` is one byte. */
  function?: string | undefined;
  commandBuffer?: Uint64 | undefined;
  commandIndex?: number | undefined;
  device?: number | undefined;
  queue?: number | undefined;
}

/** A checked `CaptureFilter`. It reaches other threads, and the capture, as a string. */
export class Filter {
  readonly options: Readonly<CaptureFilter>;
  readonly #commandBuffer: bigint | undefined;
  readonly #glob: ((name: string) => boolean) | undefined;

  constructor(options: CaptureFilter) {
    const { commandBuffer, function: pattern } = options;
    this.options = { ...options };
    this.#commandBuffer =
      commandBuffer === undefined
        ? undefined
        : toUint64('beginProfiling: filter.commandBuffer', commandBuffer);
    this.#glob = pattern === undefined ? undefined : compileGlob(pattern);
  }

  static parse(json: string): Filter {
    const revive = (key: string, value: string): unknown =>
      key === 'commandBuffer' ? BigInt(value) : value;
    return new Filter(JSON.parse(json, revive) as CaptureFilter);
  }

  /** JSON, with the command buffer as a decimal string. */
  toString(): string {
    return JSON.stringify({ ...this.options, commandBuffer: this.#commandBuffer?.toString() });
  }

  get isEmpty(): boolean {
    return Object.values(this.options).every((value) => value === undefined);
  }

  get judgesNames(): boolean {
    return this.#glob !== undefined;
  }

  get judgesCommandBuffers(): boolean {
    return this.#commandBuffer !== undefined;
  }

  selectsName(symbol: string): boolean {
    const glob = this.#glob;
    return !glob || glob(symbol) || glob(stripDescriptorSuffix(symbol)) || glob(demangle(symbol));
  }

  /** Applies all of the filter but `function`. Work that lacks a field fails any test of that field. */
  selectsPlace(
    device: unknown,
    queue: unknown,
    commandBuffer: Uint64 | undefined,
    commandIndex: unknown,
  ): boolean {
    const wanted = this.options;
    return (
      (wanted.device === undefined || wanted.device === device) &&
      (wanted.queue === undefined || wanted.queue === queue) &&
      (wanted.commandIndex === undefined || wanted.commandIndex === commandIndex) &&
      // Loose equality compares a number with a bigint exactly.
      (this.#commandBuffer === undefined || this.#commandBuffer == commandBuffer)
    );
  }
}
