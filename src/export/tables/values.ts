import { copyBytes } from '../../base/arena.js';
import { textKey } from '../../base/text-key.js';
import type { Base } from '../../format/words.js';
import type { RowWords } from './row-words.js';

/** An integer is exact: a `number` where that is safe, and otherwise a `bigint`. Null is unknown. */
export type Cell = string | number | bigint | null;

export type ColumnType = 'int64' | 'uint64' | 'double' | 'text';

const HIGH = 2 ** 32;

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
        this.replace(row, cell(keys[i]));
        keyRows[keys[i]] = row + 1;
      }
    }
  }

  /** Adds a row for each of `words`. `cell` is called once for each distinct word. */
  pushByWord(words: Int32Array, cell: (word: number) => Cell): void {
    const firstRows = new Map<number, number>();
    const first = this.extend(words.length);
    const { known, low, high } = this;
    for (let i = 0, row = first; i < words.length; i++, row++) {
      const earlier = i > 0 && words[i] === words[i - 1] ? row - 1 : firstRows.get(words[i]);
      if (earlier === undefined) {
        this.replace(row, cell(words[i]));
        firstRows.set(words[i], row);
      } else {
        known[row] = known[earlier];
        low[row] = low[earlier];
        high[row] = high[earlier];
      }
    }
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
   * Takes a field of one or two words from each row. With a `test`, a value is known only where the
   * field of that size at that word is not 0.
   */
  gather(rows: RowWords, word: number, size: 1 | 2, test?: number): void {
    const last = size - 1;
    const read = test === undefined ? [word, word + last] : [word, word + last, test, test + last];
    const varies = read.some((one) => rows.constant(one) === undefined);
    const count = varies ? rows.count : 1;
    const [low, high, testLow, testHigh] = read.map((one) =>
      varies ? rows.column(one) : Int32Array.of(rows.constant(one) ?? 0),
    );
    const first = this.extend(count);
    this.known.fill(1, first, this.length);
    copyBytes(low, this.low.subarray(first));
    if (size === 2) copyBytes(high, this.high.subarray(first));
    else this.high.fill(0, first, this.length);
    if (test !== undefined) this.forgetWhereZero(first, testLow, testHigh);
    if (!varies) this.repeatLast(rows.count - 1);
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
    this.equalRows = Math.min(this.equalRows, first);
    for (let row = first; row < length; row++) {
      if (!known[row]) continue;
      const sum = (low[row] >>> 0) + base.low;
      low[row] = sum;
      high[row] += base.high + (sum >= HIGH ? 1 : 0);
    }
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

  private replace(row: number, cell: Cell): void {
    const { length } = this;
    this.length = row;
    this.push(cell);
    this.length = length;
  }

  private forgetWhereZero(first: number, testLow: Int32Array, testHigh: Int32Array): void {
    const { known, low, high } = this;
    for (let i = 0; i < testLow.length; i++)
      if ((testLow[i] | testHigh[i]) === 0) known[first + i] = low[first + i] = high[first + i] = 0;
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
