// When each device and queue was busy.
import type { Device, Queue, Scopes } from '../model/scopes.js';
import { Timing } from '../model/spans.js';
import { kernelOf, type TimingSource } from '../model/symbols.js';
import type { DurationStatistics, Histogram } from '../base/histogram.js';
import { addHistogram, histogramOf } from '../base/tallies.js';
import { Tallies } from '../base/wasm.generated.js';
import { ensure } from '../base/maps.js';
import type { DecodedChunk } from '../model/timeline.js';
import { BusyTime } from './busy-time.js';
import { compareDevices } from './by-device.js';
import { summaries, type Analysis, type Pass } from './pass.js';
import { AllQueueTimes } from './wasm.generated.js';
import type { Renumbering } from './slices/renumbering.js';

/**
 * How many intervals stay open to late arrivals. Queues take turns, as do the host threads that
 * share one; a device queue's own are nearly in order.
 */
const WIDE_WINDOW = 1 << 17;
const NARROW_WINDOW = 1 << 12;
/** All devices share this many, and all queues half as many. */
const ALL_WINDOWS = 1 << 19;
const MIN_WINDOW = 1 << 8;
/** Late intervals are dealt with once in this many events, so that small chunks cost no more than large ones. */
const ROUND = 1 << 12;
const FEW_QUEUES = 32;

export interface GapSummary {
  /** From the start of the capture; null where no mapping to host time exists. */
  startNs: number | null;
  durationNs: number;
  /** The names of the kernels either side. */
  before: string;
  after: string;
}

export interface BusySummary {
  count: number;
  /** The length of the union of all intervals. */
  busyNs: number;
  /** From the first start to the last end. */
  spanNs: number;
  idleNs: number;
  gaps: number;
  longestGaps: GapSummary[];
  /** False if events came so far out of order that the busy time and the gaps are estimates. */
  exact: boolean;
}

export interface QueueSummary extends BusySummary {
  session: number;
  pid: number | null;
  queue: number | null;
  /** From submission to start; null if no submission time is known. */
  latency: ({ count: number } & DurationStatistics) | null;
}

export interface DeviceSummary extends Device, BusySummary {
  source: TimingSource;
  queues: QueueSummary[];
}

interface DeviceActivity {
  identity: Device;
  source: TimingSource;
  aligned: boolean;
  busy: BusyTime;
  queues: QueueActivity[];
}

interface QueueActivity {
  queue: Queue;
  device: DeviceActivity;
  busy: BusyTime;
}

interface QueueSubtotal {
  index: number;
  count: number;
  totalNs: number;
  intervals: Uint8Array;
}

interface ActivitySubtotal {
  /** Those that ran anything in the slice. */
  devices: { intervals: Uint8Array; queues: QueueSubtotal[] }[];
  latencies: [queue: number, latency: Histogram][];
}

export class Activity implements Pass<ActivitySubtotal> {
  /** A sample of the launches says nothing of how busy a device was. */
  readonly types = ['dispatch-events', 'host-execution-events'] as const;
  private queues: (QueueActivity | undefined)[] = [];
  /** By physical device, except that unaligned times compare only within a session. */
  private readonly devices = new Map<object, Partial<Record<TimingSource, DeviceActivity>>>();
  /** By the id of their busy time's intervals. */
  private owners: (QueueActivity | DeviceActivity)[] = [];
  /** By queue index. */
  private readonly latencies: Tallies;
  private readonly times: AllQueueTimes;
  private sinceRound = 0;
  /** Those that may have more open intervals than they need. */
  private readonly crowded = new Set<QueueActivity | DeviceActivity>();
  /** Those that the last subtotal has views of. */
  private readonly lent: BusyTime[] = [];

  constructor(private readonly scopes: Scopes) {
    this.latencies = Tallies.make(scopes.arena);
    this.times = AllQueueTimes.make(scopes.arena);
  }

  add({ kernels: spans }: DecodedChunk): void {
    if (!spans) return;
    const { count, queue, kernel, startNs, endNs, durationNs, submitNs } = spans;
    const { arena, queues } = this.scopes;
    const order = spans.byStart(Timing.DurationOnly);
    if (this.queues.length > FEW_QUEUES && this.queues.length < count) this.times.prefetch();
    const addFrom = (at: number): number =>
      this.times.add(order, at, order.length, queue, kernel, startNs, endNs, durationNs);
    for (let at = addFrom(0); at < order.length; at = addFrom(at))
      this.activityOf(queues[queue[order[at]]]);
    const latencyNs = arena.array(Float64Array, count);
    this.times.findLatencies(queue, startNs, durationNs, submitNs, latencyNs, count);
    this.latencies.addAll(queue, latencyNs, count);
    arena.release(latencyNs);
    if ((this.sinceRound += order.length) >= ROUND) this.admitDue();
  }

  /** Settles all but the latest intervals. Until then all stay open, since an earlier slice may overlap any. */
  catchUp(): void {
    this.admitDue();
    for (const owner of this.crowded) owner.busy.trim(this.windowOf(owner));
    this.crowded.clear();
  }

  takeSubtotal(last: boolean): ActivitySubtotal {
    for (const busy of this.lent.splice(0)) busy.shrink();
    const lend = (busy: BusyTime): Uint8Array => {
      this.lent.push(busy);
      return busy.takeIntervals();
    };
    const takeQueue = ({ queue: { index }, busy }: QueueActivity): QueueSubtotal[] => {
      const times = this.times.of(index);
      const { count, totalNs } = times;
      times.count = times.totalNs = 0;
      return count > 0 ? [{ index, count, totalNs, intervals: lend(busy) }] : [];
    };
    const devices = this.allDevices()
      .map(({ busy, queues }) => ({
        intervals: lend(busy),
        queues: queues.flatMap(takeQueue),
      }))
      .filter(({ queues }) => queues.length > 0);
    const latencies: ActivitySubtotal['latencies'] = [];
    for (const activity of last ? this.queues : [])
      if (activity)
        latencies.push([activity.queue.index, histogramOf(this.latencies, activity.queue.index)]);
    return { devices, latencies };
  }

  merge({ devices, latencies }: ActivitySubtotal, ids: Renumbering): void {
    const activityAt = (index: number): QueueActivity =>
      this.activityOf(this.scopes.queues[ids.queues[index]]);
    const take = (owner: QueueActivity | DeviceActivity, intervals: Uint8Array): void => {
      owner.busy.merge(intervals, ids.kernels);
      if (owner.busy.isCrowded) this.crowded.add(owner);
    };
    for (const device of devices) {
      for (const { index, count, totalNs, intervals } of device.queues) {
        take(activityAt(index), intervals);
        const times = this.times.of(ids.queues[index]);
        times.count += count;
        times.totalNs += totalNs;
      }
      take(activityAt(device.queues[0].index).device, device.intervals);
    }
    for (const [index, latency] of latencies)
      addHistogram(this.latencies, ids.queues[index], latency);
  }

  finish(analysis: Analysis): void {
    analysis.kernelTimes = this.kernelTimes();
    this.queues = this.owners = [];
    analysis.devices = this.allDevices()
      .sort((a, b) => compareDevices(a.identity, b.identity))
      .map((device) => ({
        summary: this.finishDevice(device, analysis),
        identity: device.identity,
        aligned: device.aligned,
        plot: device.aligned ? device.busy.plot() : undefined,
      }));
    analysis.summary.devices = summaries(analysis.devices);
  }

  /** Each process's sources are in the order in which its queues first appear. */
  private kernelTimes(): Analysis['kernelTimes'] {
    const times: Analysis['kernelTimes'] = new Map();
    for (const { queue } of this.queues.filter((known) => known !== undefined)) {
      const { count, totalNs } = this.times.of(queue.index);
      const { process, source } = queue;
      const totals = ensure(times, process, () => []);
      let total = totals.find((candidate) => candidate.source === source);
      if (!total) totals.push((total = { source, count: 0, totalNs: 0 }));
      total.count += count;
      total.totalNs += Math.round(totalNs);
    }
    return times;
  }

  private allDevices(): DeviceActivity[] {
    return [...this.devices.values()].flatMap((bySource) => Object.values(bySource));
  }

  private admitDue(): void {
    for (let id; (id = this.times.nextDue()) >= 0;) {
      const owner = this.owners[id];
      owner.busy.admitLate();
      if (owner.busy.isCrowded) this.crowded.add(owner);
    }
    this.sinceRound = 0;
  }

  private windowOf(owner: QueueActivity | DeviceActivity): number {
    const [users, most] =
      'queue' in owner
        ? [2 * this.queues.length, owner.device.source === 'host' ? WIDE_WINDOW : NARROW_WINDOW]
        : [this.devices.size, WIDE_WINDOW];
    return Math.min(most, Math.max(MIN_WINDOW, Math.floor(ALL_WINDOWS / users)));
  }

  private finishDevice(device: DeviceActivity, { summary }: Analysis): DeviceSummary {
    const { identity, source, aligned, busy, queues } = device;
    const name = (kernel: number): string => kernelOf(this.scopes.symbols, kernel).name;
    const times = (time: BusyTime, count: number): BusySummary => {
      time.finish();
      const [busyNs, spanNs] = [Math.round(time.busyNs), Math.round(time.endNs - time.startNs)];
      const longestGaps = time.longestGaps.map((gap) => ({
        startNs: aligned ? Math.round(gap.startNs) : null,
        durationNs: Math.round(gap.durationNs),
        before: name(gap.before),
        after: name(gap.after),
      }));
      const idleNs = Math.max(0, spanNs - busyNs);
      return { count, busyNs, spanNs, idleNs, gaps: time.gaps, longestGaps, exact: time.exact };
    };
    const finishQueue = ({ queue, busy }: QueueActivity): QueueSummary => {
      const { process, number, index } = queue;
      const latency = histogramOf(this.latencies, index);
      const row = {
        session: Number(process.session.facts.id),
        pid: process.pid,
        queue: number,
        ...times(busy, this.times.of(index).count),
        latency: latency.count ? { count: latency.count, ...latency.statistics() } : null,
      };
      // Other tools do not say how well they placed the device's times.
      if (aligned && source !== 'host' && !process.session.facts.importedFrom) {
        const uncertaintyNs = queue.device.clock.uncertaintyNs(busy.startNs, busy.endNs);
        summary.clockUncertaintyNs = Math.max(summary.clockUncertaintyNs ?? 0, uncertaintyNs);
      }
      return row;
    };
    const whole = times(
      busy,
      queues.reduce((sum, { queue }) => sum + this.times.of(queue.index).count, 0),
    );
    // Backwards, so that each is let go as it is finished: finishing one takes kilobytes.
    queues.sort(
      ({ queue: a }, { queue: b }) =>
        a.process.index - b.process.index || (a.number ?? -1) - (b.number ?? -1),
    );
    const rows: QueueSummary[] = [];
    for (let last; (last = queues.pop());) rows.push(finishQueue(last));
    return { ...identity, source, ...whole, queues: rows.reverse() };
  }

  private activityOf(queue: Queue): QueueActivity {
    const known = this.queues[queue.index];
    if (known) return known;
    const { source, device } = queue;
    const aligned = source === 'host' || device.clock.aligned;
    const bySource = ensure(this.devices, aligned ? device.identity : device, () => ({}));
    const { identity } = device;
    const owner = (bySource[source] ??= this.withBusyTime({
      identity,
      source,
      aligned,
      queues: [],
    }));
    const activity = this.withBusyTime({ queue, device: owner });
    owner.queues.push(activity);
    const times = { own: activity.busy.intervals, device: owner.busy.intervals, aligned };
    Object.assign(this.times.of(queue.index), times, { known: true });
    while (this.queues.length < queue.index) this.queues.push(undefined);
    return (this.queues[queue.index] = activity);
  }

  private withBusyTime<T extends Omit<QueueActivity, 'busy'> | Omit<DeviceActivity, 'busy'>>(
    fields: T,
  ): T & { busy: BusyTime } {
    const owner = Object.assign(fields, {
      busy: new BusyTime(this.scopes.arena, this.owners.length),
    });
    owner.busy.intervals.limit = MIN_WINDOW;
    this.owners.push(owner);
    return owner;
  }
}
