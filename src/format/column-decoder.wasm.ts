// Gives the columns of one chunk as they are asked for, from rows or from a column codec. What nobody
// asks for is never decoded. test/bench/summary.js protects this.
import { allocate, dispose, I32s, List, newValues, release } from '../base/memory.wasm';
import { fill } from '../base/vectors.wasm';
import { Code, Header, Rule } from './column-rules';
import { ColumnStore, findLatest, KEY_SLOTS } from './column-store.wasm';
import { readCoded } from './prefix-code.wasm';

const enum State {
  Stored,
  /** It waits for the columns that it is predicted from. */
  Waiting,
  Ready,
}

/** One column of the chunk. The fields after `state` are for a codec's. */
@unmanaged
class ColumnState {
  state!: i32;
  rule!: i32;
  source!: i32;
  a!: i32;
  b!: i32;
  planes!: i32;
  /** Where its planes or its `Code` are, and its streams if it has a code. */
  planesAt!: usize;
  streamsAt!: usize;
}

function readPlanes(from: usize, planes: i32, signed: bool, into: I32s, count: i32): void {
  const zero = i32x4.splat(0);
  for (let i = 0; i < count; i += 16, from += 16) {
    const first = planes > 0 ? v128.load(from) : zero;
    const second = planes > 1 ? v128.load(from + count) : zero;
    const third = planes > 2 ? v128.load(from + 2 * count) : zero;
    const fourth = planes > 3 ? v128.load(from + 3 * count) : zero;
    inline.always(storeEight(lowPairs(first, second), lowPairs(third, fourth), signed, into, i));
    inline.always(
      storeEight(highPairs(first, second), highPairs(third, fourth), signed, into, i + 8),
    );
  }
}

function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

function storeEight(low: v128, high: v128, signed: bool, into: I32s, at: i32): void {
  const first = v128.shuffle<u16>(low, high, 0, 8, 1, 9, 2, 10, 3, 11);
  const second = v128.shuffle<u16>(low, high, 4, 12, 5, 13, 6, 14, 7, 15);
  into.setVector(at, signed ? inline.always(unzigzag(first)) : first);
  into.setVector(at + 4, signed ? inline.always(unzigzag(second)) : second);
}

function unzigzag(numbers: v128): v128 {
  return v128.xor(i32x4.shr_u(numbers, 1), i32x4.shr_s(i32x4.shl(numbers, 31), 31));
}

/** Turns each row's difference from the row before into its value. */
function sumUp(column: I32s, count: i32): void {
  const zero = i32x4.splat(0);
  let before = zero;
  for (let i = 0; i < count; i += 4) {
    let sums = column.vector(i);
    sums = i32x4.add(sums, v128.shuffle<u32>(zero, sums, 3, 4, 5, 6));
    sums = i32x4.add(sums, v128.shuffle<u32>(zero, sums, 2, 3, 4, 5));
    column.setVector(i, i32x4.add(sums, before));
    before = i32x4.add(before, v128.shuffle<u32>(sums, sums, 3, 3, 3, 3));
  }
}

@unmanaged
export class ColumnDecoder {
  readonly columns: ColumnStore = new ColumnStore();
  private readonly states: List<ColumnState> = new List<ColumnState>();
  private input: usize = 0;
  private capacity: usize = 0;
  /** Of the rows in `input`, or 0 if it has a codec's headers. */
  private stride: usize = 0;
  /** How many columns are stored. Any more are zero. */
  private width: i32 = 0;
  /** The last column of `columns` has each row's latest for this key. */
  private latestKey: i32 = -1;
  private readonly slots: I32s = newValues<i32>(KEY_SLOTS);

  constructor() {}

  /** Returns where to put a chunk's rows or codec bytes. It has `width` columns, and `room` may be asked for. */
  reset(count: i32, width: i32, room: i32, bytes: usize): usize {
    room = (max(width, room) + 3) & ~3;
    this.columns.reset(count, room + 1);
    this.states.length = 0;
    this.states.ensure(room - 1);
    this.width = width;
    this.latestKey = -1;
    // Rows are read four at a time, and a stream that is too short is read past its end.
    bytes += 16 * width + 5 * count;
    if (bytes > this.capacity) {
      release(this.input);
      this.input = allocate((this.capacity = bytes + (bytes >> 2)));
    }
    return this.input;
  }

  /** The input is rows. */
  startRows(stride: usize): void {
    this.stride = stride;
  }

  /** The input is a codec's checked headers and planes, and from `streamsOffset` on its streams. */
  startCodec(streamsOffset: usize): void {
    this.stride = 0;
    let planesAt = this.input + this.width * Header.SIZE;
    let streamsAt = this.input + streamsOffset;
    for (let place = 0; place < this.width; place++) {
      const header = this.input + place * Header.SIZE;
      const own = this.states.at(load<u8>(header, Header.Column));
      own.rule = load<u8>(header, Header.Rule);
      own.planes = load<u8>(header, Header.Planes);
      own.source = load<u8>(header, Header.Source);
      own.a = load<u8>(header, Header.A);
      own.b = load<u8>(header, Header.B);
      own.planesAt = planesAt;
      if (streamsOffset > 0 && load<u8>(header, Header.Coded)) {
        own.streamsAt = streamsAt;
        streamsAt += load<usize>(planesAt, Code.CodeBytes) + load<usize>(planesAt, Code.ExtraBytes);
        planesAt += Code.SIZE;
      } else planesAt += own.planes * (own.rule === Rule.Constant ? 1 : this.columns.count);
    }
  }

  /** Returns its address. */
  column(column: i32): usize {
    if (!this.decode(column)) this.decodeByRows();
    return this.columns.column(column).addressOf(0);
  }

  /** Whether all rows have one value, which `first` gives. Neither decodes a column that is stored so. */
  isConstant(column: i32): bool {
    if (this.isStoredOnce(column)) return true;
    this.column(column);
    return !this.columns.varies(column);
  }

  first(column: i32): i32 {
    if (!this.isStoredOnce(column)) return load<i32>(this.column(column));
    const own = this.states.at(column);
    return load<i32>(own.planesAt) & (own.planes === 4 ? -1 : (1 << (8 * own.planes)) - 1);
  }

  private isStoredOnce(column: i32): bool {
    if (column >= this.width) return true;
    return this.stride === 0 && this.states.at(column).rule === Rule.Constant;
  }

  /** Returns false if columns are predicted from each other, in a way that halprof does not write. */
  private decode(column: i32): bool {
    const own = this.states.at(column);
    const count = this.columns.count;
    if (own.state !== State.Stored) return own.state === State.Ready;
    if (this.isStoredOnce(column)) fill(this.columns.column(column), this.first(column), 0, count);
    else if (this.stride > 0) this.takeFromRows(column & ~3);
    else {
      if (this.isStart(own.source) && this.states.at(own.source).source === column)
        return this.decode(own.source);
      own.state = State.Waiting;
      if (own.rule >= Rule.Keyed && !(this.decode(own.a) && this.decode(own.b))) return false;
      const hasSource = own.rule >= Rule.Previous && own.rule <= Rule.Keyed;
      if (this.isStart(column)) this.decodeSpan(column, own.source);
      else if (hasSource && own.source !== column && !this.decode(own.source)) return false;
      else {
        this.readDifferences(column);
        if (own.rule === Rule.Previous && own.source === column)
          sumUp(this.columns.column(column), count);
        else this.addPredictions(column, this.latestFor(own), 0, count);
      }
    }
    own.state = State.Ready;
    return true;
  }

  private takeFromRows(first: i32): void {
    this.columns.takeFour(first, this.input, this.stride, 0, this.columns.count);
    for (let column = first; column < first + 4; column++) {
      // The last square of a row may have some of the next row.
      if (column >= this.width) fill(this.columns.column(column), 0, 0, this.columns.count);
      this.states.at(column).state = State.Ready;
    }
  }

  /** Whether it is predicted from an earlier row's end, which is predicted from that row's start. */
  private isStart(column: i32): bool {
    const start = this.states.at(column);
    const end = this.states.at(start.source);
    const looksBack = start.rule === Rule.Previous || start.rule === Rule.Keyed;
    return looksBack && end.rule === Rule.Same && end.source === column;
  }

  private decodeSpan(startColumn: i32, endColumn: i32): void {
    const own = this.states.at(startColumn);
    const start = this.readDifferences(startColumn);
    const end = this.readDifferences(endColumn);
    const latest = this.latestFor(own);
    const keyed = own.rule === Rule.Keyed;
    for (let i = 0, count = this.columns.count, lastEnd = 0; i < count; i++) {
      const value = start[i] + (keyed ? end[latest[i]] : lastEnd);
      start[i] = value;
      lastEnd = end[i] + value;
      end[i] = lastEnd;
    }
    this.states.at(endColumn).state = State.Ready;
  }

  /** The specification's own order, which is several times slower. */
  private decodeByRows(): void {
    const columns = this.columns;
    const order = newValues<i32>(this.width);
    const slots = newValues<i32>(this.width * KEY_SLOTS);
    fill(slots, -1, 0, this.width * KEY_SLOTS);
    const latest = columns.column(this.states.length);
    let waiting = 0;
    for (let place = 0; place < this.width; place++) {
      const column: i32 = load<u8>(this.input + place * Header.SIZE, Header.Column);
      const own = this.states.at(column);
      if (own.rule === Rule.Constant) this.decode(column);
      if (own.state === State.Ready) continue;
      own.state = State.Ready;
      this.readDifferences(column);
      order[waiting++] = column;
    }
    for (let i = 0; i < columns.count; i++) {
      for (let at = 0; at < waiting; at++) {
        const own = this.states.at(order[at]);
        const ownSlots = changetype<I32s>(slots.addressOf(at * KEY_SLOTS));
        findLatest(columns.column(own.a), columns.column(own.b), ownSlots, latest, i, i + 1);
        this.addPredictions(order[at], latest, i, i + 1);
      }
    }
    dispose(order);
    dispose(slots);
  }

  private readDifferences(column: i32): I32s {
    const own = this.states.at(column);
    const into = this.columns.column(column);
    if (own.streamsAt) readCoded(own.planesAt, own.streamsAt, into, this.columns.count);
    else readPlanes(own.planesAt, own.planes, own.rule > Rule.Plain, into, this.columns.count);
    return into;
  }

  /** It is filled in only for a keyed column. */
  private latestFor(own: ColumnState): I32s {
    const columns = this.columns;
    const latest = columns.column(this.states.length);
    const key = (own.a << 8) | own.b;
    if (own.rule !== Rule.Keyed || key === this.latestKey) return latest;
    this.latestKey = key;
    fill(this.slots, -1, 0, KEY_SLOTS);
    findLatest(columns.column(own.a), columns.column(own.b), this.slots, latest, 0, columns.count);
    return latest;
  }

  private addPredictions(column: i32, latest: I32s, from: i32, to: i32): void {
    const own = this.states.at(column);
    const values = this.columns.column(column);
    const source = this.columns.column(own.source);
    if (own.rule === Rule.Keyed) {
      for (let i = from; i < to; i++) values[i] += source[latest[i]];
    } else if (own.rule === Rule.Product) {
      const a = this.columns.column(own.a);
      const b = this.columns.column(own.b);
      for (let i = from; i < to; i++) values[i] += a[i] * b[i];
    } else if (own.rule !== Rule.Plain) {
      const back = i32(own.rule === Rule.Previous);
      for (let i = from; i < to; i++) values[i] += source[i - back];
    }
  }
}
