// The loops of the `Columns` codec, in AssemblyScript. scripts/compile.js compiles them to WebAssembly,
// and ../column-memory.ts lays out their memory. Loops take four or sixteen rows at a time, and so
// run a little past the last row; each column has room for that. The word before a column is zero,
// and stands for the row before the first. test/bench/summary.js and size.js protect this.

/** As in ../column-memory.ts. */
const PLAIN = 1;
const PREVIOUS = 2;
const SAME = 3;
const KEYED = 4;

/** A key table has the place of the latest row in each of its slots. */
const KEY_BITS = 12;
const KEY_TABLE_BYTES: usize = 4 << KEY_BITS;
const BEFORE_FIRST = -4;

/** A predictor in memory: its rule, and the addresses of its columns and of its key table. */
@unmanaged
class Predictor {
  rule!: i32;
  column!: usize;
  source!: usize;
  a!: usize;
  b!: usize;
  keys!: usize;
}

function clearKeys(keys: usize): void {
  for (let at = keys; at < keys + KEY_TABLE_BYTES; at += 16)
    v128.store(at, i32x4.splat(BEFORE_FIRST));
}

/** Where the latest row with the key of the row at `at` is. That row then becomes the latest. */
function swapLatest(keys: usize, a: usize, b: usize, at: usize): usize {
  const hash = ((load<u32>(a + at) * 0x9e3779b1) ^ load<u32>(b + at)) * 0x85ebca6b;
  const slot = keys + ((hash >>> (32 - KEY_BITS)) << 2);
  const latest = load<usize>(slot);
  store<usize>(slot, at);
  return latest;
}

/** Reads a square of four by four words, and writes it mirrored. */
function transpose(from: usize, fromStep: usize, to: usize, toStep: usize): void {
  const a = v128.load(from);
  const b = v128.load(from + fromStep);
  const c = v128.load(from + 2 * fromStep);
  const d = v128.load(from + 3 * fromStep);
  const abLow = v128.shuffle<u32>(a, b, 0, 4, 1, 5);
  const abHigh = v128.shuffle<u32>(a, b, 2, 6, 3, 7);
  const cdLow = v128.shuffle<u32>(c, d, 0, 4, 1, 5);
  const cdHigh = v128.shuffle<u32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<u64>(abLow, cdLow, 0, 2));
  v128.store(to + toStep, v128.shuffle<u64>(abLow, cdLow, 1, 3));
  v128.store(to + 2 * toStep, v128.shuffle<u64>(abHigh, cdHigh, 0, 2));
  v128.store(to + 3 * toStep, v128.shuffle<u64>(abHigh, cdHigh, 1, 3));
}

/** Copies `count` rows of `stride` bytes into columns that are `pitch` bytes apart. */
export function toColumns(
  rows: usize,
  stride: usize,
  columns: usize,
  pitch: usize,
  count: usize,
): void {
  for (let field: usize = 0; field < stride; field += 16, columns += 4 * pitch) {
    for (let i: usize = 0; i < count; i += 4)
      inline.always(transpose(rows + i * stride + field, stride, columns + 4 * i, pitch));
  }
}

/** The reverse. A row's last square may spill into the next row, so that one is written first. */
export function toRows(
  rows: usize,
  stride: usize,
  columns: usize,
  pitch: usize,
  count: usize,
): void {
  for (let field = (stride + 15) & ~15; field > 0;) {
    field -= 16;
    const from = columns + (field >> 2) * pitch;
    for (let i: usize = 0; i < count; i += 4)
      inline.always(transpose(from + 4 * i, pitch, rows + i * stride + field, stride));
  }
}

export function fill(column: usize, value: i32, count: usize): void {
  for (let at = column; at < column + 4 * count; at += 16) v128.store(at, i32x4.splat(value));
}

export function varies(column: usize, count: usize): bool {
  const first = i32x4.splat(load<i32>(column));
  v128.store(column + 4 * count, first);
  for (let at = column; at < column + 4 * count; at += 16)
    if (v128.any_true(v128.xor(v128.load(at), first))) return true;
  return false;
}

/** Fills `into` with the number that is stored for each row, and returns the OR of them all. */
export function subtract(p: Predictor, into: usize, count: usize): i32 {
  const rule = p.rule;
  const column = p.column;
  const a = p.a;
  const b = p.b;
  const end: usize = count * 4;
  if (rule === KEYED) {
    const keys = p.keys;
    const source = p.source;
    clearKeys(keys);
    for (let at: usize = 0; at < end; at += 4)
      store<i32>(into + at, load<i32>(source + inline.always(swapLatest(keys, a, b, at))));
  }
  const predictions = rule === KEYED ? into : rule === PREVIOUS ? p.source - 4 : p.source;
  for (let at: usize = 0; at < end; at += 16) {
    let value = v128.load(column + at);
    if (rule > PLAIN) {
      const predicted =
        rule > KEYED
          ? i32x4.mul(v128.load(a + at), v128.load(b + at))
          : v128.load(predictions + at);
      const difference = i32x4.sub(value, predicted);
      // Zigzag, so that small differences of either sign leave the upper planes empty.
      value = v128.xor(i32x4.shl(difference, 1), i32x4.shr_s(difference, 31));
    }
    v128.store(into + at, value);
  }
  v128.store(into + end, i32x4.splat(0));
  let bits = i32x4.splat(0);
  for (let at: usize = 0; at < end; at += 16) bits = v128.or(bits, v128.load(into + at));
  bits = v128.or(bits, v128.shuffle<u32>(bits, bits, 2, 3, 0, 1));
  return i32x4.extract_lane(bits, 0) | i32x4.extract_lane(bits, 1);
}

/** Roughly how many bits the later half of these numbers take. The earlier half warms the keys. */
export function cost(numbers: usize, count: usize): i32 {
  let bits = 0;
  for (let at = numbers + 4 * max<usize>(1, count >> 1); at < numbers + 4 * count; at += 4)
    bits += select(34 - clz(load<i32>(at)), 0, load<i32>(at) !== load<i32>(at - 4));
  return bits;
}

/** Writes byte `plane` of each number. */
export function writePlane(to: usize, numbers: usize, plane: i32, count: usize): void {
  const mask = i32x4.splat(0xff);
  for (let i: usize = 0; i < count; i += 16, numbers += 64) {
    const a = v128.and(i32x4.shr_u(v128.load(numbers), 8 * plane), mask);
    const b = v128.and(i32x4.shr_u(v128.load(numbers, 16), 8 * plane), mask);
    const c = v128.and(i32x4.shr_u(v128.load(numbers, 32), 8 * plane), mask);
    const d = v128.and(i32x4.shr_u(v128.load(numbers, 48), 8 * plane), mask);
    const bytes = i8x16.narrow_i16x8_u(i16x8.narrow_i32x4_u(a, b), i16x8.narrow_i32x4_u(c, d));
    v128.store(to + i, bytes);
  }
}

/** Fills a column with the numbers that its planes hold, as differences if they are `signed`. */
export function readPlanes(
  from: usize,
  planes: i32,
  signed: bool,
  column: usize,
  count: usize,
): void {
  for (let i: usize = 0; i < count; i += 4) {
    let value = i32x4.splat(0);
    for (let plane = planes - 1; plane >= 0; plane--) {
      const bytes = v128.load32_zero(from + count * plane + i);
      const words = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes));
      value = v128.or(i32x4.shl(value, 8), words);
    }
    if (signed) value = v128.xor(i32x4.shr_u(value, 1), i32x4.shr_s(i32x4.shl(value, 31), 31));
    v128.store(column + 4 * i, value);
  }
}

/** Turns each row's difference from the row before into its value. */
export function sumUp(column: usize, count: usize): void {
  const zero = i32x4.splat(0);
  let before = zero;
  for (let at = column; at < column + 4 * count; at += 16) {
    let sums = v128.load(at);
    sums = i32x4.add(sums, v128.shuffle<u32>(zero, sums, 3, 4, 5, 6));
    sums = i32x4.add(sums, v128.shuffle<u32>(zero, sums, 2, 3, 4, 5));
    v128.store(at, i32x4.add(sums, before));
    before = i32x4.add(before, v128.shuffle<u32>(sums, sums, 3, 3, 3, 3));
  }
}

/**
 * Turns differences into values for the predictors from `first` to `end`. They may use one another's
 * columns, so this goes row by row. One with no key table has the key of the keyed one before it.
 */
export function addPredictions(first: usize, end: usize, count: usize): void {
  for (let place = first; place < end; place += offsetof<Predictor>()) {
    const keys = changetype<Predictor>(place).keys;
    if (keys) clearKeys(keys);
  }
  let latest: usize = 0;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    for (let place = first; place < end; place += offsetof<Predictor>()) {
      const p = changetype<Predictor>(place);
      let predicted: i32;
      if (p.rule === KEYED) {
        const keys = p.keys;
        const a = p.a;
        const b = p.b;
        if (keys) latest = inline.always(swapLatest(keys, a, b, at));
        predicted = load<i32>(p.source + latest);
      } else if (p.rule === SAME) predicted = load<i32>(p.source + at);
      else if (p.rule === PREVIOUS) predicted = load<i32>(p.source + at - 4);
      else predicted = load<i32>(p.a + at) * load<i32>(p.b + at);
      store<i32>(p.column + at, load<i32>(p.column + at) + predicted);
    }
  }
}
