import type { Process } from '../../model/scopes.js';
import { NO_LABEL } from '../time-order/kinds.js';
import { StepTimes, type Host, type StepBuilder } from '../wasm.generated.js';

/** One step. Times count from the start of the capture. */
export class StepRun {
  /** Counts from 0 in its process. */
  index = 0;
  warmUp = false;
  /** The loop or the profiler stopped in it. It is counted, and has no part in statistics. */
  stub = false;
  /** These five are set when it is finished. */
  endNs: number;
  kernels = 0;
  /** The union of its kernels, and of those that are not communication. */
  busyNs = 0;
  computeNs = 0;
  rangeEndNs = -Infinity;
  /** What WebAssembly has added up so far, from its first kernel until `free`. */
  private made: StepTimes | undefined;
  private keptParts: number[] | undefined;

  /** `rangeLabel` is that of its own range, and `serial` that of its `StepRange`, if it has one. */
  constructor(
    private readonly builder: StepBuilder,
    readonly process: Process,
    readonly name: string,
    readonly threadId: number,
    readonly startNs: number,
    readonly rangeLabel = NO_LABEL,
    readonly serial = -1,
  ) {
    this.endNs = startNs;
  }

  get wallNs(): number {
    return this.endNs - this.startNs;
  }

  get times(): StepTimes {
    return (this.made ??= StepTimes.make(this.builder.arena, this.startNs, this.rangeLabel));
  }

  get hasKernels(): boolean {
    return (this.made?.kernels ?? 0) > 0;
  }

  /**
   * A part's number and its nanoseconds, by turns. Few steps' are wanted, so whoever keeps a step must
   * ask for them while it is being handed over.
   */
  get parts(): number[] {
    if (this.keptParts) return this.keptParts;
    const { builder, made: times } = this;
    if (!times) throw new Error("a step's parts were not kept");
    const length = 2 * builder.tidy(times);
    const stored = builder.arena.arrayAt(Float64Array, times.partsAt(), length);
    const parts = new Array<number>(length);
    for (let at = 0; at < length; at++) parts[at] = stored[at];
    return (this.keptParts = parts);
  }

  set parts(parts: number[]) {
    this.keptParts = parts;
  }

  /** A step lasts until both its last kernel and its range, at `rangeEndNs`, have ended. */
  finish(host: Host, rangeEndNs = -Infinity): void {
    const { times } = this;
    this.builder.finish(times, host, this.threadId | 0, rangeEndNs);
    this.rangeEndNs = rangeEndNs;
    this.endNs = times.endNs;
    this.kernels = times.kernels;
    this.busyNs = times.busyNs;
    this.computeNs = times.computeNs;
  }

  /** The step as it stands, which further kernels leave unchanged. */
  copy(): StepRun {
    const copy = new StepRun(this.builder, this.process, this.name, this.threadId, this.startNs);
    copy.made = this.times.copy();
    return copy;
  }

  free(): void {
    this.made?.free();
    this.made = undefined;
  }
}
