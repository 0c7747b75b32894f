import type { Sink, SinkChunk } from './sink.js';

export interface MemorySink extends Sink {
  /** Every chunk so far, of every session. */
  readonly chunks: readonly SinkChunk[];
  /** A capture of all that has been written. */
  bytes(): Buffer;
}

export function memorySink(): MemorySink {
  const chunks: SinkChunk[] = [];
  const parts: Uint8Array[] = [];
  return {
    chunks,
    begin: ({ header }) => void parts.push(header),
    write(chunk) {
      chunks.push(chunk);
      parts.push(chunk.bytes);
    },
    end: ({ bytes }) => void parts.push(bytes),
    bytes: () => Buffer.concat(parts),
  };
}
