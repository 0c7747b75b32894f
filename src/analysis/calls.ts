// The time that threads spent in each of the runtime's functions.
import { Histogram } from '../base/histogram.js';
import { ensure } from '../base/maps.js';
import { textKey } from '../base/text-key.js';
import { ApiCallWord as Word } from '../format/generated/words.js';
import { difference, nsSince, wordsOf } from '../format/words.js';
import type { DecodedChunk, Timeline } from '../model/timeline.js';
import type { Analysis, Pass } from './pass.js';

export interface CallSummary {
  name: string;
  count: number;
  /** How many of those returned something other than success. */
  failed: number;
  totalNs: number;
  p50Ns: number;
  p99Ns: number;
  maxNs: number;
}

interface Row {
  name: string;
  failed: number;
  durations: Histogram;
}

/** Scratch for the durations of one function's calls in a row, as launches are. */
const run = new Float64Array(1024);

export class Calls implements Pass {
  readonly types = ['api-calls'] as const;
  private readonly rows = new Map<string, Row>();

  constructor(private readonly timeline: Timeline) {}

  add({ chunk, process }: DecodedChunk): void {
    const { selector, ranges } = this.timeline;
    const { words, step, end } = wordsOf(chunk.payload);
    const { origin } = process.session;
    const byId = new Map<number, Row>();
    let row: Row | undefined;
    let [nameId, waiting] = [-1, 0];
    for (let at = 0; at < end; at += step) {
      if (selector.narrow) {
        const startNs = nsSince(words, at + Word.startNs, origin);
        if (!selector.hasTime(startNs)) continue;
        if (selector.byRange && !ranges.at(process, words, at + Word.rangeId, startNs)?.selected)
          continue;
      }
      if (!row || words[at + Word.nameId] !== nameId || waiting === run.length) {
        row?.durations.addAll(run, waiting);
        waiting = 0;
        nameId = words[at + Word.nameId];
        row = byId.get(nameId);
        if (!row) byId.set(nameId, (row = this.rowOf(process.callSites.callName(nameId))));
      }
      run[waiting++] = Math.max(0, difference(words, at + Word.startNs, at + Word.endNs));
      if (words[at + Word.result] !== 0) row.failed++;
    }
    row?.durations.addAll(run, waiting);
  }

  merge(later: this): void {
    for (const { name, failed, durations } of later.rows.values()) {
      const row = this.rowOf(name);
      row.failed += failed;
      row.durations.merge(durations);
    }
  }

  finish({ summary }: Analysis): void {
    summary.calls = [...this.rows.values()]
      .map(({ name, failed, durations }) => ({
        name,
        count: durations.count,
        failed,
        totalNs: durations.sum,
        p50Ns: Math.round(durations.percentile(0.5)),
        p99Ns: Math.round(durations.percentile(0.99)),
        maxNs: durations.max,
      }))
      .sort((a, b) => b.totalNs - a.totalNs);
  }

  private rowOf(name: string): Row {
    return ensure(this.rows, textKey(name), () => ({
      name,
      failed: 0,
      durations: new Histogram(),
    }));
  }
}
