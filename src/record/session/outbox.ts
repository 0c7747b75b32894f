import {
  CHUNK_CRC_OFFSET,
  chunkCrc,
  encodeChunk,
  encodeChunkInPlace,
} from '../../format/chunk-encoder.js';
import type { Status } from '../../base/errors.js';
import { encodeFileHeader } from '../../format/file-header.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType, Records } from '../../format/generated/records.js';
import { viewOf } from '../../format/layout.js';
import { decodeRecords } from '../../format/record-codec.js';
import { encodeSessionEnd, payloadOf } from '../../format/session-chunks.js';
import { TRAITS } from '../../model/generated/traits.js';
import type { BeginInfo, ChunkOf, EndInfo, SinkChunk } from '../sinks/sink.js';
import { addon } from '../native/addon.js';
import { pendingChunk, type PendingChunk } from './pending-chunk.js';
import type { LiveLedger } from '../../model/live-ledger.js';

class OutgoingChunk<Type extends ChunkType> implements ChunkOf<Type> {
  readonly type: Type;
  readonly sessionId: number;
  readonly sequence: number;
  readonly processId: number;
  readonly recordCount: number;
  readonly droppedRecords: number;
  readonly metadata: boolean;
  readonly endsProcess: boolean;
  readonly bytes!: Uint8Array;
  readonly unchecked?: Uint8Array;

  constructor(
    pending: PendingChunk & { type: Type },
    sessionId: number,
    sessionKey: bigint,
    sequence: number,
  ) {
    this.type = pending.type;
    this.sessionId = sessionId;
    this.sequence = sequence;
    this.processId = pending.processId;
    this.recordCount = pending.payload.count;
    this.droppedRecords = pending.dropped;
    this.metadata = CHUNK_TYPES[pending.type].metadata;
    this.endsProcess = pending.endsProcess ?? false;
    const fields = { ...this, sessionKey };
    if (pending.recycle) {
      // Only halprof's own sinks get such a chunk, and they seldom need its checksum.
      const unchecked = (this.unchecked = encodeChunkInPlace(fields, pending.payload, () => 0));
      let checked = false;
      const get = (): Uint8Array => {
        if (!checked)
          viewOf(unchecked).setUint32(CHUNK_CRC_OFFSET, chunkCrc(unchecked, addon().crc32), true);
        checked = true;
        return unchecked;
      };
      Object.defineProperty(this, 'bytes', { get, enumerable: true });
    } else {
      this.bytes = pending.inPlace
        ? encodeChunkInPlace(fields, pending.payload, addon().crc32)
        : encodeChunk(fields, pending.payload);
    }
  }

  records(): Records[Type][] {
    return decodeRecords(this.type, payloadOf(this.bytes));
  }
}

/**
 * Numbers and encodes a session's chunks as they are needed. A chunk stays at the head until the
 * sink has taken it, so a failed write loses nothing and its retry is the same chunk.
 */
export class Outbox {
  readonly #key = addon().randomBytes(8).readBigUInt64LE();
  readonly #queue: Iterator<PendingChunk>[] = [];
  /** Encoded chunks: the head, which the sink gets next, and perhaps the one after it. */
  readonly #ready: { pending: PendingChunk; chunk: SinkChunk }[] = [];
  #sequence = 0;

  constructor(
    private readonly sessionId: number,
    private readonly ledger: LiveLedger,
  ) {}

  /** `chunks` are the session's begin and whatever else belongs in its header. */
  begin(chunks: Iterable<PendingChunk>): BeginInfo {
    const header = Buffer.concat([encodeFileHeader(), ...this.#encodeAll(chunks)]);
    return { sessionId: this.sessionId, header };
  }

  /** Queues chunks. The iterator is advanced only as they are written, so they stay in the backlog. */
  add(chunks: Iterable<PendingChunk>): void {
    this.#queue.push(chunks[Symbol.iterator]());
  }

  peek(): SinkChunk | undefined {
    if (this.#ready.length === 0) this.#prepare();
    return this.#ready.at(0)?.chunk;
  }

  /** Makes the next chunk, if there is one, while the sink writes the head (test/bench/drain.js). */
  prepareNext(): SinkChunk | undefined {
    if (this.#ready.length === 1) this.#prepare();
    return this.#ready.at(1)?.chunk;
  }

  /**
   * Call when the sink has taken the head: enters it in the ledger, and moves on. `atExit`, a write
   * that was under way may still be reading its bytes.
   */
  advance(atExit = false): void {
    const head = this.#ready.shift();
    if (!head) return;
    this.#enter(head.pending);
    if (!atExit) head.pending.recycle?.();
  }

  /** Gives up on what is still unwritten, and returns the small chunks that account for it. */
  abandon(): Uint8Array[] {
    const lost = new Map<string, PendingChunk>();
    const accounts: PendingChunk[] = [];
    const countLost = (pending: PendingChunk): PendingChunk =>
      pendingChunk(
        pending.type,
        pending.processId,
        [],
        pending.dropped +
          (CHUNK_TYPES[pending.type].metadata || TRAITS[pending.type].incidental
            ? 0
            : pending.payload.count),
      );
    // The head keeps its number, so if the sink stored it after all, readers take that and not this.
    const [head, next] = this.#ready.splice(0).map(({ pending }) => pending);
    if (next) this.#queue.unshift([next].values());
    if (head) accounts.push(TRAITS[head.type].accounts ? head : countLost(head));
    for (let pending = this.#nextPending(); pending; pending = this.#nextPending()) {
      const key = `${pending.type} ${pending.processId}`;
      if (TRAITS[pending.type].accounts) accounts.push(pending);
      else
        lost.set(
          key,
          countLost({ ...pending, dropped: pending.dropped + (lost.get(key)?.dropped ?? 0) }),
        );
    }
    return this.#encodeAll([
      ...accounts,
      ...[...lost.values()].filter((pending) => pending.dropped > 0),
    ]);
  }

  /** `before` is what `abandon` returned, and `problems` are those that have been found since. */
  end(before: Uint8Array[], problems: Iterable<PendingChunk>, status: Status): EndInfo {
    const { sessionId } = this;
    const last = this.#encodeAll(problems);
    const fields = { sessionId, sessionKey: this.#key, sequence: this.#sequence };
    const end = encodeSessionEnd(fields, status, this.ledger.accounts().dispatches.submitted);
    return { sessionId, status, bytes: Buffer.concat([...before, ...last, end]) };
  }

  #enter({ type, processId, payload, dropped, endsProcess = false }: PendingChunk): void {
    const chunk = { type, processId, payload, droppedRecords: dropped, sequence: this.#sequence++ };
    this.ledger.add(chunk, endsProcess);
  }

  #nextPending(): PendingChunk | undefined {
    for (; this.#queue.length > 0; this.#queue.shift()) {
      const next = this.#queue[0].next();
      if (!next.done) return next.value;
    }
    return undefined;
  }

  #prepare(): void {
    const pending = this.#nextPending();
    if (!pending) return;
    this.#ready.push({
      pending,
      chunk: this.#encode(pending, this.#sequence + this.#ready.length),
    });
  }

  #encode(pending: PendingChunk, sequence: number): SinkChunk {
    return new OutgoingChunk(pending, this.sessionId, this.#key, sequence) as SinkChunk;
  }

  #encodeAll(chunks: Iterable<PendingChunk>): Uint8Array[] {
    return Array.from(chunks, (pending) => {
      const { bytes } = this.#encode(pending, this.#sequence);
      this.#enter(pending);
      return bytes;
    });
  }
}
