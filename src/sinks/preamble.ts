import { encodeChunk } from '../format/chunk-encoder.js';
import { encodeRecords } from '../format/record-codec.js';
import { fieldsAfter } from '../format/session-chunks.js';
import type { BeginInfo, SinkChunk } from '../format/sink.js';

/** Enough for a rate, and a start for the next file's own samples. */
const CLOCK_CHUNKS_KEPT = 2;

/** What a file that starts in the middle of a session must restate in order to read alone. */
export class Preamble {
  /** Says that a file holds part of the session on purpose. */
  readonly marker: Uint8Array;
  readonly #header: Uint8Array;
  readonly #metadata: SinkChunk[] = [];
  /** The newest few, by type and process. */
  readonly #latest = new Map<string, SinkChunk[]>();

  constructor({ header }: BeginInfo, reason: 'rotation' | 'flight-recorder') {
    this.#header = header;
    const fields = { ...fieldsAfter(header), type: 'session-part', sequence: 0 } as const;
    this.marker = encodeChunk(fields, encodeRecords('session-part', [{ reason }]));
  }

  /** Takes note of a chunk that the next file will not hold in its own place. */
  note(chunk: SinkChunk): void {
    if (chunk.metadata) {
      this.#metadata.push(chunk);
    } else if (chunk.type === 'clock-correlations' || chunk.type === 'unfinished-dispatches') {
      const key = `${chunk.type} ${chunk.processId}`;
      const kept = chunk.type === 'clock-correlations' ? CLOCK_CHUNKS_KEPT : 1;
      this.#latest.set(key, [...(this.#latest.get(key) ?? []), chunk].slice(-kept));
    }
  }

  bytes(): Buffer {
    const chunks = [...this.#metadata, ...[...this.#latest.values()].flat()];
    chunks.sort((a, b) => a.sequence - b.sequence);
    return Buffer.concat([this.#header, this.marker, ...chunks.map((chunk) => chunk.bytes)]);
  }
}
