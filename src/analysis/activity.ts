// When each device and queue was busy. `add` runs for every dispatch; test/bench/summary.js
// protects it.
import type { Device, Queue, Scopes } from '../model/scopes.js';
import type { Spans } from '../model/spans.js';
import { kernelOf, type TimingSource } from '../model/symbols.js';
import { Histogram, type DurationStatistics } from '../base/histogram.js';
import { ensure } from '../base/maps.js';
import type { DecodedChunk } from '../model/timeline.js';
import { BusyTime } from './busy-time.js';
import { compareDevices } from './by-device.js';
import { Interval, IntervalList } from './intervals.js';
import { MAX_SORTED, QueueOrder } from './queue-order.js';
import { summaries, type Analysis, type Pass } from './pass.js';

/**
 * How many intervals stay open to late arrivals. Queues take turns, as do the host threads that
 * share one; a device queue's own are nearly in order.
 */
const WIDE_WINDOW = 1 << 17;
const NARROW_WINDOW = 1 << 12;
/** All devices share this many, and all queues half as many. */
const ALL_WINDOWS = 1 << 19;
const MIN_WINDOW = 1 << 8;
/** Queues' intervals are united whenever this many events are waiting. */
const ROUND = 1 << 12;
const SPARE_LISTS = 256;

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
  /** Its queues' intervals since the last round. */
  readonly waiting = new Map<QueueActivity, IntervalList>();
  /** Lists that are kept for the next round, so that a busy device allocates nothing. */
  readonly spare: IntervalList[] = [];

  constructor(
    readonly identity: Device,
    readonly source: TimingSource,
    readonly aligned: boolean,
  ) {}

  /** The windows say how many intervals stay open to late arrivals. */
  uniteWaiting(deviceWindow: number, queueWindow: number): void {
    for (const [queue, run] of this.waiting) {
      queue.count += run.length / Interval.SIZE;
      run.tidy();
      queue.busy.add(run);
      queue.busy.trim(queueWindow);
    }
    const runs = [...this.waiting.values()];
    // In pairs, so that each interval moves about log2(queues) times.
    for (let step = 1; step < runs.length; step *= 2) {
      for (let i = 0; i + step < runs.length; i += 2 * step) runs[i].merge(runs[i + step], 0);
    }
    if (runs.length > 0) this.busy.add(runs[0]);
    this.busy.trim(deviceWindow);
    this.waiting.clear();
    for (const run of runs.slice(0, SPARE_LISTS).reverse()) {
      run.length = 0;
      this.spare.push(run);
    }
  }
}

class QueueActivity {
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
    const { waiting, spare } = this.device;
    ensure(waiting, this, () => spare.pop() ?? new IntervalList()).pushAll(spans, order, from, to);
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

export class Activity implements Pass {
  /** A sample of the launches says nothing of how busy a device was. */
  readonly types = ['dispatch-events', 'host-execution-events'] as const;
  private queues: (QueueActivity | undefined)[] = [];
  /** By physical device, except that unaligned times compare only within a session. */
  private readonly devices = new Map<object, Partial<Record<TimingSource, DeviceActivity>>>();
  private readonly order = new QueueOrder();
  private waiting = 0;

  /** A slice that starts `midway` settles no interval, since an earlier slice may overlap any. */
  constructor(
    private readonly scopes: Scopes,
    private readonly midway: boolean,
  ) {}

  add({ kernels: spans }: DecodedChunk): void {
    const { queues } = this.scopes;
    for (let from = 0; spans && from < spans.count; from += MAX_SORTED) {
      const to = Math.min(spans.count, from + MAX_SORTED);
      this.order.eachQueue(spans, from, to, queues.length, (index, order, first, end) =>
        this.activityOf(queues[index]).add(spans, order, first, end),
      );
      if ((this.waiting += to - from) >= ROUND) this.uniteWaiting();
    }
  }

  merge(later: this): void {
    later.uniteWaiting();
    for (const device of later.allDevices()) {
      for (const theirs of device.queues) {
        const own = this.activityOf(theirs.queue);
        own.busy.merge(theirs.busy);
        own.latency.merge(theirs.latency);
        own.count += theirs.count;
        own.totalNs += theirs.totalNs;
      }
      this.activityOf(device.queues[0].queue).device.busy.merge(device.busy);
    }
  }

  finish(analysis: Analysis): void {
    this.uniteWaiting();
    analysis.kernelTimes = this.kernelTimes();
    this.queues = [];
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
    for (const { queue, count, totalNs } of this.queues.filter((known) => known !== undefined)) {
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

  private uniteWaiting(): void {
    const share = (users: number, most: number): number =>
      this.midway
        ? Infinity
        : Math.min(most, Math.max(MIN_WINDOW, Math.floor(ALL_WINDOWS / users)));
    for (const device of this.allDevices()) {
      const queueWindow = device.source === 'host' ? WIDE_WINDOW : NARROW_WINDOW;
      device.uniteWaiting(
        share(this.devices.size, WIDE_WINDOW),
        share(2 * this.queues.length, queueWindow),
      );
    }
    this.waiting = 0;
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
    const finishQueue = ({ queue, latency, busy, count }: QueueActivity): QueueSummary => {
      const { process, number } = queue;
      const row = {
        session: Number(process.session.facts.id),
        pid: process.pid,
        queue: number,
        ...times(busy, count),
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
      queues.reduce((sum, { count }) => sum + count, 0),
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
    const owner = (bySource[source] ??= new DeviceActivity(device.identity, source, aligned));
    const activity = new QueueActivity(queue, owner);
    owner.queues.push(activity);
    while (this.queues.length < queue.index) this.queues.push(undefined);
    return (this.queues[queue.index] = activity);
  }
}
