import type { Status } from '../../base/errors.js';
import { TIMING_FLAW } from '../../format/generated/layouts.js';
import {
  DispatchEventWord as Dispatch,
  QueueDeviceEventWord as Operation,
} from '../../format/generated/words.js';
import {
  lossProblems,
  type DispatchAccount,
  type Problem,
  type SessionResult,
} from '../../model/problems.js';
import { decodeRecords, type Payload } from '../../format/record-codec.js';
import { difference, isZero, wordsOf } from '../../format/words.js';
import { pendingChunk, type PendingChunk } from './pending-chunk.js';

/** Bounds a session that a broken producer connects to for ever. */
const MAX_PROBLEMS = 1000;

/** What native producers showed of themselves, from which `halprof record` explains an empty capture. */
export interface Observations {
  connected: boolean;
  hsaLoaded: boolean;
  queues: number;
  /** Events of any kind from processes that did not load HSA, and those only the C API can make. */
  apiRecords: number;
}

/** A session's accounts, kept from the very chunks that it writes, so that a reader reaches the same. */
export class Ledger {
  readonly observed: Observations = {
    connected: false,
    hsaLoaded: false,
    queues: 0,
    apiRecords: 0,
  };
  /** The devices whose ticks are in the capture. */
  readonly timedDevices = new Set<number>();
  hostExecutions = 0;

  readonly #problems = new Map<string, Problem>();
  #unwritten: Problem[] = [];
  readonly #unfinished = new Map<number, number>();
  readonly #dispatches = { recorded: 0, filtered: 0, skipped: 0, dropped: 0 };
  #droppedRecords = 0;
  #sharedSignals = 0;
  #invalidTimes = 0;
  #lostDeviceTimes = false;

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  /** A repeat is ignored. */
  report({ code, message }: Problem): void {
    const key = `${code} ${message}`;
    if (this.#problems.has(key) || this.#problems.size >= MAX_PROBLEMS) return;
    this.#problems.set(key, { code, message });
    this.#unwritten.push({ code, message });
  }

  /** The problems that no chunk holds yet. */
  *problemChunks(): Generator<PendingChunk> {
    const problems = this.#unwritten;
    this.#unwritten = [];
    if (problems.length > 0) yield pendingChunk('problems', 0, problems);
  }

  /** Enters a chunk that the sink has taken. */
  enter({ type, processId, payload, dropped }: PendingChunk): void {
    this.#droppedRecords += dropped;
    if (type === 'dispatch-events' || type === 'queue-device-events')
      this.#lostDeviceTimes ||= dropped > 0;
    if (type === 'dispatch-events') {
      this.#dispatches.recorded += payload.count;
      this.#dispatches.dropped += dropped;
      this.#checkTicks(payload);
    } else if (type === 'queue-device-events') {
      const { words, step, end } = wordsOf(payload);
      for (let at = 0; at < end; at += step) this.timedDevices.add(words[at + Operation.device]);
    } else if (type === 'host-execution-events') {
      this.hostExecutions += payload.count;
    } else if (type === 'unfinished-dispatches') {
      if (payload.count > 0) this.#unfinished.set(processId, payload.count);
      else this.#unfinished.delete(processId);
    } else if (type === 'dispatch-counts') {
      for (const { filtered, skipped, sampled, droppedSamples } of decodeRecords(type, payload)) {
        this.#dispatches.filtered += Number(filtered);
        this.#dispatches.skipped += Number(skipped);
        this.#dispatches.recorded += Number(sampled);
        this.#dispatches.dropped += Number(droppedSamples);
      }
    }
  }

  /** Only a reader, which maps ticks to host time, can find the other kinds of invalid time. */
  #checkTicks(payload: Payload): void {
    const { words, step, end } = wordsOf(payload);
    for (let at = 0, device = -1; at < end; at += step) {
      if (words[at + Dispatch.device] !== device)
        this.timedDevices.add((device = words[at + Dispatch.device]));
      const flaw = words[at + Dispatch.source] >>> 16;
      const start = at + Dispatch.startTick;
      if (flaw === TIMING_FLAW['shared-signal']) this.#sharedSignals++;
      else if (flaw || isZero(words, start) || difference(words, start, start + 2) < 0)
        this.#invalidTimes++;
    }
  }

  get dispatches(): DispatchAccount {
    const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);
    const parts = { ...this.#dispatches, unfinished: sum(this.#unfinished.values()) };
    return { submitted: sum(Object.values(parts)), ...parts };
  }

  get status(): Status {
    return this.#lostDeviceTimes ? 'RESOURCE_EXHAUSTED' : 'OK';
  }

  result(sessionId: number, failure?: { code: Status; message: string }): SessionResult {
    const { dispatches } = this;
    const droppedRecords = this.#droppedRecords;
    const losses = {
      droppedRecords,
      unfinishedDispatches: dispatches.unfinished,
      sharedSignalDispatches: this.#sharedSignals,
      invalidDispatches: this.#invalidTimes,
    };
    const failed = failure ? [{ code: 'SESSION_FAILED', message: failure.message }] : [];
    const problems = [...failed, ...this.problems, ...lossProblems(losses, this.problems)];
    const status = failure?.code ?? this.status;
    return {
      sessionId,
      status,
      complete: problems.length === 0,
      problems,
      dispatches,
      droppedRecords,
    };
  }
}
