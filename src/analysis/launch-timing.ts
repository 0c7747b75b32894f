// What the launch timer's samples leave out, and what can be estimated from them.
import type { Chunk } from '../model/chunk.js';
import type { Process } from '../model/scopes.js';
import type { DecodedChunk, Timeline } from '../model/timeline.js';
import { textKey } from '../base/text-key.js';
import { wordsOf } from '../format/words.js';
import { LAUNCH_MODE } from '../format/generated/layouts.js';
import { LaunchCountsWord, LaunchSampleWord } from '../format/generated/words.js';
import { Histogram } from '../base/histogram.js';
import { decodeRecords } from '../format/record-codec.js';
import type { Analysis, Pass } from './pass.js';

const SKIPS = [
  'unsampled',
  'defaultStream',
  'capturing',
  'poolFull',
  'failed',
  'unfinished',
] as const;

/** Of the selected processes. Times from events are upper bounds. */
export interface LaunchTimingSummary {
  samples: number;
  /** Of `samples`, those that a serial timer waited for, which slowed the program. */
  serial: number;
  /** What two events with nothing between them measure. It is not subtracted from any time. */
  emptyPairNs: number | null;
  /** Launches that were not sampled, by reason. */
  skipped: Record<(typeof SKIPS)[number], number>;
}

interface LaunchTimingSubtotal extends Pick<LaunchTimingSummary, 'samples' | 'serial'> {
  emptyPairs: Histogram;
  skipped: Record<string, number>;
  launches: Map<string, number>;
}

export class LaunchTiming implements Pass<LaunchTimingSubtotal | undefined> {
  readonly types = ['launch-samples', 'launch-counts'] as const;
  private seen = false;
  private samples = 0;
  private serial = 0;
  private readonly emptyPairs = new Histogram();
  private readonly skipped = Object.fromEntries(SKIPS.map((reason) => [reason, 0]));
  /** By the `textKey` of the symbol. */
  private readonly launches = new Map<string, number>();

  constructor(private readonly timeline: Timeline) {}

  add({ chunk, process }: DecodedChunk): void {
    this.seen = true;
    if (chunk.type === 'launch-samples') this.addSamples(chunk);
    else this.addCounts(chunk, process);
  }

  takeSubtotal(last: boolean): LaunchTimingSubtotal | undefined {
    const { samples, serial, emptyPairs, skipped, launches } = this;
    return last && this.seen ? { samples, serial, emptyPairs, skipped, launches } : undefined;
  }

  merge(later: LaunchTimingSubtotal | undefined): void {
    if (!later) return;
    this.seen = true;
    this.samples += later.samples;
    this.serial += later.serial;
    this.emptyPairs.merge(later.emptyPairs);
    for (const reason of SKIPS) this.skipped[reason] += later.skipped[reason];
    for (const [key, ran] of later.launches)
      this.launches.set(key, (this.launches.get(key) ?? 0) + ran);
  }

  private addSamples({ payload }: Chunk): void {
    this.samples += payload.count;
    const { words, step, end } = wordsOf(payload);
    for (let at = 0; at < end; at += step) {
      if (words[at + LaunchSampleWord.mode] === LAUNCH_MODE.serial) this.serial++;
      const emptyNs = words[at + LaunchSampleWord.emptyPairNs];
      if (emptyNs > 0) this.emptyPairs.add(emptyNs);
    }
  }

  private addCounts({ payload }: Chunk, process: Process): void {
    const { scopes } = this.timeline;
    const { words, step } = wordsOf(payload);
    decodeRecords('launch-counts', payload).forEach((counts, i) => {
      for (const reason of SKIPS) this.skipped[reason] += Number(counts[reason]);
      const at = i * step + LaunchCountsWord.executableId;
      const key = textKey(scopes.symbols.symbol(scopes.symbolAt(process, words, at)));
      // A launch that went into a graph, or that failed, is not known to have run.
      const { sampled, unsampled, defaultStream, poolFull, unfinished } = counts;
      const ran = Number(sampled + unsampled + defaultStream + poolFull + unfinished);
      this.launches.set(key, (this.launches.get(key) ?? 0) + ran);
    });
  }

  /** Adds an estimate to each sampled row of the kernels, too. */
  finish({ summary }: Analysis): void {
    if (!this.seen) return;
    for (const kernel of this.timeline.selector.partsKernels ? [] : summary.kernels) {
      const counted = this.launches.get(textKey(kernel.symbol));
      if (kernel.source !== 'events' || counted === undefined || kernel.count === 0) continue;
      // The counts of a process that was killed lag its samples.
      kernel.launches = Math.max(counted, kernel.count + kernel.invalid);
      kernel.estimatedTotalNs = Math.round((kernel.totalNs / kernel.count) * kernel.launches);
    }
    summary.launchTiming = {
      samples: this.samples,
      serial: this.serial,
      emptyPairNs: this.emptyPairs.statistics().p50Ns,
      skipped: this.skipped as LaunchTimingSummary['skipped'],
    };
  }
}
