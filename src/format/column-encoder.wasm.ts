// The loops that write the column codecs. test/bench/record.js and size.js protect them.
import { allocate, dispose, I32s, newValues, newZeros, release } from '../base/memory.wasm';
import { fill } from '../base/vectors.wasm';
import { Code, Header, Rule } from './column-rules';
import { ColumnStore, findLatest, KEY_SLOTS } from './column-store.wasm';
import { writeCoded } from './prefix-code.wasm';

/** Predictors are tried on this many rows: enough for a few hundred kernels to recur. */
const SAMPLE_ROWS = 1024;
/** With fewer rows, a code's description costs more than the code saves. */
const MIN_CODED_ROWS = 256;
/** A code and its extra bits. */
const MAX_CODED_BYTES = 5;
const HISTORY_BITS = 12;

/** Small differences of either sign then leave the upper planes empty. */
function zigzag(differences: v128): v128 {
  return v128.xor(i32x4.shl(differences, 1), i32x4.shr_s(differences, 31));
}

/** Writes byte `plane` of each number. */
function writePlane(numbers: I32s, plane: i32, count: i32, to: usize): void {
  const mask = i32x4.splat(0xff);
  for (let i = 0; i < count; i += 16) {
    const a = v128.and(i32x4.shr_u(numbers.vector(i), 8 * plane), mask);
    const b = v128.and(i32x4.shr_u(numbers.vector(i + 4), 8 * plane), mask);
    const c = v128.and(i32x4.shr_u(numbers.vector(i + 8), 8 * plane), mask);
    const d = v128.and(i32x4.shr_u(numbers.vector(i + 12), 8 * plane), mask);
    const bytes = i8x16.narrow_i16x8_u(i16x8.narrow_i32x4_u(a, b), i16x8.narrow_i32x4_u(c, d));
    v128.store(to + i, bytes);
  }
}

/** Whether a run of three numbers seldom comes again, so that deflate would find little to shorten. */
function isNoise(numbers: I32s, count: i32): bool {
  const seen = newZeros<i32>(1 << HISTORY_BITS);
  let repeats = 0;
  for (let i = 2; i < count; i++) {
    const run = (numbers[i - 2] * 0x9e3779b1 + numbers[i - 1]) * 0x85ebca6b + numbers[i];
    const slot = (run * 0xc2b2ae35) >>> (32 - HISTORY_BITS);
    repeats += i32(seen[slot] === run);
    seen[slot] = run;
  }
  dispose(seen);
  return 4 * repeats < count;
}

/** Packs one chunk at a time. */
@unmanaged
export class ColumnEncoder {
  readonly columns: ColumnStore = new ColumnStore();
  /** What is to be deflated, which is the headers and then the planes; and the coded columns' streams. */
  planesAt: usize = 0;
  planesEnd: usize = 0;
  streamsAt: usize = 0;
  streamsEnd: usize = 0;
  private header: usize = 0;
  private capacity: usize = 0;
  /** This column has the last differences, and the next has each row's latest for `latestKey`. */
  private width: i32 = 0;
  private latestKey: i32 = -1;
  private readonly slots: I32s = newValues<i32>(KEY_SLOTS);

  constructor() {}

  /** Starts a chunk. Its `columns` are then to be filled in. */
  reset(count: i32, width: i32): void {
    this.width = (width + 3) & ~3;
    this.columns.reset(count, this.width + 2);
    this.latestKey = -1;
    const planesBytes = width * (Header.SIZE + Code.SIZE + 4 * count) + 16;
    const bytes: usize = planesBytes + width * (MAX_CODED_BYTES * count + 2);
    if (bytes > this.capacity) {
      release(this.planesAt);
      this.planesAt = allocate((this.capacity = bytes + (bytes >> 2)));
    }
    this.header = this.planesAt;
    this.planesEnd = this.planesAt + width * Header.SIZE;
    this.streamsAt = this.streamsEnd = this.planesAt + planesBytes;
  }

  /** Roughly how many bits a predictor needs for the later half of a sample. The earlier half warms the keys. */
  cost(column: i32, rule: i32, source: i32, a: i32, b: i32): i32 {
    const count = min(SAMPLE_ROWS, this.columns.count);
    const numbers = this.subtract(column, rule, source, a, b, count);
    let bits = 0;
    for (let i = max(1, count >> 1); i < count; i++) {
      const number = rule > Rule.Plain ? (numbers[i] << 1) ^ (numbers[i] >> 31) : numbers[i];
      bits += select(34 - clz(number), 0, numbers[i] !== numbers[i - 1]);
    }
    return bits;
  }

  /** Writes a column. Within its own row, its predictor may use only the columns written before it. */
  write(column: i32, rule: i32, source: i32, a: i32, b: i32): void {
    const count = rule === Rule.Constant ? 1 : this.columns.count;
    const numbers = this.subtract(column, rule, source, a, b, count);
    const coded = count >= MIN_CODED_ROWS && isNoise(numbers, min(SAMPLE_ROWS, count));
    let planes = 0;
    if (coded) {
      this.streamsEnd = writeCoded(numbers, count, this.planesEnd, this.streamsEnd);
      this.planesEnd += Code.SIZE;
    } else planes = this.writePlanes(numbers, count, rule > Rule.Plain);
    const header = this.header;
    this.header += Header.SIZE;
    store<u64>(header, 0);
    store<u8>(header, column, Header.Column);
    store<u8>(header, rule, Header.Rule);
    store<u8>(header, planes, Header.Planes);
    store<u8>(header, source, Header.Source);
    store<u8>(header, a, Header.A);
    store<u8>(header, b, Header.B);
    store<u8>(header, coded, Header.Coded);
  }

  /** Returns how many. */
  private writePlanes(numbers: I32s, count: i32, signed: bool): i32 {
    numbers.setVector(count, i32x4.splat(0));
    let bits = i32x4.splat(0);
    for (let i = 0; i < count; i += 4) {
      if (signed) numbers.setVector(i, zigzag(numbers.vector(i)));
      bits = v128.or(bits, numbers.vector(i));
    }
    bits = v128.or(bits, v128.shuffle<u32>(bits, bits, 2, 3, 0, 1));
    const planes = 4 - (clz(i32x4.extract_lane(bits, 0) | i32x4.extract_lane(bits, 1)) >> 3);
    for (let plane = 0; plane < planes; plane++, this.planesEnd += count)
      writePlane(numbers, plane, count, this.planesEnd);
    return planes;
  }

  /** The first `count` rows' differences from their predictions. */
  private subtract(column: i32, rule: i32, source: i32, a: i32, b: i32, count: i32): I32s {
    const columns = this.columns;
    const values = columns.column(column);
    const into = columns.column(this.width);
    let predictions = columns.column(source);
    if (rule === Rule.Previous) predictions = changetype<I32s>(predictions.addressOf(-1));
    else if (rule === Rule.Keyed) {
      const latest = this.latestOf(a, b, count);
      for (let i = 0; i < count; i++) into[i] = predictions[latest[i]];
      predictions = into;
    } else if (rule === Rule.Product) {
      for (let i = 0; i < count; i += 4)
        into.setVector(i, i32x4.mul(columns.column(a).vector(i), columns.column(b).vector(i)));
      predictions = into;
    }
    const mask = i32x4.splat(rule > Rule.Plain ? -1 : 0);
    for (let i = 0; i < count; i += 4)
      into.setVector(i, i32x4.sub(values.vector(i), v128.and(predictions.vector(i), mask)));
    return into;
  }

  private latestOf(a: i32, b: i32, count: i32): I32s {
    const columns = this.columns;
    const latest = columns.column(this.width + 1);
    const key = (i32(count === columns.count) << 16) | (a << 8) | b;
    if (key === this.latestKey) return latest;
    this.latestKey = key;
    fill(this.slots, -1, 0, KEY_SLOTS);
    findLatest(columns.column(a), columns.column(b), this.slots, latest, 0, count);
    return latest;
  }
}
