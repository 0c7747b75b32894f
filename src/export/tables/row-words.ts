import type { Columns } from '../../format/columns.js';

/** The words of those records of a chunk that become rows, a column at a time. */
export class RowWords {
  readonly count: number;
  private readonly picked: (Int32Array | undefined)[] = [];

  /** `records` has the index of each row's record. Without it, every record is a row. */
  constructor(
    private readonly columns: Columns,
    private readonly records?: Int32Array,
  ) {
    this.count = records?.length ?? columns.count;
  }

  /** One word of each row. It lasts as long as the chunk. */
  column(word: number): Int32Array {
    const all = this.columns.column(word);
    return this.records ? (this.picked[word] ??= this.records.map((record) => all[record])) : all;
  }

  /** The word's value if it is known to be the same in all rows, as most words are. */
  constant(word: number): number | undefined {
    return this.columns.constant(word);
  }
}
