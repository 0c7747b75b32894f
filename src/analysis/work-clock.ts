// When a process launched its kernels. Leaks are judged against work done and not against time, so
// that neither a slow start nor an idle server counts as a large part of the run.
import { DispatchEventWord } from '../format/generated/words.js';
import type { Selector } from '../model/selection.js';
import { hostTimes, Timing, type Spans } from '../model/spans.js';
import { symbolOfKernel, type Symbols } from '../model/symbols.js';
import type { DecodedChunk } from '../model/timeline.js';

/** Between half and all of this many launches are kept, which places each within about 1%. */
const MAX_SAMPLES = 4096;
/** HIP copies and fills with kernels of its own, and so runs them while a model loads. */
const RUNTIME_KERNEL = '__amd_rocclr_';

/** Spreads a launch's numbers over 31 bits. */
function hashOf(low: number, other: number): number {
  const mixed = Math.imul(low ^ Math.imul(other, 0x9e3779b1), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 1;
}

/** Launches are chosen by a hash, so the sample is the same however a capture is sliced. */
export class WorkClock {
  private samples: { hash: number; ns: number }[] = [];
  private hashLimit = 2 ** 31;

  add(kernels: Spans, symbols: Symbols): void {
    const { count, submitNs, startNs, durationNs, timing } = kernels;
    let limit = this.hashLimit;
    for (let i = 0; i < count; i++) {
      // The host may be far ahead of the device, and allocations are on the host's schedule.
      let ns = submitNs[i];
      if (Number.isNaN(ns)) {
        if (timing[i] !== Number(Timing.Mapped)) continue;
        ns = startNs[i];
      }
      const hash = hashOf(ns | 0, durationNs[i] | 0);
      if (hash >= limit) continue;
      if (symbols.symbol(symbolOfKernel(kernels.kernel[i])).startsWith(RUNTIME_KERNEL)) continue;
      this.samples.push({ hash, ns });
      limit = this.thin();
    }
  }

  /** Takes every dispatch of a chunk that is in the window, whatever its name or range. */
  addUnselected({ columns, process }: DecodedChunk, selector: Selector): void {
    const { arena, count } = columns;
    const times = arena.array(Float64Array, count);
    hostTimes(columns, DispatchEventWord.submitTimeNs, process, times, true);
    for (let i = 0; i < count; i++) {
      const ns = times[i];
      const hash = hashOf(ns | 0, 0);
      if (hash >= this.hashLimit || Number.isNaN(ns) || !selector.hasTime(ns)) continue;
      this.samples.push({ hash, ns });
      this.thin();
    }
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

  /** Returns the new limit. */
  private thin(): number {
    while (this.samples.length > MAX_SAMPLES) {
      this.hashLimit = Math.floor(this.hashLimit / 2);
      this.samples = this.samples.filter(({ hash }) => hash < this.hashLimit);
    }
    return this.hashLimit;
  }
}
