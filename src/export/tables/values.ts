import { textKey } from '../../base/text-key.js';
import type { Base } from '../../format/words.js';

/** An integer is exact: a `number` where that is safe, and otherwise a `bigint`. Null is unknown. */
export type Cell = string | number | bigint | null;

export type ColumnType = 'int64' | 'uint64' | 'double' | 'text';

const HIGH = 2 ** 32;

/** The part of record-table.ts's `RowRecords` that `gather` reads. */
interface RecordWords {
  count: number;
  words: Uint32Array;
  at: Int32Array;
  varying: Int32Array;
}

const double = new Float64Array(1);
const doubleWords = new Int32Array(double.buffer);

/**
 * One column of a block of rows. Each value is kept as two 32-bit words, so that neither a table nor
 * a writer needs a bigint or a string for a row: an integer's or a double's bits, or in `low` a
 * text's place in `texts`. test/bench/export.js measures these paths.
 */
export class Values {
  length = 0;
  /** 1 for each row that has a value. The words of any other row are 0. */
  known = new Uint8Array(0);
  low = new Int32Array(0);
  high = new Int32Array(0);
  /** Each text of the block, once. */
  readonly texts: string[] = [];
  readonly isInteger: boolean;
  private readonly places = new Map<string, number>();
  /** So many rows at the start are known to be equal. */
  private equalRows = 0;
  /** For `pushKeyed`: the row at which each key first came, plus 1. */
  private keyRows: number[] = [];

  constructor(
    readonly name: string,
    readonly type: ColumnType,
  ) {
    this.isInteger = type === 'int64' || type === 'uint64';
  }

  clear(): void {
    this.length = this.equalRows = this.texts.length = 0;
    this.places.clear();
    this.keyRows = [];
  }

  push(cell: Cell): void {
    if (cell === null) this.pushWords(0, 0, 0);
    else if (typeof cell === 'string') this.pushWords(this.placeOf(cell), 0);
    else if (!this.isInteger) {
      double[0] = Number(cell);
      this.pushWords(doubleWords[0], doubleWords[1]);
    } else if (typeof cell === 'number') this.pushWords(cell, Math.floor(cell / HIGH));
    else this.pushWords(Number(BigInt.asIntN(32, cell)), Number(BigInt.asIntN(32, cell >> 32n)));
  }

  doubleAt(row: number): number {
    doubleWords[0] = this.low[row];
    doubleWords[1] = this.high[row];
    return double[0];
  }

  /** Adds a row for each of `count` small keys. `cell` is called once a block for each key. */
  pushKeyed(keys: ArrayLike<number>, count: number, cell: (key: number) => Cell): void {
    const { keyRows } = this;
    const first = this.extend(count);
    const { known, low, high } = this;
    for (let i = 0, row = first; i < count; i++, row++) {
      const earlier = keyRows[keys[i]];
      if (earlier) {
        known[row] = known[earlier - 1];
        low[row] = low[earlier - 1];
        high[row] = high[earlier - 1];
      } else {
        this.length = row;
        this.push(cell(keys[i]));
        keyRows[keys[i]] = row + 1;
      }
    }
    this.length = first + count;
  }

  /** Each word is taken modulo 2^32. */
  pushWords(low: number, high: number, known = 1): void {
    const row = this.length++;
    if (row >= this.known.length) this.grow();
    this.known[row] = known;
    this.low[row] = low;
    this.high[row] = high;
  }

  /**
   * Takes a field of one or two words from each of `count` records, which start at `at` in `words`.
   * With a `test`, a value is known only where the field of that size at that word is not 0.
   */
  gather(
    { count: all, words, at, varying }: RecordWords,
    word: number,
    size: 1 | 2,
    test?: number,
  ): void {
    const last = size - 1;
    const tested = test ?? word;
    const varies = varying[word] | varying[word + last] | varying[tested] | varying[tested + last];
    const count = varies ? all : 1;
    const first = this.extend(count);
    const { known, low, high } = this;
    // V8 would convert an unsigned word to a double and back.
    const signed = new Int32Array(words.buffer, words.byteOffset, words.length);
    const [highMask, always] = [-last, Number(test === undefined)];
    for (let i = 0, row = first; i < count; i++, row++) {
      const record = at[i];
      const has = Number((signed[record + tested] | signed[record + tested + last] | always) !== 0);
      known[row] = has;
      low[row] = signed[record + word] & -has;
      high[row] = signed[record + word + last] & -has & highMask;
    }
    if (!varies) this.repeatLast(all - 1);
  }

  /** `base + offset`, exactly. The offset is whole, or NaN for an unknown value. */
  pushSum(base: Base, offset: number): void {
    if (Number.isNaN(offset)) return this.pushWords(0, 0, 0);
    const high = Math.floor(offset / HIGH);
    const low = base.low + (offset - high * HIGH);
    this.pushWords(low, base.high + high + (low >= HIGH ? 1 : 0));
  }

  /** Adds `base` to each known value from row `first` on. */
  addFrom(first: number, base: Base): void {
    const { length, known, low, high } = this;
    for (let row = first; row < length; row++) {
      if (!known[row]) continue;
      const sum = (low[row] >>> 0) + base.low;
      low[row] = sum;
      high[row] += base.high + (sum >= HIGH ? 1 : 0);
    }
    this.equalRows = Math.min(this.equalRows, first);
  }

  repeat(cell: Cell, count: number): void {
    if (count === 0) return;
    this.push(cell);
    if (count > 1) this.repeatLast(count - 1);
  }

  /** Whether all rows are equal, as they often are in a block. */
  isUniform(): boolean {
    let row = this.equalRows;
    while (row < this.length && this.equalsFirst(row)) row++;
    return row >= this.length;
  }

  private equalsFirst(row: number): boolean {
    const { known, low, high } = this;
    return known[row] === known[0] && low[row] === low[0] && high[row] === high[0];
  }

  private repeatLast(count: number): void {
    const last = this.extend(count) - 1;
    const { length, known, low, high } = this;
    if (this.equalRows === last && this.equalsFirst(last)) this.equalRows = length;
    known.fill(known[last], last, length);
    low.fill(low[last], last, length);
    high.fill(high[last], last, length);
  }

  private placeOf(text: string): number {
    const key = textKey(text);
    let place = this.places.get(key);
    if (place === undefined) this.places.set(key, (place = this.texts.push(text) - 1));
    return place;
  }

  /** Adds `count` rows that are yet to be filled, and returns the first. */
  private extend(count: number): number {
    if ((this.length += count) > this.known.length) this.grow();
    return this.length - count;
  }

  private grow(): void {
    const { known, low, high } = this;
    const capacity = 2 * this.length + 1024;
    (this.known = new Uint8Array(capacity)).set(known);
    (this.low = new Int32Array(capacity)).set(low);
    (this.high = new Int32Array(capacity)).set(high);
  }
}
