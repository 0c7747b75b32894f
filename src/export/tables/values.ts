import type { Base } from '../../format/words.js';

/** An integer is exact: a `number` where that is safe, and otherwise a `bigint`. Null is unknown. */
export type Cell = string | number | bigint | null;

export type ColumnType = 'int64' | 'uint64' | 'double' | 'text';

const HIGH = 2 ** 32;

/**
 * One column of a block of rows. An integer is kept as two 32-bit words, so that neither a table nor
 * a writer needs a bigint for it. test/bench/export.js measures these paths.
 */
export class Values {
  length = 0;
  /** Of an integer column: 1 for each row that has a value, and that value's words. */
  known = new Uint8Array(0);
  low = new Int32Array(0);
  high = new Int32Array(0);
  /** Of any other column. */
  readonly cells: Cell[] = [];
  readonly isInteger: boolean;

  constructor(
    readonly name: string,
    readonly type: ColumnType,
  ) {
    this.isInteger = type === 'int64' || type === 'uint64';
  }

  push(cell: Cell): void {
    if (!this.isInteger) this.cells[this.length++] = cell;
    else if (typeof cell === 'number') this.pushWords(cell, Math.floor(cell / HIGH));
    else if (typeof cell !== 'bigint') this.pushWords(0, 0, 0);
    else this.pushWords(Number(BigInt.asIntN(32, cell)), Number(BigInt.asIntN(32, cell >> 32n)));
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
    { count, words, at }: { count: number; words: Uint32Array; at: Int32Array },
    word: number,
    size: 1 | 2,
    test?: number,
  ): void {
    const first = this.length;
    if ((this.length += count) > this.known.length) this.grow();
    const { known, low, high } = this;
    const last = size - 1;
    for (let i = 0, row = first; i < count; i++, row++) {
      const record = at[i];
      const has = test === undefined || (words[record + test] | words[record + test + last]) !== 0;
      known[row] = has ? 1 : 0;
      low[row] = has ? words[record + word] : 0;
      high[row] = has && last ? words[record + word + 1] : 0;
    }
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
  }

  repeat(cell: Cell, count: number): void {
    const first = this.length;
    const end = first + count;
    if (!this.isInteger && end <= this.cells.length) {
      this.cells.fill(cell, first, (this.length = end));
      return;
    }
    if (!this.isInteger || count < 16) {
      while (this.length < end) this.push(cell);
      return;
    }
    this.push(cell);
    this.length = end;
    if (end > this.known.length) this.grow();
    for (const array of [this.known, this.low, this.high]) array.fill(array[first], first, end);
  }

  /** Whether all rows are equal, as they often are in a block. */
  isUniform(): boolean {
    const { length, known, low, high, cells } = this;
    let row = 1;
    if (!this.isInteger) while (row < length && cells[row] === cells[0]) row++;
    else {
      const [first, firstLow, firstHigh] = [known[0], low[0], high[0]];
      while (
        row < length &&
        known[row] === first &&
        low[row] === firstLow &&
        high[row] === firstHigh
      )
        row++;
    }
    return row >= length;
  }

  private grow(): void {
    const { known, low, high } = this;
    const capacity = Math.ceil(1.25 * this.length) + 1024;
    (this.known = new Uint8Array(capacity)).set(known);
    (this.low = new Int32Array(capacity)).set(low);
    (this.high = new Int32Array(capacity)).set(high);
  }
}
