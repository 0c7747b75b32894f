import type { Device } from '../../model/scopes.js';
import type { TimingSource } from '../../model/symbols.js';
import { ByLane } from '../time-order/by-lane.js';
import type { Stretch, Sweep } from '../time-order/stretch.js';
import { WorkKind } from '../time-order/kinds.js';

/** The kernels of one device that were timed one way. */
export interface BusyLane {
  identity: Device;
  source: TimingSource;
  count: number;
  /** The length of their union, and where it ends. */
  busyNs: number;
  reachNs: number;
}

/** A lane's figures at some moment. */
export type BusyMark = Map<BusyLane, Pick<BusyLane, 'count' | 'busyNs'>>;

/** Each device's busy time as a running total, which `Activity` has only once it has finished. */
export class BusyLanes implements Sweep {
  private readonly lanes = new ByLane<BusyLane>((identity, source) => {
    return { identity, source, count: 0, busyNs: 0, reachNs: -Infinity };
  });

  take({ held, order, queues }: Stretch): void {
    const lanes = new Map(queues.map((used) => [used.index, this.lanes.of(used)]));
    const { startNs, endNs, kind, queue } = held.work;
    for (let at = 0; at < order.length; at++) {
      const i = order[at];
      if (kind[i] === +WorkKind.Copy) continue;
      const lane = lanes.get(queue[i]) as BusyLane;
      lane.count++;
      if (endNs[i] <= lane.reachNs) continue;
      lane.busyNs += endNs[i] - Math.max(startNs[i], lane.reachNs);
      lane.reachNs = endNs[i];
    }
  }

  mark(): BusyMark {
    return new Map(this.lanes.all().map((lane) => [lane, { ...lane }]));
  }

  /** What each lane has done after `mark`, or in all. */
  since(mark?: BusyMark): BusyLane[] {
    return this.lanes.all().map((lane) => {
      const { count = 0, busyNs = 0 } = mark?.get(lane) ?? {};
      return { ...lane, count: lane.count - count, busyNs: lane.busyNs - busyNs };
    });
  }
}
