// The idle time of one device, by cause.
import { Histogram } from '../../base/histogram.js';
import { IdTable } from '../../base/id-table.js';
import type { Process } from '../../model/scopes.js';
import { NO_LABEL } from '../time-order/labels.js';
import { CopyTimes, explainGap, type Cause, type Launcher, type PieceTaker } from './causes.js';

/** Past this many rows, new ones leave out their range, and past twice as many their call too. */
const MAX_ROWS = 2048;
/** How many of the longest gaps are kept, both of warm-up and of the rest. */
const LONGEST = 16;

export interface IdleRow {
  cause: Cause;
  /** Labels. */
  call: number;
  range: number;
  warmUp: boolean;
  /** What it took of each gap that it had a part in. */
  parts: Histogram;
  /** What it has taken of the gap that is being explained. */
  pendingNs: number;
}

export interface LongGap {
  startNs: number;
  durationNs: number;
  /** The row that took most of it. */
  row: IdleRow;
  /** The kernel that ended it, and whose that was. */
  kernel: number;
  process: Process;
  /** Code was loaded in it, or most likely was. */
  loads: boolean;
}

export class IdleLane implements PieceTaker {
  readonly rows: IdleRow[] = [];
  readonly copies = new CopyTimes();
  /** The end of all its kernels so far, and when the first one after warm-up started. */
  reachNs = NaN;
  steadyFromNs = NaN;
  /** Longest first. */
  readonly steadyGaps: LongGap[] = [];
  readonly warmUpGaps: LongGap[] = [];
  private places = new IdTable();
  private readonly pending: IdleRow[] = [];
  private pendingCount = 0;
  private warmUp = false;

  /** Explains the time from `reachNs` to the start of the next kernel. */
  addGap(
    launcher: Launcher,
    process: Process,
    kernel: number,
    toNs: number,
    warmUp: boolean,
  ): void {
    const { pending, reachNs: startNs } = this;
    this.warmUp = warmUp;
    this.pendingCount = 0;
    explainGap(launcher, startNs, toNs, this.copies, this);
    let row = pending[0];
    let mostNs = 0;
    for (let i = 0; i < this.pendingCount; i++) {
      const { pendingNs, parts } = pending[i];
      parts.add(pendingNs);
      pending[i].pendingNs = 0;
      if (pendingNs <= mostNs) continue;
      row = pending[i];
      mostNs = pendingNs;
    }
    const gaps = warmUp ? this.warmUpGaps : this.steadyGaps;
    const durationNs = toNs - startNs;
    if (gaps.length === LONGEST && durationNs <= gaps[LONGEST - 1].durationNs) return;
    const loads = launcher.host.likelyLoadedBetween(startNs, toNs);
    gaps.push({ startNs, durationNs, row, kernel, process, loads });
    gaps.sort((a, b) => b.durationNs - a.durationNs).splice(LONGEST);
  }

  restart(): void {
    for (const list of [this.rows, this.steadyGaps, this.warmUpGaps]) list.length = 0;
    this.places = new IdTable();
    // It stays NaN during warm-up.
    this.steadyFromNs = Math.max(this.steadyFromNs, this.reachNs);
  }

  piece(cause: Cause, call: number, range: number, ns: number): void {
    const row = this.rowOf(cause, call, range);
    if (row.pendingNs === 0) this.pending[this.pendingCount++] = row;
    row.pendingNs += ns;
  }

  private rowOf(cause: Cause, call: number, range: number): IdleRow {
    const { rows, places, warmUp } = this;
    const kind = 2 * cause + Number(warmUp);
    const known = places.get(kind, call, range);
    if (known >= 0) return rows[known];
    if (rows.length >= MAX_ROWS && range !== NO_LABEL) return this.rowOf(cause, call, NO_LABEL);
    if (rows.length >= 2 * MAX_ROWS && call !== NO_LABEL) return this.rowOf(cause, NO_LABEL, range);
    places.set(kind, call, range, rows.length);
    const row = { cause, call, range, warmUp, parts: new Histogram(), pendingNs: 0 };
    rows.push(row);
    return row;
  }
}
