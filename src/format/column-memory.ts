// One chunk's records as columns, in the memory of the WebAssembly that works on them.
import { HalprofError } from '../base/errors.js';
import { WASM_BASE64 } from './columns-wasm.js';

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

/** Within its own row, a predictor may use only the columns of predictors listed before it. */
export interface Predictor {
  column: number;
  rule: Rule;
  source: number;
  a: number;
  b: number;
}

/** What wasm/columns.ts exports. All but counts and values are addresses. */
interface Loops {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  toColumns(rows: number, stride: number, columns: number, pitch: number, count: number): void;
  toRows(rows: number, stride: number, columns: number, pitch: number, count: number): void;
  fill(column: number, value: number, count: number): void;
  varies(column: number, count: number): number;
  subtract(predictor: number, into: number, count: number): number;
  cost(numbers: number, count: number): number;
  writePlane(to: number, numbers: number, plane: number, count: number): void;
  readPlanes(from: number, planes: number, signed: boolean, column: number, count: number): void;
  sumUp(column: number, count: number): void;
  addPredictions(first: number, end: number, count: number): void;
}

/** Node's types leave it out. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { exports: Loops };
};

const PAGE_BYTES = 64 << 10;
const PREDICTOR_BYTES = 24;
const KEY_TABLE_BYTES = 16 << 10;
/** Rows pass through a block of this many, which stays in the cache. */
const BLOCK_ROWS = 128;
/** After each part, for the loops that run past its end. */
const SLACK_BYTES = 128;

/** One serves all chunks, since none is worked on across an `await`. */
let shared: Loops | undefined;

function loopsWith(bytes: number): Loops {
  try {
    const binary = (): Uint8Array => Buffer.from(WASM_BASE64, 'base64');
    shared ??= new WebAssembly.Instance(new WebAssembly.Module(binary())).exports;
    const missing = bytes - shared.memory.buffer.byteLength;
    if (missing > 0) shared.memory.grow(Math.ceil(missing / PAGE_BYTES));
    return shared;
  } catch (cause) {
    const remedy = 'Under `ulimit -v`, set NODE_OPTIONS=--disable-wasm-trap-handler';
    const message = `compressed chunks need WebAssembly (${(cause as Error).message}). ${remedy}`;
    throw new HalprofError('RESOURCE_EXHAUSTED', message, { cause });
  }
}

/** Making another one invalidates it. */
export class ColumnMemory {
  /** Room for the planes of all columns. */
  readonly planes: Uint8Array;
  readonly columns: number;
  private readonly loops: Loops;
  private readonly bytes: Uint8Array;
  private readonly words: Int32Array;
  private readonly pitch: number;
  private readonly predictorsAt: number;
  private readonly keysAt: number;
  private readonly blockAt: number;
  private readonly columnsAt: number;
  /** What is stored for the column that was last given to `subtract`. */
  private readonly numbersAt: number;

  constructor(
    readonly count: number,
    private readonly stride: number,
  ) {
    let end = SLACK_BYTES;
    const take = (bytes: number): number => {
      const at = end;
      end += Math.ceil(bytes / 64) * 64 + SLACK_BYTES;
      return at;
    };
    const columns = (this.columns = stride / 4);
    // An odd number of cache lines, so that the columns do not compete for the same ones.
    this.pitch = (Math.ceil(count / 16) | 1) * 64 + SLACK_BYTES;
    this.predictorsAt = take(columns * PREDICTOR_BYTES);
    this.blockAt = take(BLOCK_ROWS * stride);
    this.numbersAt = take(this.pitch);
    this.columnsAt = take(4 * Math.ceil(columns / 4) * this.pitch);
    const planesAt = take(count * stride);
    this.keysAt = take(columns * KEY_TABLE_BYTES);
    this.loops = loopsWith(end);
    const { buffer } = this.loops.memory;
    [this.bytes, this.words] = [new Uint8Array(buffer), new Int32Array(buffer)];
    this.planes = new Uint8Array(buffer, planesAt, count * stride);
    for (let column = 0; column < columns; column++) this.words[this.at(column) / 4 - 1] = 0;
  }

  takeRows(rows: Uint8Array): void {
    const { loops, blockAt, stride, pitch } = this;
    for (let first = 0; first < this.count; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, this.count - first);
      this.bytes.set(rows.subarray(first * stride, (first + count) * stride), blockAt);
      loops.toColumns(blockAt, stride, this.columnsAt + 4 * first, pitch, count);
    }
  }

  giveRows(rows: Uint8Array): void {
    const { loops, blockAt, stride, pitch } = this;
    for (let first = 0; first < this.count; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, this.count - first);
      loops.toRows(blockAt, stride, this.columnsAt + 4 * first, pitch, count);
      rows.set(this.bytes.subarray(blockAt, blockAt + count * stride), first * stride);
    }
  }

  varies(column: number): boolean {
    return this.loops.varies(this.at(column), this.count) !== 0;
  }

  /** Roughly how many bits a predictor needs for a sample of this many rows. */
  cost(predictor: Predictor, count: number): number {
    this.subtract(predictor, count);
    return this.loops.cost(this.numbersAt, count);
  }

  /** Writes a column's planes of `count` bytes each from `planes[at]` on, and returns how many. */
  encode(predictor: Predictor, count: number, at: number): number {
    const planes = 4 - (Math.clz32(this.subtract(predictor, count)) >> 3);
    const to = this.planes.byteOffset + at;
    for (let plane = 0; plane < planes; plane++)
      this.loops.writePlane(to + plane * count, this.numbersAt, plane, count);
    return planes;
  }

  /** Fills in every column from its `planes`, which start at `this.planes[at]`. */
  decode(predictors: readonly (Predictor & { planes: number; at: number })[]): void {
    const { loops, count } = this;
    let next = this.predictorsAt;
    let lastKeyed: Predictor | undefined;
    for (const p of predictors) {
      const [from, column] = [this.planes.byteOffset + p.at, this.at(p.column)];
      const constant = p.rule === Rule.Constant;
      loops.readPlanes(from, p.planes, p.rule > Rule.Plain, column, constant ? 1 : count);
      if (constant) loops.fill(column, this.words[column / 4], count);
      else if (p.rule === Rule.Previous && p.source === p.column) loops.sumUp(column, count);
      else if (p.rule !== Rule.Plain) {
        const newKey = p.rule === Rule.Keyed && (p.a !== lastKeyed?.a || p.b !== lastKeyed.b);
        if (newKey) lastKeyed = p;
        this.place(p, next, newKey ? this.keysAt + p.column * KEY_TABLE_BYTES : 0);
        next += PREDICTOR_BYTES;
      }
    }
    if (next > this.predictorsAt) loops.addPredictions(this.predictorsAt, next, count);
  }

  private subtract(predictor: Predictor, count: number): number {
    this.place(predictor, this.predictorsAt, this.keysAt);
    return this.loops.subtract(this.predictorsAt, this.numbersAt, count);
  }

  private place({ rule, column, source, a, b }: Predictor, at: number, keysAt: number): void {
    const addresses = [column, source, a, b].map((number) => this.at(number));
    this.words.set([rule, ...addresses, keysAt], at / 4);
  }

  private at(column: number): number {
    return this.columnsAt + column * this.pitch;
  }
}
