// The time that threads spent in each of the runtime's functions.
import type { Histogram } from '../base/histogram.js';
import { addHistogram, histogramOf } from '../base/tallies.js';
import { Tallies } from '../base/wasm.generated.js';
import { KeyCache } from '../base/key-cache.js';
import { ensure } from '../base/maps.js';
import { textKey } from '../base/text-key.js';
import { ApiCallWord as Word } from '../format/generated/words.js';
import { hostTimes } from '../model/spans.js';
import type { DecodedChunk, Timeline } from '../model/timeline.js';
import type { Analysis, Pass } from './pass.js';
import { durationsOfCalls } from './wasm.generated.js';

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

interface CallTimes extends Pick<CallSummary, 'name' | 'failed'> {
  durations: Histogram;
}

export class Calls implements Pass<CallTimes[]> {
  readonly types = ['api-calls'] as const;
  private readonly rows: { name: string; failed: number }[] = [];
  private readonly rowsByName = new Map<string, number>();
  private readonly cache: KeyCache;
  /** By row. */
  private readonly durations: Tallies;
  private times: Float64Array = new Float64Array(0);
  private selected: Int32Array = new Int32Array(0);

  constructor(private readonly timeline: Timeline) {
    this.cache = new KeyCache(timeline.scopes.arena);
    this.durations = Tallies.make(timeline.scopes.arena);
  }

  add(decoded: DecodedChunk): void {
    const { columns, process } = decoded;
    const { arena, count } = columns;
    if (count === 0) return;
    const rows = this.cache.lookUp(process.index, [columns.column(Word.nameId)], count, (nameId) =>
      this.rowOf(process.callSites.callName(nameId)),
    );
    const times = (this.times = arena.scratch(this.times, count));
    if (this.timeline.selector.narrow) this.leaveOutUnselected(decoded, rows);
    const [start, end] = [Word.startNs, Word.endNs].map(
      (word) => [columns.column(word), columns.column(word + 1)] as const,
    );
    durationsOfCalls(arena, ...start, ...end, times, count);
    this.durations.addAll(rows, times, count);
    if (columns.constant(Word.result) === 0) return;
    const results = columns.column(Word.result);
    for (let i = 0; i < count; i++)
      if (results[i] !== 0 && rows[i] >= 0) this.rows[rows[i]].failed++;
  }

  takeSubtotal(last: boolean): CallTimes[] {
    return last ? this.callTimes() : [];
  }

  merge(subtotal: CallTimes[]): void {
    for (const { name, failed, durations } of subtotal) {
      const row = this.rowOf(name);
      this.rows[row].failed += failed;
      addHistogram(this.durations, row, durations);
    }
  }

  finish({ summary }: Analysis): void {
    summary.calls = this.callTimes()
      .flatMap(({ name, failed, durations }) => {
        const { count, sum: totalNs, max: maxNs } = durations;
        const [p50Ns, p99Ns] = [0.5, 0.99].map((share) => Math.round(durations.percentile(share)));
        return count > 0 ? { name, count, failed, totalNs, p50Ns, p99Ns, maxNs } : [];
      })
      .sort((a, b) => b.totalNs - a.totalNs || (a.name < b.name ? -1 : 1));
  }

  private callTimes(): CallTimes[] {
    return this.rows.map((row, id) => ({ ...row, durations: histogramOf(this.durations, id) }));
  }

  private leaveOutUnselected({ columns, process }: DecodedChunk, rows: Int32Array): void {
    const { selector, ranges } = this.timeline;
    const { times } = this;
    const { arena, count } = columns;
    hostTimes(columns, Word.startNs, process, times);
    for (let i = 0; i < count; i++) if (!selector.hasTime(times[i])) rows[i] = -1;
    if (!selector.byRange) return;
    const selected = (this.selected = arena.scratch(this.selected, count));
    ranges.numberAll(process, columns, Word.rangeId, times, selected, (range) =>
      Number(range?.selected ?? 0),
    );
    for (let i = 0; i < count; i++) if (!selected[i]) rows[i] = -1;
  }

  private rowOf(name: string): number {
    return ensure(this.rowsByName, textKey(name), () => this.rows.push({ name, failed: 0 }) - 1);
  }
}
