// Each kernel's durations in the order they ran, in bounded memory. Order matters: neighbours are
// alike, and an interval that ignores this is too narrow.
import type { CaptureSource } from '../../model/chunk.js';
import { Timing } from '../../model/spans.js';
import { kernelOf, type Kernel } from '../../model/symbols.js';
import { Timeline, type TimelineOptions } from '../../model/timeline.js';
import type { Problem } from '../../model/problems.js';

/** For all kernels of a capture together. */
const MAX_SAMPLED = 1 << 22;
const MIN_SAMPLE = 64;
const MAX_BLOCKS = 512;

export class Durations {
  count = 0;
  totalNs = 0;
  /** Exact sums of `blockLength` durations each. The last may be short. */
  private blocks: number[] = [];
  private blockLength = 1;
  private blockRoom = 0;
  /** One duration from each run of `stride`, drawn at random so that no loop's period can bias it. */
  private picks = new Float32Array(8);
  private stride = 1;
  private untilPick = 0;
  private leftInRun = 0;
  private random = 1;
  sampled = 0;

  /** Returns whether it was sampled. */
  add(ns: number): boolean {
    if (this.blockRoom === 0) this.openBlock();
    this.blockRoom--;
    this.blocks[this.blocks.length - 1] += ns;
    this.count++;
    this.totalNs += ns;
    if (this.leftInRun-- === 0) {
      this.leftInRun = this.stride - 1;
      this.untilPick = this.below(this.stride);
    }
    if (this.untilPick-- !== 0) return false;
    if (this.sampled === this.picks.length) this.resize(2 * this.sampled);
    this.picks[this.sampled++] = ns;
    return true;
  }

  /** Halves the sample, and the rate of sampling from now on. */
  thin(): void {
    this.sampled >>= 1;
    for (let i = 0; i < this.sampled; i++) this.picks[i] = this.picks[2 * i + this.below(2)];
    this.stride *= 2;
    this.resize(2 * this.sampled);
  }

  sample(): Float32Array {
    return this.picks.subarray(0, this.sampled);
  }

  /** The means of equal, consecutive runs of durations. */
  blockMeans(): number[] {
    const full = this.blockRoom > 0 ? this.blocks.slice(0, -1) : this.blocks;
    return full.map((sum) => sum / this.blockLength);
  }

  private openBlock(): void {
    const { blocks } = this;
    if (blocks.length === MAX_BLOCKS) {
      this.blocks = Array.from(
        { length: MAX_BLOCKS / 2 },
        (_, i) => blocks[2 * i] + blocks[2 * i + 1],
      );
      this.blockLength *= 2;
    }
    this.blocks.push(0);
    this.blockRoom = this.blockLength;
  }

  private resize(length: number): void {
    const picks = new Float32Array(length);
    picks.set(this.sample());
    this.picks = picks;
  }

  /** A linear congruential generator: the same capture always gives the same answer. */
  private below(limit: number): number {
    this.random = (Math.imul(this.random, 1664525) + 1013904223) | 0;
    return Math.floor(((this.random >>> 8) / 2 ** 24) * limit);
  }
}

export interface Measured {
  problems: Problem[];
  kernels: (Kernel & { durations: Durations })[];
}

export async function measure(source: CaptureSource, options: TimelineOptions): Promise<Measured> {
  const timeline = await Timeline.open(source, options);
  const byKernel: Durations[] = [];
  let room = MAX_SAMPLED;
  for await (const { kernels: spans } of timeline.steps()) {
    if (!spans) continue;
    for (let i = 0; i < spans.count; i++) {
      if (spans.timing[i] > +Timing.DurationOnly) continue;
      if ((byKernel[spans.kernel[i]] ??= new Durations()).add(spans.durationNs[i])) room--;
    }
    if (room < 0) room += thinLargest(Object.values(byKernel));
  }
  return {
    problems: timeline.ledger.accounts().problems,
    kernels: byKernel.flatMap((durations, id) => ({
      ...kernelOf(timeline.scopes.symbols, id),
      durations,
    })),
  };
}

/** Returns how much room it made. */
function thinLargest(all: Durations[]): number {
  let freed = 0;
  for (const durations of all.sort((a, b) => b.sampled - a.sampled)) {
    if (freed > MAX_SAMPLED / 8 || durations.sampled < 2 * MIN_SAMPLE) break;
    durations.thin();
    freed += durations.sampled;
  }
  return freed;
}
