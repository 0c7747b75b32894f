// The numbers in the column codecs' headers. docs/file-format.md specifies them. AssemblyScript reads
// this file too.

/** What a column's value is expected to be. */
export const enum Rule {
  /** Every row repeats the first, and only that is stored. */
  Constant,
  /** Nothing: the value is stored as it is. */
  Plain,
  /** Column `source` of the previous row. */
  Previous,
  /** Column `source` of this row. */
  Same,
  /** Column `source` of the latest row whose columns `a` and `b` hash as this row's do. */
  Keyed,
  /** Columns `a` and `b` of this row, multiplied. */
  Product,
}

/** The bytes of a column's header. */
export const enum Header {
  Column,
  Rule,
  Planes,
  Source,
  A,
  B,
  /** 1 if the column has a `Code` in place of planes. */
  Coded,
  SIZE = 8,
}

/** The bytes that describe a prefix-coded column. The first three fields have 32 bits. */
export const enum Code {
  Middle = 0,
  ExtraBytes = 4,
  CodeBytes = 8,
  /** A byte for each symbol. */
  Lengths = 12,
  SYMBOLS = 240,
  SIZE = 252,
  MAX_LENGTH = 10,
}
