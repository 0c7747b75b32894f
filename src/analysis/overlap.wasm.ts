// test/bench/summary.js protects this.
import { dispose, F64s, I32s, larger } from '../base/memory.wasm';
import { WorkKind } from './time-order/kinds';
import { WorkColumns } from './time-order/work.wasm';

/** The length of each union of intervals, and after it where it ends. Work is compute or communication. */
@unmanaged
export class Unions {
  allNs: f64 = 0;
  allEndNs: f64 = -Infinity;
  computeNs: f64 = 0;
  computeEndNs: f64 = -Infinity;
  communicationNs: f64 = 0;
  communicationEndNs: f64 = -Infinity;
  workNs: f64 = 0;
  workEndNs: f64 = -Infinity;
  copyNs: f64 = 0;
  copyEndNs: f64 = -Infinity;
}

/** Intervals come in order of their starts. `union` is the address of a length. */
function unite(union: usize, startNs: f64, endNs: f64): void {
  const reachNs = load<f64>(union, 8);
  store<f64>(union, load<f64>(union) + larger(0, endNs - larger(startNs, reachNs)));
  store<f64>(union, larger(reachNs, endNs), 8);
}

@unmanaged
export class OverlapLane {
  startNs: f64 = Infinity;
  /** When warm-up ended, or NaN, and the unions as they were then. */
  steadyFromNs: f64 = NaN;
  readonly warmUp: Unions = new Unions();
  readonly unions: Unions = new Unions();

  constructor() {}

  free(): void {
    dispose(this.warmUp);
    dispose(this.unions);
    dispose(this);
  }
}

/** The tables are by queue: its `OverlapLane`, and the end of its process's warm-up or NaN. */
export function sweepOverlap(
  work: WorkColumns,
  order: I32s,
  count: i32,
  lanes: I32s,
  steadyFrom: F64s,
): void {
  for (let at = 0; at < count; at++) {
    const i = order[at];
    const lane = changetype<OverlapLane>(lanes[work.queue[i]]);
    const unions = changetype<usize>(lane.unions);
    const startNs = work.startNs[i];
    const endNs = work.endNs[i];
    const kind = work.kind[i];
    if (startNs < lane.startNs) lane.startNs = startNs;
    if (isNaN(lane.steadyFromNs) && !(startNs < steadyFrom[work.queue[i]])) {
      lane.steadyFromNs = startNs;
      memory.copy(changetype<usize>(lane.warmUp), unions, offsetof<Unions>());
    }
    unite(unions + offsetof<Unions>('allNs'), startNs, endNs);
    if (kind >= WorkKind.CopyKernel) unite(unions + offsetof<Unions>('copyNs'), startNs, endNs);
    else {
      const own =
        kind === WorkKind.Compute
          ? offsetof<Unions>('computeNs')
          : offsetof<Unions>('communicationNs');
      unite(unions + own, startNs, endNs);
      unite(unions + offsetof<Unions>('workNs'), startNs, endNs);
    }
  }
}
