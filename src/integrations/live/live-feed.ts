// Turns the chunks that a session gives its sink into what a timeline gives the passes.
import type { ChunkType } from '../../format/generated/records.js';
import { chunksIn, payloadOf } from '../../format/session-chunks.js';
import type { Chunk } from '../../model/chunk.js';
import { LiveSession } from '../../model/live-session.js';
import type { Process } from '../../model/scopes.js';
import { Timing } from '../../model/spans.js';
import type { DecodedChunk } from '../../model/timeline.js';
import type { BeginInfo, SinkChunk } from '../../record/sinks/sink.js';

/** Enough for an exact rate, and few enough to fit a clock to at every flush. */
const CLOCK_SAMPLES = 32;
/** Of events that wait for the samples after them, or for their device's rate. */
const MAX_WAITING_BYTES = 16 << 20;
/** Such chunks wait for clock samples. No others are kept. */
export const IN_TICKS = new Set<ChunkType>(['dispatch-events', 'queue-device-events']);

export interface FeedReader {
  /** The chunks that it wants. With none given, it gets them all. */
  readonly types?: readonly ChunkType[];
  /** Its passes run in WebAssembly. */
  readonly usesArena?: boolean;
  add(decoded: DecodedChunk): void;
  /** No more will come from this process. The reader has `session` forget it, now or later. */
  leave(process: Process): void;
}

/** A chunk of events, or without one the end of its process. */
interface Waiting {
  chunk?: Chunk;
  process: Process;
}

export class LiveFeed {
  readonly session: LiveSession;
  #waiting: Waiting[] = [];
  #waitingBytes = 0;

  constructor(private readonly reader: FeedReader) {
    this.session = new LiveSession(reader.usesArena);
  }

  begin({ header }: BeginInfo): void {
    for (const chunk of chunksIn(header)) this.session.note(chunk);
  }

  write({ type, sequence, processId, droppedRecords, bytes, endsProcess }: SinkChunk): void {
    const { session, reader } = this;
    const payload = payloadOf(bytes);
    const { chunk, process } = session.note({ type, sequence, processId, droppedRecords, payload });
    // No live pass tells builds apart, and their table would grow with each process.
    if (type !== 'executables') session.scopes.define(chunk, process);
    if (reader.types?.includes(type) ?? true) {
      if (IN_TICKS.has(type)) {
        this.#waiting.push({ chunk, process });
        this.#waitingBytes += payload.bytes.length;
      } else reader.add(session.decoder.decode(chunk, process));
    }
    if (endsProcess) this.#waiting.push({ process });
    if (type === 'clock-correlations' || endsProcess) this.settle(false);
    if (this.#waitingBytes > MAX_WAITING_BYTES) this.settle(true);
  }

  /** Hands on what waits, in order. Unless `forced`, it stops at a device whose rate is not known yet. */
  settle(forced: boolean): void {
    const { session, reader } = this;
    if (this.#waiting.length === 0 && forced) return;
    session.refitClocks(CLOCK_SAMPLES);
    for (; this.#waiting.length > 0; this.#waiting.shift()) {
      const [{ chunk, process }] = this.#waiting;
      const decoded = chunk && session.decoder.decode(chunk, process);
      const timings = decoded?.spans?.timing.subarray(0, decoded.spans.count);
      if (!forced && timings?.includes(Timing.NoRate)) return;
      if (decoded) reader.add(decoded);
      else reader.leave(process);
      this.#waitingBytes -= chunk?.payload.bytes.length ?? 0;
    }
  }

  /** What waits, by the clock samples so far. It goes on waiting. */
  *peek(): Generator<DecodedChunk> {
    this.session.refitClocks(CLOCK_SAMPLES);
    for (const { chunk, process } of this.#waiting)
      if (chunk) yield this.session.decoder.decode(chunk, process);
  }
}
