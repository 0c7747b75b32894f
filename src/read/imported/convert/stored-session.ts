import { randomBytes } from 'node:crypto';
import type { ChunkType, Records } from '../../../format/generated/records.js';
import { encodeRecords, type Payload } from '../../../format/record-codec.js';
import type { Chunk, ReadOptions } from '../../../model/chunk.js';
import { ScratchBuffer } from '../../scratch-buffer.js';
import type { ScratchFile } from '../scratch-file.js';
import type { RecordBatch } from './record-batch.js';

interface StoredChunk extends Omit<Payload, 'bytes'> {
  type: ChunkType;
  processId: number;
  position: number;
  length: number;
}

/** The chunks of a converted trace, kept in a scratch file so that it is parsed only once. */
export class StoredSession {
  private readonly key = randomBytes(8).readBigUInt64LE();
  private readonly stored: StoredChunk[] = [];

  constructor(
    private readonly file: string,
    private readonly id: number,
    private readonly scratch: ScratchFile,
  ) {}

  /** Stores the records as a chunk, if there are any, and empties the array. */
  write<T extends ChunkType>(type: T, processId: number, records: Partial<Records[T]>[]): void {
    if (records.length === 0) return;
    const { bytes, ...shape } = encodeRecords(type, records.splice(0));
    this.store(type, processId, shape, [bytes]);
  }

  writeBatch(processId: number, batch: RecordBatch): void {
    batch.drain((shape, pieces) => this.store(batch.type, processId, shape, pieces));
  }

  /** Yields each chunk with the fraction of the session that has been read. */
  *read({ types }: ReadOptions): Generator<[Chunk, number], void> {
    const buffer = new ScratchBuffer();
    for (const [sequence, stored] of this.stored.entries()) {
      const { type, processId, count, stride } = stored;
      if (types && !types.has(type)) continue;
      const bytes = buffer.take(stored.length);
      this.scratch.read(bytes, stored.position);
      const chunk: Chunk = {
        type,
        file: this.file,
        offset: 0,
        format: 'halprof',
        sessionId: BigInt(this.id),
        sessionKey: this.key,
        sequence,
        processId,
        droppedRecords: 0,
        truncated: false,
        payload: { count, stride, bytes },
        ireeHeader: undefined,
      };
      yield [chunk, (sequence + 1) / this.stored.length];
    }
  }

  private store(
    type: ChunkType,
    processId: number,
    shape: Omit<Payload, 'bytes'>,
    pieces: NodeJS.ArrayBufferView[],
  ): void {
    const position = this.scratch.size;
    for (const piece of pieces) this.scratch.append(piece);
    this.stored.push({ type, processId, ...shape, position, length: this.scratch.size - position });
  }
}
