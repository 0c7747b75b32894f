// When a process launched its kernels. Leaks are judged against work done and not against time, so
// that neither a slow start nor an idle server counts as a large part of the run.
import type { Arena } from '../base/arena.js';
import { DispatchEventWord } from '../format/generated/words.js';
import type { Selector } from '../model/selection.js';
import { hostTimes, Timing, type Spans } from '../model/spans.js';
import { symbolOfKernel, type Symbols } from '../model/symbols.js';
import type { DecodedChunk } from '../model/timeline.js';
import { firstHashBelow, hashOfTime } from './wasm.generated.js';

/** Between half and all of this many launches are kept, which places each within about 1%. */
const MAX_SAMPLES = 4096;
/** HIP copies and fills with kernels of its own, and so runs them while a model loads. */
const RUNTIME_KERNEL = '__amd_rocclr_';

/** Launches are chosen by a hash, so the sample is the same however a capture is sliced. */
export class WorkClock {
  private samples: { hash: number; ns: number }[] = [];
  private hashLimit = 2 ** 30;

  add(kernels: Spans, symbols: Symbols): void {
    const { count, submitNs, startNs, timing, kernel, columns } = kernels;
    const counts = (i: number): boolean =>
      (!Number.isNaN(submitNs[i]) || timing[i] === +Timing.Mapped) &&
      !symbols.symbol(symbolOfKernel(kernel[i])).startsWith(RUNTIME_KERNEL);
    // The host may be far ahead of the device, and allocations are on the host's schedule.
    this.sample(columns.arena, submitNs, startNs, count, counts);
  }

  /** Takes every dispatch of a chunk that is in the window, whatever its name or range. */
  addUnselected({ columns, process }: DecodedChunk, selector: Selector): void {
    const { arena, count } = columns;
    const times = arena.array(Float64Array, count);
    hostTimes(columns, DispatchEventWord.submitTimeNs, process, times, true);
    this.sample(arena, times, times, count, (i) => selector.hasTime(times[i]));
    arena.release(times);
  }

  merge(later: WorkClock): void {
    this.hashLimit = Math.min(this.hashLimit, later.hashLimit);
    this.samples = [...this.samples, ...later.samples].filter(({ hash }) => hash < this.hashLimit);
    this.thin();
  }

  /** Gives the time by which a share of the kernels was launched. Undefined if none was. */
  timeOfShare(): ((share: number) => number) | undefined {
    const times = Float64Array.from(this.samples, ({ ns }) => ns).sort();
    if (times.length === 0) return undefined;
    return (share) => times[Math.round(share * (times.length - 1))];
  }

  /** A launch's time is in `times`, or where that is NaN in `otherwise`. */
  private sample(
    arena: Arena,
    times: Float64Array,
    otherwise: Float64Array,
    count: number,
    counts: (i: number) => boolean,
  ): void {
    const next = (from: number): number =>
      firstHashBelow(arena, times, otherwise, this.hashLimit, from, count);
    for (let i = next(0); i < count; i = next(i + 1)) {
      if (!counts(i)) continue;
      const ns = Number.isNaN(times[i]) ? otherwise[i] : times[i];
      this.samples.push({ hash: hashOfTime(arena, ns), ns });
      this.thin();
    }
  }

  private thin(): void {
    while (this.samples.length > MAX_SAMPLES) {
      this.hashLimit = Math.floor(this.hashLimit / 2);
      this.samples = this.samples.filter(({ hash }) => hash < this.hashLimit);
    }
  }
}
