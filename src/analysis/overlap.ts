// How much of each device's communication and copying is hidden behind other work.
import type { Device, Process, Scopes } from '../model/scopes.js';
import type { TimingSource } from '../model/symbols.js';
import type { DevicePlace } from './by-device.js';
import type { Analysis } from './pass.js';
import { ByLane } from './time-order/by-lane.js';
import type { Stretch, Sweep } from './time-order/time-order.js';
import { WorkKind, type Work } from './time-order/work.js';

/** Each time is a union of intervals, so work that overlaps counts once. */
export interface OverlapSummary extends DevicePlace {
  source: TimingSource;
  /** From the start of its first kernel or copy to the end of its last. */
  spanNs: number;
  computeNs: number;
  communicationNs: number;
  /** While nothing was being computed. */
  exposedCommunicationNs: number;
  /** Copies that are kernels count here, and not as compute. */
  copyNs: number;
  /** While there was neither compute nor communication. */
  exposedCopyNs: number;
}

/** Where each union lies in `Lane.unions`: its length, and then its end. */
const enum Union {
  Compute = 0,
  Communication = 2,
  ComputeOrCommunication = 4,
  Copy = 6,
  All = 8,
}

interface Lane {
  identity: Device;
  source: TimingSource;
  startNs: number;
  unions: Float64Array;
  /** When warm-up ended, and the unions as they were then. */
  steady: { startNs: number; unions: Float64Array } | undefined;
}

/** Takes row `i` of the work. Rows come in order of their starts. */
function unite(unions: Float64Array, at: Union, { startNs, endNs }: Work, i: number): void {
  const reachNs = unions[at + 1];
  if (endNs[i] <= reachNs) return;
  unions[at] += endNs[i] - (startNs[i] > reachNs ? startNs[i] : reachNs);
  unions[at + 1] = endNs[i];
}

/** What a lane did from `startNs` on, when its unions were `before`. */
function rowOf(lane: Lane, startNs: number, before: ArrayLike<number>): OverlapSummary {
  const { identity, source, unions } = lane;
  const length = (union: Union): number => unions[union] - (before[union] ?? 0);
  const ns = (union: Union, less?: Union): number =>
    Math.max(0, Math.round(length(union) - (less === undefined ? 0 : length(less))));
  return {
    host: identity.host,
    device: identity.device,
    source,
    spanNs: Math.round(unions[Union.All + 1] - startNs),
    computeNs: ns(Union.Compute),
    communicationNs: ns(Union.Communication),
    exposedCommunicationNs: ns(Union.ComputeOrCommunication, Union.Compute),
    copyNs: ns(Union.Copy),
    exposedCopyNs: ns(Union.All, Union.ComputeOrCommunication),
  };
}

export class Overlap implements Sweep {
  private readonly lanes: ByLane<Lane>;

  /** `steadyFromNs` is as for `Idle`. */
  constructor(
    private readonly scopes: Scopes,
    private readonly steadyFromNs: (process: Process) => number,
  ) {
    this.lanes = new ByLane(scopes, (identity, source) => {
      const unions = Float64Array.from({ length: 10 }, (_, at) => (at % 2 ? -Infinity : 0));
      return { identity, source, startNs: Infinity, unions, steady: undefined };
    });
  }

  take({ held: { work }, order }: Stretch): void {
    const { startNs, kind, queue } = work;
    for (let at = 0; at < order.length; at++) {
      const i = order[at];
      const lane = this.lanes.ofQueue(queue[i]);
      const { unions } = lane;
      if (startNs[i] < lane.startNs) lane.startNs = startNs[i];
      if (!lane.steady && !(startNs[i] < this.steadyFromNs(this.scopes.queues[queue[i]].process)))
        lane.steady = { startNs: startNs[i], unions: unions.slice() };
      unite(unions, Union.All, work, i);
      if (kind[i] >= +WorkKind.CopyKernel) unite(unions, Union.Copy, work, i);
      else {
        const own = kind[i] === +WorkKind.Compute ? Union.Compute : Union.Communication;
        unite(unions, own, work, i);
        unite(unions, Union.ComputeOrCommunication, work, i);
      }
    }
  }

  finish(analysis: Analysis): void {
    const lanes = this.lanes.all();
    analysis.summary.overlap = lanes.map((lane) => rowOf(lane, lane.startNs, []));
    analysis.steadyOverlap = lanes.flatMap((lane) =>
      lane.steady ? rowOf(lane, lane.steady.startNs, lane.steady.unions) : [],
    );
  }
}
