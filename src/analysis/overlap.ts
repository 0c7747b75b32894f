// How much of each device's communication and copying is hidden behind other work.
import type { Device, Process, Scopes } from '../model/scopes.js';
import type { TimingSource } from '../model/symbols.js';
import type { DevicePlace } from './by-device.js';
import type { Analysis } from './pass.js';
import { ByLane } from './time-order/by-lane.js';
import type { Stretch, Sweep } from './time-order/stretch.js';
import { OverlapLane, sweepOverlap, type Unions } from './wasm.generated.js';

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

interface Lane {
  identity: Device;
  source: TimingSource;
  times: OverlapLane;
}

type UnionName = `${'all' | 'compute' | 'communication' | 'work' | 'copy'}Ns`;

/** What a lane did from `startNs` on, when its unions were `before`. */
function rowOf(
  { identity, source, times }: Lane,
  startNs: number,
  before?: Unions,
): OverlapSummary {
  const { unions } = times;
  const length = (name: UnionName): number => unions[name] - (before?.[name] ?? 0);
  const ns = (name: UnionName, less?: UnionName): number =>
    Math.max(0, Math.round(length(name) - (less ? length(less) : 0)));
  return {
    host: identity.host,
    device: identity.device,
    source,
    spanNs: Math.round(unions.allEndNs - startNs),
    computeNs: ns('computeNs'),
    communicationNs: ns('communicationNs'),
    exposedCommunicationNs: ns('workNs', 'computeNs'),
    copyNs: ns('copyNs'),
    exposedCopyNs: ns('allNs', 'workNs'),
  };
}

export class Overlap implements Sweep {
  private readonly lanes: ByLane<Lane>;

  /** `steadyFromNs` is as for `Idle`. */
  constructor(
    private readonly scopes: Scopes,
    private readonly steadyFromNs: (process: Process) => number,
  ) {
    this.lanes = new ByLane((identity, source) => ({
      identity,
      source,
      times: OverlapLane.make(scopes.arena),
    }));
  }

  take(stretch: Stretch): void {
    const { held, order } = stretch;
    const lanes = stretch.addressesOf((queue) => this.lanes.of(queue).times);
    const steadyFromNs = stretch.numbersOf(({ process }) => this.steadyFromNs(process));
    sweepOverlap(this.scopes.arena, held.work.columns, order, order.length, lanes, steadyFromNs);
  }

  finish(analysis: Analysis): void {
    const lanes = this.lanes.all();
    analysis.summary.overlap = lanes.map((lane) => rowOf(lane, lane.times.startNs));
    analysis.steadyOverlap = lanes.flatMap((lane) => {
      const { steadyFromNs, warmUp } = lane.times;
      return Number.isNaN(steadyFromNs) ? [] : rowOf(lane, steadyFromNs, warmUp);
    });
  }

  /** For a live session, whose arena outlasts this. */
  free(): void {
    for (const { times } of this.lanes.all()) times.free();
  }
}
