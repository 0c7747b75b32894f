// When each device and queue was busy. `add` runs for every dispatch; test/bench/summary.js
// protects it.
import type { Device, Process, Queue, Scopes } from '../model/scopes.js';
import type { Spans } from '../model/spans.js';
import { kernelOf, type TimingSource } from '../model/symbols.js';
import { Histogram, type DurationStatistics } from '../base/histogram.js';
import { BusyTime } from './busy-time.js';
import { compareDevices } from './by-device.js';
import { Interval, IntervalList } from './intervals.js';
import { MAX_SORTED, QueueOrder } from './queue-order.js';
import type { Plot } from './series.js';

/**
 * How many intervals stay open to late arrivals. Queues take turns, as do the host threads that
 * share one; a device queue's own are nearly in order.
 */
const WIDE_WINDOW = 1 << 17;
const NARROW_WINDOW = 1 << 12;
/** All devices share this many, and all queues half as many. */
const ALL_WINDOWS = 1 << 19;
const MIN_WINDOW = 1 << 8;
/** Queues are merged whenever this many events are waiting. */
const ROUND = 1 << 12;

/** Scratch for `QueueActivity.add`. */
const latencies = new Float64Array(MAX_SORTED);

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

class DeviceActivity {
  readonly busy = new BusyTime();
  readonly queues: QueueActivity[] = [];

  constructor(
    readonly identity: Device,
    readonly source: TimingSource,
    readonly aligned: boolean,
  ) {}

  mergeWaiting(deviceShare: number, queueShare: number): void {
    const queueWindow = Math.min(queueShare, this.source === 'host' ? WIDE_WINDOW : NARROW_WINDOW);
    const runs: IntervalList[] = [];
    for (const queue of this.queues) {
      const { waiting, busy } = queue;
      if (waiting.length === 0) continue;
      queue.count += waiting.length / Interval.SIZE;
      waiting.tidy();
      busy.add(waiting);
      busy.trim(queueWindow);
      runs.push(waiting);
    }
    // In pairs, so that each interval moves about log2(queues) times.
    for (let step = 1; step < runs.length; step *= 2) {
      for (let i = 0; i + step < runs.length; i += 2 * step) runs[i].merge(runs[i + step], 0);
    }
    if (runs.length > 0) this.busy.add(runs[0]);
    this.busy.trim(Math.min(deviceShare, WIDE_WINDOW));
    for (const run of runs) run.length = 0;
  }
}

class QueueActivity {
  readonly waiting = new IntervalList();
  readonly busy = new BusyTime();
  readonly latency = new Histogram();
  count = 0;
  totalNs = 0;

  constructor(
    readonly queue: Queue,
    readonly device: DeviceActivity,
  ) {}

  /** Takes the spans `order[from]` to `order[to - 1]`. */
  add(spans: Spans, order: Int32Array, from: number, to: number): void {
    this.waiting.pushAll(spans, order, from, to);
    const { startNs, submitNs, durationNs } = spans;
    let totalNs = +this.totalNs;
    let known = 0;
    for (let at = from; at < to; at++) {
      const i = order[at];
      totalNs += durationNs[i];
      const latencyNs = startNs[i] - submitNs[i];
      if (Number.isNaN(latencyNs)) continue;
      latencies[known++] = latencyNs > 0 ? latencyNs : 0;
    }
    this.totalNs = totalNs;
    if (this.device.aligned) this.latency.addAll(latencies, known);
  }
}

export class Activity {
  private readonly queues: (QueueActivity | undefined)[] = [];
  /** By physical device, except that unaligned times compare only within a session. */
  private readonly devices = new Map<object, Partial<Record<TimingSource, DeviceActivity>>>();
  private readonly order = new QueueOrder();
  private waiting = 0;

  constructor(private readonly scopes: Scopes) {}

  add(spans: Spans): void {
    for (let from = 0; from < spans.count; from += MAX_SORTED) {
      const to = Math.min(spans.count, from + MAX_SORTED);
      this.addIntervals(spans, from, to);
      if ((this.waiting += to - from) >= ROUND) this.mergeWaiting();
    }
  }

  /** The kernel time of a process, by source. Call after `finish`. */
  totalsOf(process: Process): { source: TimingSource; count: number; totalNs: number }[] {
    const totals = new Map<
      TimingSource,
      { source: TimingSource; count: number; totalNs: number }
    >();
    for (const activity of this.queues) {
      if (activity?.queue.process !== process) continue;
      const { source } = activity.queue;
      const { count, totalNs } = totals.get(source) ?? { count: 0, totalNs: 0 };
      totals.set(source, {
        source,
        count: count + activity.count,
        totalNs: totalNs + Math.round(activity.totalNs),
      });
    }
    return [...totals.values()];
  }

  /** Call once, after the last `add`. */
  finish(): {
    devices: { summary: DeviceSummary; plot: Plot | undefined }[];
    clockUncertaintyNs: number | null;
  } {
    this.mergeWaiting();
    let clockUncertaintyNs: number | null = null;
    const devices = [...this.devices.values()].flatMap((bySource) => Object.values(bySource));
    for (const device of devices) {
      device.busy.finish();
      for (const { busy, queue } of device.queues) {
        busy.finish();
        if (!device.aligned || device.source === 'host') continue;
        const uncertaintyNs = queue.device.clock.uncertaintyNs(busy.startNs, busy.endNs);
        clockUncertaintyNs = Math.max(clockUncertaintyNs ?? 0, uncertaintyNs);
      }
    }
    devices.sort((a, b) => compareDevices(a.identity, b.identity));
    return {
      devices: devices.map((device) => ({
        summary: this.summarize(device),
        plot: device.aligned ? device.busy.plot() : undefined,
      })),
      clockUncertaintyNs,
    };
  }

  private addIntervals(spans: Spans, from: number, to: number): void {
    const { queues } = this.scopes;
    this.order.eachQueue(spans, from, to, queues.length, (index, order, first, end) => {
      (this.queues[index] ?? this.newQueue(queues[index])).add(spans, order, first, end);
    });
  }

  private mergeWaiting(): void {
    const share = (users: number): number => Math.max(MIN_WINDOW, Math.floor(ALL_WINDOWS / users));
    const [deviceShare, queueShare] = [share(this.devices.size), share(2 * this.queues.length)];
    for (const bySource of this.devices.values()) {
      for (const device of Object.values(bySource)) device.mergeWaiting(deviceShare, queueShare);
    }
    this.waiting = 0;
  }

  private summarize({ identity, source, aligned, busy, queues }: DeviceActivity): DeviceSummary {
    const name = (kernel: number): string => kernelOf(this.scopes.symbols, kernel).name;
    const times = (time: BusyTime, count: number): BusySummary => {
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
    const count = queues.reduce((sum, queue) => sum + queue.count, 0);
    const ordered = queues.toSorted(
      ({ queue: a }, { queue: b }) =>
        a.process.index - b.process.index || (a.number ?? -1) - (b.number ?? -1),
    );
    return {
      ...identity,
      source,
      ...times(busy, count),
      queues: ordered.map(({ queue, latency, ...own }) => ({
        session: Number(queue.process.session.facts.id),
        pid: queue.process.pid,
        queue: queue.number,
        ...times(own.busy, own.count),
        latency: latency.count ? { count: latency.count, ...latency.statistics() } : null,
      })),
    };
  }

  private newQueue(queue: Queue): QueueActivity {
    const { source, device } = queue;
    const aligned = source === 'host' || device.clock.aligned;
    const key = aligned ? device.identity : device;
    const bySource = this.devices.get(key) ?? {};
    this.devices.set(key, bySource);
    const owner = (bySource[source] ??= new DeviceActivity(device.identity, source, aligned));
    const activity = new QueueActivity(queue, owner);
    owner.queues.push(activity);
    while (this.queues.length < queue.index) this.queues.push(undefined);
    return (this.queues[queue.index] = activity);
  }
}
