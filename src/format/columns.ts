// The records of one chunk at a time, as columns of 32-bit words in an arena.
import { Arena, copyBytes } from '../base/arena.js';
import type { Payload } from './record-codec.js';
import {
  MAX_COLUMNS,
  type StoredColumns,
  type StoredRecords,
  type StoredRows,
} from './stored-records.js';
import { ColumnDecoder, fill } from './wasm.generated.js';

/** Rows pass through a block of this many, which stays in the cache. */
export const BLOCK_ROWS = 256;

/** The `Columns` that each payload was last given to, which may have decoded some of it. */
const holders = new WeakMap<StoredColumns, Columns>();

let sharedArena: Arena | undefined;
/** For work that is over before the next `await`. */
export const codecArena = (): Arena => (sharedArena ??= new Arena());

/** A column is decoded when it is first asked for, and lasts until the next `load`. */
export class Columns {
  private static shared: Columns | undefined;

  private readonly decoder: ColumnDecoder;
  count = 0;
  private stored: StoredRecords | undefined;
  private wordOf: StoredRows['wordOf'];
  /** How many columns may be asked for, and whether the decoder has the records yet. */
  private width = 0;
  private started = false;
  private arrays: (Int32Array | undefined)[] = [];
  /** By word, for values that another layout has outside its records. */
  private readonly filled: (Int32Array | undefined)[] = [];
  private block: Uint8Array = new Uint8Array(0);

  constructor(readonly arena: Arena) {
    this.decoder = ColumnDecoder.make(arena);
  }

  /** Writes `count` records of `stride` bytes, and then the heap. A longer stride adds zeros. */
  static unpack(stored: StoredColumns, { count, stride, bytes }: Payload): void {
    let columns = holders.get(stored);
    if (columns?.stored !== stored) {
      columns = Columns.shared ??= new Columns(codecArena());
      columns.load({ count, stride, bytes, stored });
    }
    columns.giveRows(bytes, stride);
    bytes.set(stored.heap, count * stride);
  }

  /** The payload must last as long as its columns are used. */
  load(payload: Payload): void {
    const { count, stride } = payload;
    const stored = payload.stored ?? { rows: payload.bytes, stride };
    if ('planes' in stored) holders.set(stored, this);
    this.wordOf = 'rows' in stored ? stored.wordOf : undefined;
    [this.count, this.stored, this.width] = [count, stored, Math.min(MAX_COLUMNS, stride / 4)];
    [this.started, this.arrays] = [false, []];
  }

  /** `word` counts from the start of a record. */
  of(word: number): Int32Array {
    return (this.arrays[word] ??= this.make(word));
  }

  /** The word of every record if they are all equal, without decoding where that can be done. */
  constant(word: number): number | undefined {
    const source = this.wordOf?.(word) ?? word;
    if (typeof source !== 'number') return source.value | 0;
    const decoder = this.start();
    return this.count > 0 && decoder.isConstant(source) ? decoder.first(source) : undefined;
  }

  /** Fills `words` with the first words of one record. */
  record(row: number, words: Uint32Array): Uint32Array {
    for (let word = 0; word < words.length; word++) words[word] = this.of(word)[row];
    return words;
  }

  private make(word: number): Int32Array {
    const { arena, count } = this;
    const source = this.wordOf?.(word) ?? word;
    if (typeof source === 'number')
      return arena.arrayAt(Int32Array, this.start().column(source), count);
    const array = (this.filled[word] = arena.atLeast(
      this.filled[word] ?? new Int32Array(0),
      count,
    ));
    fill(arena, array, source.value | 0, 0, count);
    return array.subarray(0, count);
  }

  private start(): ColumnDecoder {
    const { decoder, stored, count, arena } = this;
    if (this.started || !stored) return decoder;
    this.started = true;
    const [first, second] =
      'rows' in stored
        ? [stored.rows.subarray(0, count * stored.stride)]
        : [stored.planes, stored.streams];
    const length = first.length + (second?.length ?? 0);
    const address = decoder.reset(
      count,
      Math.min(this.width, stored.stride / 4),
      this.width,
      length,
    );
    const input = arena.arrayAt(Uint8Array, address, length);
    copyBytes(first, input);
    if (second) copyBytes(second, input.subarray(first.length));
    if ('rows' in stored) decoder.startRows(stored.stride);
    else decoder.startCodec(second ? first.length : 0);
    return decoder;
  }

  private giveRows(rows: Uint8Array, stride: number): void {
    const decoder = this.start();
    for (let word = 0; word < stride / 4; word++) decoder.column(word);
    const block = (this.block = this.arena.atLeast(this.block, (BLOCK_ROWS + 4) * stride));
    for (let first = 0; first < this.count; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, this.count - first);
      decoder.columns.giveRows(block.byteOffset, stride, first, count);
      copyBytes(block.subarray(0, count * stride), rows.subarray(first * stride));
    }
  }
}
