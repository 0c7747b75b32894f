// The idle time of one device, by cause. test/bench/summary.js protects this.
import { Tallies } from '../../base/histogram.wasm';
import { KeyTable } from '../../base/key-table.wasm';
import { F64s, I32s, larger, List } from '../../base/memory.wasm';
import { Host } from '../time-order/host.wasm';
import { NO_LABEL, WorkKind } from '../time-order/kinds';
import { WorkColumns } from '../time-order/work.wasm';
import { CopyTimes, explainGap, pieces } from './gaps.wasm';

/** Past this many rows, new ones leave out their range, and past twice as many their call too. */
const MAX_ROWS = 2048;
/** How many of the longest gaps are kept, both of warm-up and of the rest. */
const LONGEST = 16;

@unmanaged
export class KeptGap {
  startNs!: f64;
  durationNs!: f64;
  /** The row that took most of it. */
  row!: i32;
  /** The kernel that ended it, and the index of that kernel's process. */
  kernel!: i32;
  process!: i32;
  /** Code was loaded in it, or most likely was. */
  loads!: bool;
}

/** Longest first. */
@unmanaged
export class LongestGaps {
  private readonly gaps: List<KeptGap> = new List<KeptGap>();

  count(): i32 {
    return this.gaps.length;
  }

  at(index: i32): KeptGap {
    return this.gaps.at(index);
  }

  @inline
  admits(durationNs: f64): bool {
    return this.gaps.length < LONGEST || durationNs > this.gaps.at(LONGEST - 1).durationNs;
  }

  /** Makes room for a gap that it admits. */
  insert(durationNs: f64): KeptGap {
    const gaps = this.gaps;
    if (gaps.length < LONGEST) gaps.push();
    let at = gaps.length - 1;
    for (; at > 0 && gaps.at(at - 1).durationNs < durationNs; at--)
      gaps.copyFrom(gaps, at - 1, at, 1);
    gaps.at(at).durationNs = durationNs;
    return gaps.at(at);
  }

  clear(): void {
    this.gaps.length = 0;
  }
}

/** What a row has taken of the gap that is being explained. */
@unmanaged
class Share {
  ns!: f64;
}

@unmanaged
export class IdleLane {
  /** The end of all its kernels so far, and when the first one after warm-up started. */
  reachNs: f64 = NaN;
  steadyFromNs: f64 = NaN;
  /** Each row's key is a cause, the labels of a call and a range, and 1 for warm-up. */
  readonly rows: KeyTable = new KeyTable();
  /** By row: what it took of each gap that it had a part in. */
  readonly parts: Tallies = new Tallies();
  readonly steadyGaps: LongestGaps = new LongestGaps();
  readonly warmUpGaps: LongestGaps = new LongestGaps();
  readonly copies: CopyTimes = new CopyTimes();
  private readonly shares: List<Share> = new List<Share>();

  constructor() {}

  /** Explains the time from `reachNs` to the start of the kernel in row `i`. */
  addGap(host: Host, process: i32, work: WorkColumns, i: i32, warmUp: bool): void {
    const startNs = this.reachNs;
    const toNs = work.startNs[i];
    explainGap(host, work.threadId[i], work.submitNs[i], startNs, toNs, this.copies);
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces.at(at);
      piece.row = this.rowOf(piece.cause, piece.call, piece.range, warmUp);
      this.shares.ensure(piece.row).ns += piece.ns;
    }
    let mostRow = 0;
    let mostNs: f64 = 0;
    for (let at = 0; at < pieces.length; at++) {
      const row = pieces.at(at).row;
      const ns = this.shares.at(row).ns;
      if (ns === 0) continue;
      this.shares.at(row).ns = 0;
      this.parts.add(row, ns);
      if (ns <= mostNs) continue;
      mostRow = row;
      mostNs = ns;
    }
    const gaps = warmUp ? this.warmUpGaps : this.steadyGaps;
    if (!gaps.admits(toNs - startNs)) return;
    const gap = gaps.insert(toNs - startNs);
    gap.startNs = startNs;
    gap.row = mostRow;
    gap.kernel = work.kernel[i];
    gap.process = process;
    gap.loads = host.likelyLoadedBetween(startNs, toNs);
  }

  restart(): void {
    this.rows.clear();
    this.parts.clear();
    this.steadyGaps.clear();
    this.warmUpGaps.clear();
    // It stays NaN during warm-up.
    this.steadyFromNs = max(this.steadyFromNs, this.reachNs);
  }

  @inline
  private rowOf(cause: i32, call: i32, range: i32, warmUp: bool): i32 {
    const known = this.rows.find(i32x4(cause, call, range, i32(warmUp)), i32x4.splat(0));
    return known >= 0 ? known : this.newRow(cause, call, range, warmUp);
  }

  private newRow(cause: i32, call: i32, range: i32, warmUp: bool): i32 {
    const rows = this.rows;
    if (rows.size() >= MAX_ROWS) range = NO_LABEL;
    const known = rows.find(i32x4(cause, call, range, i32(warmUp)), i32x4.splat(0));
    if (known < 0 && rows.size() >= 2 * MAX_ROWS) call = NO_LABEL;
    return rows.numberKey(cause, call, range, i32(warmUp), 0, 0, 0, 0);
  }
}

/**
 * The tables are by queue: its `IdleLane`, its `Host`, its process's index, and the end of that
 * process's warm-up, or NaN if it has no steps.
 */
export function sweepIdle(
  work: WorkColumns,
  order: I32s,
  count: i32,
  lanes: I32s,
  hosts: I32s,
  processes: F64s,
  steadyFrom: F64s,
): void {
  for (let at = 0; at < count; at++) {
    const i = order[at];
    const queue = work.queue[i];
    const lane = changetype<IdleLane>(lanes[queue]);
    const startNs = work.startNs[i];
    if (work.kind[i] === WorkKind.Copy) {
      lane.copies.add(startNs, work.endNs[i]);
      continue;
    }
    const cold = isNaN(lane.steadyFromNs);
    if (startNs > lane.reachNs) {
      const warmUp = cold || lane.reachNs < steadyFrom[queue];
      lane.addGap(changetype<Host>(hosts[queue]), processes[queue] as i32, work, i, warmUp);
    }
    if (cold) {
      // Without steps, warm-up lasts until the device's first kernel that is not a copy.
      const setsUp = isNaN(steadyFrom[queue])
        ? work.kind[i] === WorkKind.CopyKernel
        : startNs < steadyFrom[queue];
      if (!setsUp) lane.steadyFromNs = startNs;
    }
    lane.reachNs = larger(work.endNs[i], lane.reachNs);
    lane.copies.forgetBefore(startNs);
  }
}
