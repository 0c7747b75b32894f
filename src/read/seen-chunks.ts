import { createHash } from 'node:crypto';
import { joinRecords, type RecordRef } from '../format/record-copy.js';
import type { CaptureItem, Chunk } from '../model/chunk.js';

/** A word of this many bits is a small integer to V8. */
const WORD_BITS = 30;

/** A record that is longer than this, with its text, is known by its hash. */
const SHORT_RECORD_BYTES = 256;

function fingerprint({ type }: Chunk, record: RecordRef): string {
  const { bytes } = joinRecords(type, [record]);
  if (bytes.length <= SHORT_RECORD_BYTES) return Buffer.from(bytes).toString('latin1');
  return createHash('sha256').update(bytes).digest('base64');
}

class SessionChunks {
  /** The sequence numbers met so far, at about one bit each. */
  private readonly words = new Map<number, number>();
  /** The records met so far of chunks that have been met only as restated. */
  readonly restated = new Map<number, Set<string>>();

  has(sequence: number): boolean {
    return Boolean(
      (this.words.get(Math.floor(sequence / WORD_BITS)) ?? 0) & (1 << (sequence % WORD_BITS)),
    );
  }

  add(sequence: number): void {
    const index = Math.floor(sequence / WORD_BITS);
    this.words.set(index, (this.words.get(index) ?? 0) | (1 << (sequence % WORD_BITS)));
  }
}

/** Leaves out the records in `known`, and adds the rest to it. */
function without(chunk: Chunk, known: Set<string>): Chunk {
  const { payload } = chunk;
  const records = Array.from({ length: payload.count }, (_, row) => ({ payload, row }));
  const prints = records.map((record) => fingerprint(chunk, record));
  const fresh = records.filter((_, row) => !known.has(prints[row]));
  for (const print of prints) known.add(print);
  if (fresh.length === records.length) return chunk;
  const none = { count: 0, stride: payload.stride, bytes: new Uint8Array() };
  return { ...chunk, payload: fresh.length > 0 ? joinRecords(chunk.type, fresh) : none };
}

/** Takes out what a reading has met before: retried chunks, and what rotated files restate. */
export class SeenChunks {
  private readonly sessions = new Map<bigint, SessionChunks>();

  /** What is new of an item, if anything. */
  news(item: CaptureItem): CaptureItem | undefined {
    if (item.type === 'damage' || item.type === 'session-part') return item;
    let session = this.sessions.get(item.sessionKey);
    if (!session) this.sessions.set(item.sessionKey, (session = new SessionChunks()));
    const { restates, sequence } = item;
    if (session.has(restates || sequence)) return undefined;
    if (!restates) {
      session.add(sequence);
      const known = session.restated.get(sequence);
      session.restated.delete(sequence);
      return known && item.type !== 'unknown' ? without(item, known) : item;
    }
    if (item.type === 'unknown') return item;
    const known = session.restated.get(restates) ?? new Set();
    session.restated.set(restates, known);
    const rest = without(item, known);
    return rest.payload.count > 0 ? rest : undefined;
  }
}
