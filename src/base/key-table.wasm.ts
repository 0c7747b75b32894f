// Numbers distinct keys of eight 32-bit words, which come as columns. test/bench/summary.js protects it.
import { allocate, dispose, I32s, List, newZeros, Values } from './memory.wasm';
import { fill, transpose, varyingBits } from './vectors.wasm';

const FIRST_SLOT_BITS = 4;
/** A table is at most an eighth full, so that a key is nearly always in its first slot, until it is this large. */
const SPARSE_SLOTS = 1 << 17;

/** Clearing a larger table than this would cost more than hashing does. */
const PLACES_PER_ROW = 8;
const BLOCK_ROWS = 256;

@unmanaged
class StoredKey {
  low!: v128;
  high!: v128;
}

/** Row `i` of four columns. */
export function rowOf(a: I32s, b: I32s, c: I32s, d: I32s, i: i32): v128 {
  return i32x4(a[i], b[i], c[i], d[i]);
}

/** The factors of a hash, for the four words of a half and for the high half. */
const A = 0x9e3779b1;
const B = 0x85ebca6b;
const C = 0xc2b2ae35;
const D = 0x27d4eb2f;
const HIGH = 0x2c1b3c6d;

function hashOfHalf(half: v128): i32 {
  const first = i32x4.extract_lane(half, 0) * A + i32x4.extract_lane(half, 1) * B;
  return first + i32x4.extract_lane(half, 2) * C + i32x4.extract_lane(half, 3) * D;
}

function hashOf(low: v128, high: v128): i32 {
  return hashOfHalf(low) + HIGH * hashOfHalf(high);
}

/** Writes half of each row's key at `to`, and adds its part to `hashes`. */
function takeHalves(
  a: I32s,
  b: I32s,
  c: I32s,
  d: I32s,
  first: i32,
  count: i32,
  to: usize,
  hashes: I32s,
  isHigh: bool,
): void {
  const scale = isHigh ? HIGH : 1;
  const forA = i32x4.splat(scale * A);
  const forB = i32x4.splat(scale * B);
  const forC = i32x4.splat(scale * C);
  const forD = i32x4.splat(scale * D);
  const kept = i32x4.splat(-i32(isHigh));
  for (let i = 0; i < count; i += 4, to += 4 * offsetof<StoredKey>()) {
    const fromA = a.vector(first + i);
    const fromB = b.vector(first + i);
    const fromC = c.vector(first + i);
    const fromD = d.vector(first + i);
    const some = i32x4.add(i32x4.mul(fromA, forA), i32x4.mul(fromB, forB));
    const more = i32x4.add(i32x4.mul(fromC, forC), i32x4.mul(fromD, forD));
    hashes.setVector(i, i32x4.add(v128.and(hashes.vector(i), kept), i32x4.add(some, more)));
    inline.always(transpose(fromA, fromB, fromC, fromD, to, offsetof<StoredKey>()));
  }
}

/** Replaces each place by the id that `known` has there, plus 1. Returns at one that it lacks. */
function replaceKnown(places: I32s, known: I32s, from: i32, count: i32): i32 {
  for (let i = from; i < count; i++) {
    const id = known[places[i]] - 1;
    if (id < 0) return i;
    places[i] = id;
  }
  return count;
}

@unmanaged
export class KeyTable {
  private readonly keys: List<StoredKey> = new List<StoredKey>();
  /** Each holds an id plus 1, or 0. */
  private slots: I32s = newZeros<i32>(1 << FIRST_SLOT_BITS);
  private slotBits: i32 = FIRST_SLOT_BITS;

  constructor() {}

  size(): i32 {
    return this.keys.length;
  }

  addressOf(id: i32): usize {
    return changetype<usize>(this.keys.at(id));
  }

  /** A key's id, which counts from 0, or -1. */
  @inline
  find(low: v128, high: v128): i32 {
    return this.probe(hashOf(low, high), low, high);
  }

  /** Numbers the key if it is new. */
  @inline
  number(low: v128, high: v128): i32 {
    const id = this.find(low, high);
    return id >= 0 ? id : this.add(low, high);
  }

  /** The same for a key whose later words are 0. */
  @inline
  numberShort(a: i32, b: i32, c: i32, d: i32): i32 {
    return this.number(i32x4(a, b, c, d), i32x4.splat(0));
  }

  numberKey(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32): i32 {
    return this.number(i32x4(a, b, c, d), i32x4(e, f, g, h));
  }

  /** Fills `ids` for the keys that are `scope` and a row of three columns. */
  numberShortRows(scope: i32, a: I32s, b: I32s, c: I32s, ids: I32s, count: i32): void {
    // As a rule the words vary only in their lowest bits. Those then index a table of this call's own.
    const aBits = varyingBits(a, count);
    const bBits = varyingBits(b, count);
    const bits = aBits + bBits + varyingBits(c, count);
    if (bits > 28 || 1 << bits > PLACES_PER_ROW * count) {
      for (let i = 0; i < count; i++) ids[i] = this.numberShort(scope, a[i], b[i], c[i]);
      return;
    }
    if (bits === 0) return fill(ids, this.numberKey(scope, a[0], b[0], c[0], 0, 0, 0, 0), 0, count);
    const firstA = i32x4.splat(a[0]);
    const firstB = i32x4.splat(b[0]);
    const firstC = i32x4.splat(c[0]);
    for (let i = 0; i < count; i += 4) {
      const middle = i32x4.shl(v128.xor(b.vector(i), firstB), aBits);
      const high = i32x4.shl(v128.xor(c.vector(i), firstC), aBits + bBits);
      ids.setVector(i, v128.or(v128.xor(a.vector(i), firstA), v128.or(middle, high)));
    }
    const known = newZeros<i32>(1 << bits);
    for (let i = 0; (i = replaceKnown(ids, known, i, count)) < count;)
      known[ids[i]] = 1 + this.numberKey(scope, a[i], b[i], c[i], 0, 0, 0, 0);
    dispose(known);
  }

  /** Fills `ids` for the rows of eight columns. Unless it `adds`, a new key gets -1. */
  numberRows(
    a: I32s,
    b: I32s,
    c: I32s,
    d: I32s,
    e: I32s,
    f: I32s,
    g: I32s,
    h: I32s,
    ids: I32s,
    count: i32,
    adds: bool,
  ): void {
    // Hashes and keys are made for many rows at a time, with the constants in registers.
    const keys = changetype<Values<v128>>(allocate(BLOCK_ROWS * offsetof<StoredKey>()));
    for (let first = 0; first < count; first += BLOCK_ROWS) {
      const rows = min(BLOCK_ROWS, count - first);
      const hashes = changetype<I32s>(ids.addressOf(first));
      takeHalves(a, b, c, d, first, rows, keys.addressOf(0), hashes, false);
      takeHalves(e, f, g, h, first, rows, keys.addressOf(1), hashes, true);
      for (let i = 0; (i = this.replaceHashes(keys, hashes, i, rows, adds)) < rows; i++)
        hashes[i] = this.add(keys[2 * i], keys[2 * i + 1]);
    }
    dispose(keys);
  }

  clear(): void {
    this.keys.dropFirst(this.keys.length);
    this.rehash(FIRST_SLOT_BITS);
  }

  free(): void {
    this.keys.free();
    dispose(this.slots);
    dispose(this);
  }

  @inline
  private firstSlot(hash: i32): i32 {
    return ((hash ^ (hash >>> 15)) * 0x846ca68b) >>> (32 - this.slotBits);
  }

  @inline
  private probe(hash: i32, low: v128, high: v128): i32 {
    const slots = this.slots;
    let slot = this.firstSlot(hash);
    let id = slots[slot] - 1;
    while (id >= 0) {
      const key = this.keys.at(id);
      if (!v128.any_true(v128.or(v128.xor(key.low, low), v128.xor(key.high, high)))) break;
      slot = (slot + 1) & ((1 << this.slotBits) - 1);
      id = slots[slot] - 1;
    }
    return id;
  }

  /** Replaces each hash by its key's id. With `stops`, it returns at a new key. A loop with no call is faster. */
  private replaceHashes(keys: Values<v128>, hashes: I32s, from: i32, count: i32, stops: bool): i32 {
    for (let i = from; i < count; i++) {
      const id = this.probe(hashes[i], keys[2 * i], keys[2 * i + 1]);
      if (id < 0 && stops) return i;
      hashes[i] = id;
    }
    return count;
  }

  private add(low: v128, high: v128): i32 {
    const key = this.keys.push();
    key.low = low;
    key.high = high;
    const size = this.keys.length;
    const slots = 1 << this.slotBits;
    if (size * (slots < SPARSE_SLOTS ? 8 : 2) > slots) this.rehash(this.slotBits + 1);
    else this.place(size - 1);
    return size - 1;
  }

  private place(id: i32): void {
    let slot = this.firstSlot(hashOf(this.keys.at(id).low, this.keys.at(id).high));
    while (this.slots[slot] !== 0) slot = (slot + 1) & ((1 << this.slotBits) - 1);
    this.slots[slot] = id + 1;
  }

  private rehash(slotBits: i32): void {
    dispose(this.slots);
    this.slots = newZeros<i32>(1 << slotBits);
    this.slotBits = slotBits;
    for (let id = 0; id < this.keys.length; id++) this.place(id);
  }
}
