// Arrays and lists in an arena. Nothing here checks an index.

/** Loops that take several values at a time may run this far past the end of an array. */
const SLACK_BYTES: usize = 64;

/** Lists of these lengths grow fourfold, and others twofold. */
const LEAPS_FROM = 1 << 12;
const LEAPS_UNTIL = 1 << 19;

/** Room for an array. It is not cleared. */
export function allocate(bytes: usize): usize {
  return heap.alloc(bytes + SLACK_BYTES);
}

export function release(address: usize): void {
  heap.free(address);
}

/** Lets go of an object that owns nothing else. */
export function dispose<T>(object: T): void {
  heap.free(changetype<usize>(object));
}

/** For a field that is set before it is used. One that is declared with `!` would be checked at every use. */
export function unset<T>(): T {
  return changetype<T>(0);
}

/** An array that does not know its length. JavaScript passes a typed array for one. */
@unmanaged
export class Values<T> {
  [key: number]: T;

  @inline
  @operator('[]')
  get(index: i32): T {
    return load<T>(this.addressOf(index));
  }

  @inline
  @operator('[]=')
  set(index: i32, value: T): void {
    store<T>(this.addressOf(index), value);
  }

  @inline
  addressOf(index: i32): usize {
    return changetype<usize>(this) + ((index as usize) << alignof<T>());
  }

  /** The 16 bytes from this value on. */
  @inline
  vector(index: i32): v128 {
    return v128.load(this.addressOf(index));
  }

  @inline
  setVector(index: i32, values: v128): void {
    v128.store(this.addressOf(index), values);
  }
}

export type U8s = Values<u8>;
export type I32s = Values<i32>;
export type F64s = Values<f64>;

/** It is not cleared. */
export function newValues<T>(length: i32): Values<T> {
  return changetype<Values<T>>(allocate((length as usize) << alignof<T>()));
}

export function newZeros<T>(length: i32): Values<T> {
  const values = newValues<T>(length);
  memory.fill(values.addressOf(0), 0, (length as usize) << alignof<T>());
  return values;
}

/** A double that straddles two cache lines is slow, so wider structs start at multiples of 8. */
function strideOf<T>(): usize {
  return offsetof<T>() > 4 ? (offsetof<T>() + 7) & ~7 : offsetof<T>();
}

/** Structs that lie side by side. Growing moves them. */
@unmanaged
export class List<T> {
  length: i32 = 0;
  private capacity: i32 = 0;
  private data: usize = 0;

  @inline
  at(index: i32): T {
    return changetype<T>(this.data + (index as usize) * strideOf<T>());
  }

  /** Adds one whose fields are not set. */
  @inline
  push(): T {
    this.reserve(this.length + 1);
    return this.at(this.length++);
  }

  /** The one at `index`. If the list is too short, it grows by structs of zeros. */
  @inline
  ensure(index: i32): T {
    if (index >= this.length) this.extend(index + 1);
    return this.at(index);
  }

  @inline
  reserve(length: i32): void {
    if (length > this.capacity) this.grow(length);
  }

  /** Adds those of another list, from `from` on. */
  append(other: List<T>, from: i32): void {
    const count = other.length - from;
    this.reserve(this.length + count);
    this.copyFrom(other, from, this.length, count);
    this.length += count;
  }

  byteLength(): i32 {
    return this.length * (strideOf<T>() as i32);
  }

  /** Grows by this many bytes, which are not set, and returns their address. */
  addBytes(bytes: i32): usize {
    const first = this.length;
    const length = first + bytes / (strideOf<T>() as i32);
    this.reserve(length);
    this.length = length;
    return changetype<usize>(this.at(first));
  }

  @inline
  copyFrom(other: List<T>, from: i32, to: i32, count: i32): void {
    const bytes = (count as usize) * strideOf<T>();
    memory.copy(changetype<usize>(this.at(to)), changetype<usize>(other.at(from)), bytes);
  }

  /** Gives memory back if it has far more than it then needs. */
  dropFirst(count: i32): void {
    this.length -= count;
    this.copyFrom(this, count, 0, this.length);
    if (this.capacity > 16 * this.length) this.resize(this.length);
  }

  free(): void {
    heap.free(this.data);
    dispose(this);
  }

  /** Room that is never used costs nothing, where each block that is left behind has been touched. */
  private grow(length: i32): void {
    const leaps = length >= LEAPS_FROM && length < LEAPS_UNTIL;
    this.resize(max(length + 1, leaps ? 4 * this.capacity : 2 * this.capacity));
  }

  private extend(length: i32): void {
    this.reserve(length);
    const bytes = ((length - this.length) as usize) * strideOf<T>();
    memory.fill(changetype<usize>(this.at(this.length)), 0, bytes);
    this.length = length;
  }

  private resize(capacity: i32): void {
    const old = this.data;
    this.data = heap.alloc((capacity as usize) * strideOf<T>());
    memory.copy(this.data, old, (this.length as usize) * strideOf<T>());
    heap.free(old);
    this.capacity = capacity;
  }
}

/** These two take one instruction and no branch, where `max` and `min` must look for NaN. With NaN in either, they give `a`. */
export function larger(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

export function smaller(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}

/** A 64-bit field of row `i`, from the columns of its two words. */
export function wideAt(low: I32s, high: I32s, i: i32): i64 {
  // AssemblyScript 0.28 compiles `low[i] as u32 as u64` to a load that extends the sign.
  return ((high[i] as i64) << 32) | i64.load32_u(low.addressOf(i));
}
