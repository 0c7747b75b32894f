import { setImmediate } from 'node:timers/promises';
import { HalprofError, wrapError } from '../../base/errors.js';
import { uptimeMs } from '../../base/uptime.js';
import type { BeginInfo, EndInfo, Sink, SinkChunk } from '../sinks/sink.js';

/** A timer that is this late was held up by the program, and the sink may have been too. */
const LATE_MS = 100;
const GRACE_MS = 1000;

/** Sinks that are still in a call that timed out, perhaps in an earlier session. */
const stalled = new WeakSet<Sink>();

/** Calls a user's sink with a time limit, and turns whatever it throws into a `HalprofError`. */
export class GuardedSink {
  /** Why the sink gets no more calls: one has timed out, and a later one could overlap it. */
  #timeout: string | undefined;
  /** Restarts the running call's timeout with a shorter one. */
  #cutShort: ((ms: number) => void) | undefined;

  constructor(
    private readonly sink: Sink,
    private timeoutMs: number,
  ) {}

  get timedOut(): boolean {
    return this.#timeout !== undefined;
  }

  shortenTimeout(ms: number): void {
    if (this.timeoutMs > 0 && this.timeoutMs <= ms) return;
    this.timeoutMs = ms;
    this.#cutShort?.(ms);
  }

  async begin(info: BeginInfo): Promise<void> {
    // A call that has just been aborted needs a moment to return.
    if (stalled.has(this.sink)) await setImmediate();
    if (stalled.has(this.sink)) {
      const message = 'beginProfiling: the sink is still in a call that exceeded sinkTimeoutMs';
      throw new HalprofError('FAILED_PRECONDITION', message);
    }
    return this.#call("the sink's begin", () => this.sink.begin(info));
  }

  write(chunk: SinkChunk): Promise<void> {
    return this.#call(`the sink's write of ${chunk.type}`, () => this.sink.write(chunk));
  }

  end(info: EndInfo): Promise<void> {
    return this.#call("the sink's end", () => this.sink.end(info));
  }

  async #call(what: string, call: () => unknown): Promise<void> {
    if (this.#timeout) throw new HalprofError('DEADLINE_EXCEEDED', this.#timeout);
    let timer: NodeJS.Timeout | undefined;
    await new Promise((resolve, reject) => {
      const wait = (ms: number, mayExtend: boolean): void => {
        const due = uptimeMs() + ms;
        clearTimeout(timer);
        timer = setTimeout(() => {
          if (mayExtend && uptimeMs() > due + LATE_MS) return wait(Math.min(ms, GRACE_MS), false);
          this.#timeout = `${what} took longer than sinkTimeoutMs, ${this.timeoutMs} ms`;
          stalled.add(this.sink);
          reject(this.#abort(new HalprofError('DEADLINE_EXCEEDED', this.#timeout)));
        }, ms).unref();
      };
      this.#cutShort = (ms) => wait(ms, true);
      if (this.timeoutMs > 0) wait(this.timeoutMs, true);
      new Promise((called) => called(call()))
        .finally(() => this.timedOut && stalled.delete(this.sink))
        .then(resolve, (error) => reject(wrapError(what, error)));
    }).finally(() => {
      clearTimeout(timer);
      this.#cutShort = undefined;
    });
  }

  #abort(reason: HalprofError): HalprofError {
    try {
      this.sink.abort?.(reason);
    } catch (error) {
      reason.suppressed.push(wrapError("the sink's abort", error));
    }
    return reason;
  }
}
