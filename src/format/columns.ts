// The records of one chunk at a time, as columns of 32-bit words in an arena.
import { Arena, copyBytes } from '../base/arena.js';
import { fill } from '../base/wasm.generated.js';
import type { Payload } from './record-codec.js';
import { MAX_COLUMNS, type StoredColumns, type StoredRows } from './stored-records.js';
import { ColumnDecoder } from './wasm.generated.js';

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

  private decoder: ColumnDecoder | undefined;
  count = 0;
  private payload: Payload | undefined;
  private wordOf: StoredRows['wordOf'];
  /** How many columns may be asked for, and whether the decoder has the records yet. */
  private width = 0;
  private started = false;
  private arrays: (Int32Array | undefined)[] = [];
  private readonly filled = new Map<string, Int32Array>();
  private block: Uint8Array = new Uint8Array(0);

  /** The owner's arena is not asked for until a column is. */
  constructor(private readonly owner: { readonly arena: Arena }) {}

  get arena(): Arena {
    return this.owner.arena;
  }

  /** Writes `count` records of `stride` bytes, and then the heap. A longer stride adds zeros. */
  static unpack(stored: StoredColumns, { count, stride, bytes }: Payload): void {
    let columns = holders.get(stored);
    if (columns?.payload?.stored !== stored) {
      columns = Columns.shared ??= new Columns({ arena: codecArena() });
      columns.load({ count, stride, bytes, stored });
    }
    columns.giveRows(bytes, stride);
    bytes.set(stored.heap, count * stride);
  }

  /** The payload must last as long as its columns are used. */
  load(payload: Payload): void {
    const { count, stride, stored } = payload;
    if (stored && 'planes' in stored) holders.set(stored, this);
    this.wordOf = stored && 'rows' in stored ? stored.wordOf : undefined;
    this.payload = payload;
    this.count = count;
    this.width = Math.min(MAX_COLUMNS, stride / 4);
    this.started = false;
    this.arrays = [];
  }

  /** A column with one value. It lasts until this is next called with the same `name`. */
  filledWith(value: number, name: string): Int32Array {
    const { arena, count } = this;
    const array = arena.scratch(this.filled.get(name) ?? new Int32Array(0), count);
    this.filled.set(name, array);
    fill(arena, array, value | 0, 0, count);
    return array;
  }

  /** `word` counts from the start of a record. */
  column(word: number): Int32Array {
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
    for (let word = 0; word < words.length; word++) words[word] = this.column(word)[row];
    return words;
  }

  private make(word: number): Int32Array {
    const source = this.wordOf?.(word) ?? word;
    return typeof source === 'number'
      ? this.arena.arrayAt(Int32Array, this.start().column(source), this.count)
      : this.filledWith(source.value, String(word));
  }

  private start(): ColumnDecoder {
    const { payload, count, arena } = this;
    const decoder = (this.decoder ??= ColumnDecoder.make(arena));
    if (this.started || !payload) return decoder;
    this.started = true;
    const stored = payload.stored ?? { rows: payload.bytes, stride: payload.stride };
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
    const block = (this.block = this.arena.scratch(this.block, (BLOCK_ROWS + 4) * stride));
    for (let first = 0; first < this.count; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, this.count - first);
      decoder.columns.giveRows(block.byteOffset, stride, first, count);
      copyBytes(block.subarray(0, count * stride), rows.subarray(first * stride));
    }
  }
}
