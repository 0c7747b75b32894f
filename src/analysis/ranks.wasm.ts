import { dispose, I32s, larger } from '../base/memory.wasm';
import { WorkKind } from './time-order/kinds';
import { WorkColumns } from './time-order/work.wasm';

/** Of one process's kernels. */
@unmanaged
export class RankTimes {
  kernels: f64 = 0;
  computeNs: f64 = 0;
  communicationNs: f64 = 0;
  startNs: f64 = 0;
  endNs: f64 = -Infinity;

  constructor() {}

  free(): void {
    dispose(this);
  }
}

/** `ranks` has each queue's `RankTimes`, or 0. */
export function sweepRanks(work: WorkColumns, order: I32s, count: i32, ranks: I32s): void {
  for (let at = 0; at < count; at++) {
    const i = order[at];
    if (ranks[work.queue[i]] === 0 || work.kind[i] === WorkKind.Copy) continue;
    const times = changetype<RankTimes>(ranks[work.queue[i]]);
    const ns = work.endNs[i] - work.startNs[i];
    if (times.kernels === 0) times.startNs = work.startNs[i];
    times.kernels += 1;
    times.endNs = larger(times.endNs, work.endNs[i]);
    if (work.kind[i] === WorkKind.Communication) times.communicationNs += ns;
    else times.computeNs += ns;
  }
}
