// A sink that analyses a session as it is written, for metrics, `halprof top` and `--dump-above`.
import type { IdleCause } from '../../analysis/idle/cause-names.js';
import type { SteadyIdle } from '../../analysis/idle/idle.js';
import { LivePasses } from '../../analysis/live/live-passes.js';
import type { StepRun } from '../../analysis/steps/step-run.js';
import type { StepRule } from '../../analysis/steps/step-rule.js';
import { precondition } from '../../base/errors.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Problem } from '../../model/problems.js';
import type { Process, Scopes, Session } from '../../model/scopes.js';
import { Timing, type Spans } from '../../model/spans.js';
import type { TimingSource } from '../../model/symbols.js';
import type { DecodedChunk } from '../../model/timeline.js';
import type { BeginInfo, Sink, SinkChunk } from '../../record/sinks/sink.js';
import { KernelLabels, type KernelLabel } from './kernel-labels.js';
import { LiveFeed } from './live-feed.js';

/** The limit on the names of kernels that have run. A program may go on compiling new ones for ever. */
const MAX_SYMBOL_BYTES = 16 << 20;
const PROBLEMS_KEPT = 5;

/** Hears of events as the monitor learns of them. */
export interface MonitorListener {
  kernel?(label: KernelLabel, durationNs: number, device: number | null): void;
  labelRetired?(label: KernelLabel): void;
  /** Not called for warm-up. */
  step?(step: StepRun): void;
  /** The earlier steps were of another kind. */
  stepsChanged?(): void;
  dropped?(records: number): void;
  flushed?(session: MonitoredSession): void;
}

/** A time of one device, over all sessions. */
export interface DeviceTime {
  device: number | null;
  source: TimingSource;
  cause?: IdleCause;
  ns: number;
}

/** `earlier` and `times`, with those of one place added up. */
function sumOf(earlier: readonly DeviceTime[], times: DeviceTime[]): DeviceTime[] {
  const sums = new Map<string, DeviceTime>();
  for (const time of [...earlier, ...times]) {
    const key = `${time.device} ${time.source} ${time.cause}`;
    sums.set(key, { ...time, ns: (sums.get(key)?.ns ?? 0) + time.ns });
  }
  return [...sums.values()];
}

const idleTimesOf = (idle: SteadyIdle[]): DeviceTime[] =>
  idle.flatMap(({ rows }) =>
    rows.map(({ device, source, cause, totalNs }) => ({ device, source, cause, ns: totalNs })),
  );

export interface MonitoredSession {
  feed: LiveFeed;
  scopes: Scopes;
  session: Session;
  passes: LivePasses;
  /** The programs that are connected. */
  processes: Set<Process>;
  /** The latest. */
  problems: Problem[];
}

/** Analyses each session that it is given. Its totals go on from one session to the next. */
export class Monitor implements Sink {
  readonly listeners: MonitorListener[] = [];
  /** While one is being recorded. */
  current: MonitoredSession | undefined;
  dispatches = 0;
  droppedRecords = 0;
  /** With warm-up. */
  stepCount = 0;
  /** The latest way of finding steps. */
  rule: StepRule | undefined;
  readonly #labels = new KernelLabels((label) => this.#tell((to) => to.labelRetired?.(label)));
  #earlierBusy: DeviceTime[] = [];
  #earlierIdle: DeviceTime[] = [];

  /** `step` is a glob for the ranges that are steps. */
  constructor(private readonly step?: string) {}

  begin(info: BeginInfo): void {
    if (this.current) throw precondition('another session is using this sink');
    const feed = new LiveFeed({
      usesArena: true,
      add: (decoded) => this.#add(decoded, current),
      leave(process) {
        current.processes.delete(process);
        current.passes.leave(process);
      },
    });
    const { scopes } = feed.session;
    scopes.symbols.roomBytes = MAX_SYMBOL_BYTES;
    feed.begin(info);
    const passes = new LivePasses(scopes, this.step, {
      step: (step) => this.#addStep(step),
      ruleChanged: (rule) => this.#follow(rule),
      periodEnded: (idle) => {
        this.#earlierIdle = sumOf(this.#earlierIdle, idleTimesOf(idle));
      },
    });
    const [session] = scopes.sessions.values();
    const current = { feed, scopes, session, passes, processes: new Set<Process>(), problems: [] };
    this.#labels.begin(scopes.symbols);
    this.current = current;
  }

  write(chunk: SinkChunk): void {
    this.current?.feed.write(chunk);
    this.droppedRecords += chunk.droppedRecords;
    if (chunk.type === 'dispatch-events') this.dispatches += chunk.recordCount;
    if (chunk.droppedRecords > 0) this.#tell((to) => to.dropped?.(chunk.droppedRecords));
  }

  flushed(hostTimeNs: bigint): void {
    const { current } = this;
    if (!current) return;
    const { feed, session, passes } = current;
    const nowNs = Number(hostTimeNs - session.originNs);
    feed.settle(true);
    for (const process of passes.advance(nowNs)) feed.session.forget(process);
    this.#labels.review(nowNs);
    this.#tell((to) => to.flushed?.(current));
  }

  end(): void {
    try {
      this.current?.feed.settle(true);
      this.current?.passes.end();
      [this.#earlierBusy, this.#earlierIdle] = [this.busyTimes(), this.idleTimes()];
    } finally {
      this.abort();
    }
  }

  abort(): void {
    this.current = undefined;
  }

  busyTimes(): DeviceTime[] {
    const lanes = this.current?.passes.busy.since() ?? [];
    return sumOf(
      this.#earlierBusy,
      lanes.map(({ identity, source, busyNs }) => ({
        device: identity.device,
        source,
        ns: busyNs,
      })),
    );
  }

  /** After warm-up, by cause. A gap counts once a kernel has ended it. */
  idleTimes(): DeviceTime[] {
    return sumOf(this.#earlierIdle, idleTimesOf(this.current?.passes.idle() ?? []));
  }

  #tell(call: (listener: MonitorListener) => void): void {
    this.listeners.forEach(call);
  }

  #add(decoded: DecodedChunk, { passes, scopes, processes, problems }: MonitoredSession): void {
    const { chunk, process, kernels } = decoded;
    passes.add(decoded);
    if (kernels) this.#tellKernels(kernels, scopes);
    if (chunk.type === 'threads' || kernels) processes.add(process);
    if (chunk.type !== 'problems') return;
    problems.push(...decodeRecords(chunk.type, chunk.payload).slice(-PROBLEMS_KEPT));
    problems.splice(0, problems.length - PROBLEMS_KEPT);
  }

  #tellKernels({ count, kernel, queue, timing, durationNs }: Spans, { queues }: Scopes): void {
    const listeners = this.listeners.filter((listener) => 'kernel' in listener);
    for (let i = 0; listeners.length > 0 && i < count; i++) {
      if (timing[i] > +Timing.DurationOnly) continue;
      const label = this.#labels.of(kernel[i], durationNs[i]);
      const { number } = queues[queue[i]].device;
      for (const listener of listeners) listener.kernel?.(label, durationNs[i], number);
    }
  }

  #addStep(step: StepRun): void {
    this.stepCount++;
    if (!step.warmUp && !step.stub) this.#tell((to) => to.step?.(step));
  }

  #follow(rule: StepRule): void {
    const same = rule.basis === this.rule?.basis && rule.name === this.rule.name;
    this.rule = rule;
    if (!same) this.#tell((to) => to.stepsChanged?.());
  }
}
