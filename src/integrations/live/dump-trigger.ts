// `--dump-above`: decides when a slow or stuck step is worth a dump of the flight recorder.
import { clipped } from '../../analysis/findings/finding.js';
import type { StepRun } from '../../analysis/steps/step-run.js';
import { kernelLabel } from '../../base/kernel-label.js';
import { duration, integer } from '../../base/units.js';
import type { Process } from '../../model/scopes.js';
import type { MonitoredSession, MonitorListener } from './monitor.js';

const MIN_PAUSE_NS = 10e9;
const MAX_PAUSE_NS = 600e9;
/** A step that has been open for less will most likely end soon, and be dumped then. */
const MIN_OPEN_NS = 1e9;
/** Outside a step, and in warm-up, a kernel must be stuck for this long too. */
const HANG_NS = 3e9;

/** Spaces dumps out. The pause doubles while each is followed by another as soon as it is allowed. */
class RateLimit {
  #pauseNs = 0;
  #dueNs = -Infinity;

  /** Whether there may be a dump now. If so, it is counted. */
  take(nowNs: number): boolean {
    if (nowNs < this.#dueNs) return false;
    const calm = nowNs - this.#dueNs >= this.#pauseNs;
    this.#pauseNs = calm ? MIN_PAUSE_NS : Math.min(MAX_PAUSE_NS, 2 * this.#pauseNs);
    this.#dueNs = nowNs + this.#pauseNs;
    return true;
  }
}

export interface Dumps {
  /** Whether the flight recorder still has all events from this time of the host clock on. */
  reachesBackTo(hostTimeNs: bigint): boolean;
  /** Writes it in the background. */
  write(reason: string): void;
}

const hostTimeOf = ({ process, startNs }: StepRun): bigint =>
  process.session.originNs + BigInt(Math.floor(startNs));
const ofProcess = ({ pid }: Process): string => (pid === null ? '' : ` of pid ${pid}`);

/**
 * Steps that have ended and steps that are still open have a rate limit each, so neither kind
 * suppresses the other. A slow step that comes during a pause waits for the next dump.
 */
export class DumpTrigger implements MonitorListener {
  readonly #endedLimit = new RateLimit();
  readonly #openLimit = new RateLimit();
  /** The slow steps since the last dump for one: how many, and the one to tell of. */
  #waiting: { step: StepRun; count: number } | undefined;
  /** A step that was dumped while it was open has ended, which no pause holds back. */
  #urgent = false;
  readonly #dumpedOpen = new WeakSet<StepRun>();
  /** On the host clock: when the latest dump for an open step or a stuck kernel was made. */
  #stuckDumpNs = -Infinity;

  constructor(
    private readonly aboveNs: number,
    private readonly dumps: Dumps,
  ) {}

  step(step: StepRun): void {
    if (step.wallNs <= this.aboveNs) return;
    const earlier = this.#waiting?.step;
    const wasOpen = this.#dumpedOpen.has(step);
    const replaces = !earlier || wasOpen || step.wallNs > earlier.wallNs || !this.#holds(earlier);
    this.#waiting = { step: replaces ? step : earlier, count: (this.#waiting?.count ?? 0) + 1 };
    this.#urgent ||= wasOpen;
  }

  flushed(current: MonitoredSession): void {
    const nowNs = Number(current.session.originNs) + current.passes.nowNs;
    if (this.#waiting && (this.#urgent || this.#endedLimit.take(nowNs)))
      this.dumps.write(this.takeReason() as string);
    this.#dumpIfStuck(current, nowNs);
  }

  /** Says why a dump is due, if slow steps are waiting for one, and forgets those. */
  takeReason(): string | undefined {
    if (!this.#waiting) return undefined;
    const { step, count } = this.#waiting;
    [this.#waiting, this.#urgent] = [undefined, false];
    const which = `step ${step.index}${ofProcess(step.process)} (${clipped(step.name)})`;
    const more = count > 1 ? `, one of ${integer(count)} slow steps` : '';
    return `${which} took ${duration(step.wallNs)}${more}${this.#caveat(step)}`;
  }

  #dumpIfStuck({ passes, session, scopes }: MonitoredSession, nowNs: number): void {
    const overdue = [...passes.openSteps()].filter(
      ({ ageNs }) => ageNs > Math.max(this.aboveNs, MIN_OPEN_NS),
    );
    const open = overdue.find(({ step }) => !this.#dumpedOpen.has(step));
    const head = passes.running.all().find(({ sinceNs, submitNs }) => {
      const told = Number(session.originNs) + submitNs < this.#stuckDumpNs;
      return !told && passes.nowNs - sinceNs > Math.max(this.aboveNs, HANG_NS);
    });
    if (!(open ?? head) || !this.#openLimit.take(nowNs)) return;
    this.#stuckDumpNs = nowNs;
    for (const { step } of overdue) this.#dumpedOpen.add(step);
    if (open) {
      const { step, ageNs } = open;
      const which = `a step${ofProcess(step.process)} (${clipped(step.name)})`;
      this.dumps.write(`${which} has been open for ${duration(ageNs)}${this.#caveat(step)}`);
    } else if (head) {
      const which = `${kernelLabel(scopes.symbols.name(head.symbol))}${ofProcess(head.process)}`;
      this.dumps.write(`${which} has not finished after ${duration(passes.nowNs - head.sinceNs)}`);
    }
  }

  #holds(step: StepRun): boolean {
    return this.dumps.reachesBackTo(hostTimeOf(step));
  }

  #caveat(step: StepRun): string {
    return this.#holds(step) ? '' : '; its start has been overwritten, so raise --flight-recorder';
  }
}
