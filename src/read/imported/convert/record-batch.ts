import { CHUNK_TYPES } from '../../../format/generated/layouts.js';
import type { ChunkType } from '../../../format/generated/records.js';
import type { Payload } from '../../../format/record-codec.js';
import type { Base } from '../../../format/words.js';
import type { Texts } from '../texts.js';

const HIGH = 2 ** 32;

/** Records of one type, written word by word: a large trace has tens of millions. */
export class RecordBatch {
  /** Holds the record that `add` made. */
  words = new Uint32Array(0);
  count = 0;
  private heap = new Uint8Array(0);
  private heapLength = 0;
  private readonly step: number;

  /** `origin` is the clock's reading that the trace's times count from. */
  constructor(
    readonly type: ChunkType,
    private readonly origin: Base,
  ) {
    this.step = CHUNK_TYPES[type].layout.size / 4;
  }

  get heapBytes(): number {
    return this.heapLength;
  }

  /** Makes a record of zeros, and returns where it starts in `words`. */
  add(): number {
    const at = this.count++ * this.step;
    if (at === this.words.length) {
      const old = this.words;
      (this.words = new Uint32Array(2 * at + this.step)).set(old);
    }
    return at;
  }

  setLong(at: number, value: number): void {
    this.words[at] = value;
    this.words[at + 1] = Math.floor(value / HIGH);
  }

  setTime(at: number, ns: number): void {
    this.setLong(at, ns + this.origin.low);
    this.words[at + 1] += this.origin.high;
  }

  setText(at: number, texts: Texts, id: number): void {
    const end = this.heapLength + texts.byteLength(id);
    if (end > this.heap.length) {
      const old = this.heap;
      (this.heap = new Uint8Array(2 * end)).set(old);
    }
    texts.copy(id, this.heap, this.heapLength);
    this.words[at] = this.heapLength;
    this.words[at + 1] = end - this.heapLength;
    this.heapLength = end;
  }

  /** Empties the batch. The payload's bytes come in pieces, which last only while `write` runs. */
  drain(write: (shape: Omit<Payload, 'bytes'>, pieces: NodeJS.ArrayBufferView[]) => void): void {
    if (this.count === 0) return;
    const records = this.words.subarray(0, this.count * this.step);
    const heap = this.heap.subarray(0, this.heapLength);
    write({ count: this.count, stride: 4 * this.step }, [records, heap]);
    records.fill(0);
    this.count = this.heapLength = 0;
  }
}
