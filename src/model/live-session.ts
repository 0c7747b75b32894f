// A session that is still being written, in the terms of a capture that is being read.
import type { Chunk } from './chunk.js';
import { learn, OUTLINED, SessionFacts, type Outline } from './outline.js';
import { Scopes, type Process } from './scopes.js';
import { Selector } from './selection.js';
import { SpanDecoder } from './span-decoder.js';

/** The parts of a chunk that a session knows as it writes one. */
export type LiveChunk = Pick<
  Chunk,
  'type' | 'sequence' | 'processId' | 'droppedRecords' | 'payload'
>;

/** Follows one session at a time. Kernels and devices keep their identity from one to the next. */
export class LiveSession {
  readonly scopes: Scopes;
  readonly decoder: SpanDecoder;
  private readonly outline: Outline = { sessions: new Map(), files: undefined, origins: new Map() };
  private sessionKey = 0n;
  private clocksChanged = false;

  /** See `SpanDecoder` for `inArena`. */
  constructor(inArena = false) {
    this.scopes = new Scopes(this.outline);
    this.decoder = new SpanDecoder(this.scopes, new Selector({}, this.scopes.symbols), inArena);
  }

  /** Takes the next chunk, and returns it as a reader would have it. */
  note(live: LiveChunk): { chunk: Chunk; process: Process } {
    const { sessionKey, outline } = this;
    const chunk: Chunk = {
      ...live,
      format: 'halprof',
      file: 'this recording',
      offset: 0,
      sessionId: 0n,
      sessionKey,
      truncated: live.droppedRecords > 0,
      ireeHeader: undefined,
    };
    const facts = outline.sessions.get(sessionKey) ?? new SessionFacts(chunk);
    outline.sessions.set(sessionKey, facts);
    if (OUTLINED.has(chunk.type)) learn(facts, chunk);
    if (chunk.type === 'session-begin') outline.origins.set(facts.hostKey, facts.startNs ?? 0n);
    this.clocksChanged ||= OUTLINED.has(chunk.type) && chunk.type !== 'processes';
    return { chunk, process: this.scopes.process(chunk) };
  }

  /** Call before decoding events. With `latest`, each clock keeps only that many samples. */
  refitClocks(latest?: number): void {
    const session = this.scopes.sessions.get(this.sessionKey);
    if (!session) return;
    for (const word of session.facts.samples.keys()) this.scopes.device(session, word);
    if (this.clocksChanged) {
      if (latest) for (const samples of session.facts.samples.values()) samples.keepLatest(latest);
      this.scopes.refitClocks(session);
    }
    this.clocksChanged = false;
    // No event can end long after now, just as in a file none can end long after its session.
    const nowNs = Number(process.hrtime.bigint() - session.originNs);
    for (const device of session.devices.values()) {
      const { lastSampleNs } = device.clock;
      if (!Number.isNaN(lastSampleNs)) device.latestNs = Math.max(nowNs, lastSampleNs);
    }
    this.decoder.forgetShortcuts();
  }

  assumeEnded(): void {
    const facts = this.outline.sessions.get(this.sessionKey);
    if (facts)
      facts.end ??= { statusCode: 0, hostTimeNs: process.hrtime.bigint(), submittedDispatches: 0n };
  }

  forget(process: Process): void {
    this.scopes.forget(process);
    this.decoder.forgetShortcuts();
  }

  /** Later chunks are those of another session. */
  end(): void {
    for (const process of this.scopes.sessions.get(this.sessionKey)?.processes.values() ?? [])
      this.forget(process);
    this.scopes.forgetSession(this.sessionKey);
    this.outline.sessions.delete(this.sessionKey++);
  }
}
