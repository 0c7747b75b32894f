import { randomBytes } from 'node:crypto';
import { encodeChunk, encodeChunkInPlace } from '../format/chunk-encoder.js';
import type { Status } from '../format/errors.js';
import { encodeFileHeader } from '../format/file-header.js';
import { CHUNK_TYPES } from '../format/generated/layouts.js';
import type { ChunkType, Records } from '../format/generated/records.js';
import { decodeRecords } from '../format/record-codec.js';
import { encodeSessionEnd, payloadOf } from '../format/session-chunks.js';
import type { BeginInfo, ChunkOf, EndInfo, SinkChunk } from '../format/sink.js';
import { addon } from '../native/addon.js';
import { draftOf, type Draft } from './draft.js';
import type { Ledger } from './ledger.js';

/** Small chunks that hold the accounts. A session that fails at its end still tries to pass them on. */
const ACCOUNTS: ChunkType[] = ['problems', 'dispatch-counts', 'unfinished-dispatches'];

class OutgoingChunk<Type extends ChunkType> implements ChunkOf<Type> {
  readonly type: Type;
  readonly sessionId: number;
  readonly sequence: number;
  readonly processId: number;
  readonly recordCount: number;
  readonly droppedRecords: number;
  readonly metadata: boolean;
  readonly endsProcess: boolean;
  readonly bytes: Uint8Array;

  constructor(
    draft: Draft & { type: Type },
    sessionId: number,
    sessionKey: bigint,
    sequence: number,
  ) {
    this.type = draft.type;
    this.sessionId = sessionId;
    this.sequence = sequence;
    this.processId = draft.processId;
    this.recordCount = draft.payload.count;
    this.droppedRecords = draft.dropped;
    this.metadata = CHUNK_TYPES[draft.type].metadata;
    this.endsProcess = draft.endsProcess ?? false;
    const fields = { ...this, sessionKey };
    this.bytes = draft.inPlace
      ? encodeChunkInPlace(fields, draft.payload, addon().crc32)
      : encodeChunk(fields, draft.payload);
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
  readonly #key = randomBytes(8).readBigUInt64LE();
  readonly #queue: Iterator<Draft>[] = [];
  /** The head, and perhaps the one after it. */
  readonly #ready: { draft: Draft; chunk: SinkChunk }[] = [];
  #sequence = 0;

  constructor(
    private readonly sessionId: number,
    private readonly ledger: Ledger,
  ) {}

  /** `drafts` are the session's begin and whatever else belongs in its header. */
  begin(drafts: Iterable<Draft>): BeginInfo {
    const header = Buffer.concat([encodeFileHeader(), ...this.#encodeAll(drafts)]);
    return { sessionId: this.sessionId, header };
  }

  /** They are asked for only as they are written. */
  add(drafts: Iterable<Draft>): void {
    this.#queue.push(drafts[Symbol.iterator]());
  }

  peek(): SinkChunk | undefined {
    if (this.#ready.length === 0) this.#prepare();
    return this.#ready.at(0)?.chunk;
  }

  /** Copies and checksums the next chunk while the sink writes the head (test/bench/drain.js). */
  prepareNext(): void {
    if (this.#ready.length === 1) this.#prepare();
  }

  /** The sink has taken the head. */
  advance(): void {
    const head = this.#ready.shift();
    if (!head) return;
    this.ledger.enter(head.draft);
    this.#sequence++;
  }

  /** Gives up on what is still unwritten, and returns the small chunks that account for it. */
  abandon(): Uint8Array[] {
    const lost = new Map<string, Draft>();
    const accounts: Draft[] = [];
    const countLost = (draft: Draft): Draft =>
      draftOf(
        draft.type,
        draft.processId,
        [],
        draft.dropped +
          (CHUNK_TYPES[draft.type].metadata || draft.type === 'threads' ? 0 : draft.payload.count),
      );
    // The head keeps its number, so if the sink stored it after all, readers take that and not this.
    const [head, next] = this.#ready.splice(0).map(({ draft }) => draft);
    if (next) this.#queue.unshift([next].values());
    if (head) accounts.push(ACCOUNTS.includes(head.type) ? head : countLost(head));
    for (let draft = this.#nextDraft(); draft; draft = this.#nextDraft()) {
      const key = `${draft.type} ${draft.processId}`;
      if (ACCOUNTS.includes(draft.type)) accounts.push(draft);
      else
        lost.set(
          key,
          countLost({ ...draft, dropped: draft.dropped + (lost.get(key)?.dropped ?? 0) }),
        );
    }
    return this.#encodeAll([
      ...accounts,
      ...[...lost.values()].filter((draft) => draft.dropped > 0),
    ]);
  }

  /** `before` is what `abandon` returned. */
  end(before: Uint8Array[], failure: Status | undefined): EndInfo {
    const { sessionId, ledger } = this;
    const problems = this.#encodeAll(ledger.problemDrafts());
    const status = failure ?? ledger.status;
    const fields = { sessionId, sessionKey: this.#key, sequence: this.#sequence };
    const end = encodeSessionEnd(fields, status, ledger.dispatches.submitted);
    return { sessionId, status, bytes: Buffer.concat([...before, ...problems, end]) };
  }

  #nextDraft(): Draft | undefined {
    for (; this.#queue.length > 0; this.#queue.shift()) {
      const next = this.#queue[0].next();
      if (!next.done) return next.value;
    }
    return undefined;
  }

  #prepare(): void {
    const draft = this.#nextDraft();
    if (!draft) return;
    this.#ready.push({ draft, chunk: this.#encode(draft, this.#sequence + this.#ready.length) });
  }

  #encode(draft: Draft, sequence: number): SinkChunk {
    return new OutgoingChunk(draft, this.sessionId, this.#key, sequence) as SinkChunk;
  }

  #encodeAll(drafts: Iterable<Draft>): Uint8Array[] {
    return Array.from(drafts, (draft) => {
      const { bytes } = this.#encode(draft, this.#sequence);
      this.ledger.enter(draft);
      this.#sequence++;
      return bytes;
    });
  }
}
