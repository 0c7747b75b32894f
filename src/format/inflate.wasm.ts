// Raw deflate (RFC 1951), for the column codecs. A chunk inflates in about the time that Node takes to
// set zlib up, and the garbage that zlib leaves for each was 30 MB of a summary's memory.
// test/bench/summary.js protects this.
import { newValues, U8s, Values } from '../base/memory.wasm';

const MAX_BITS = 15;
/** Codes of up to this many bits are looked up at once. */
const QUICK_BITS = 10;
const LITERALS = 288;
const DISTANCES = 32;
const END_OF_BLOCK = 256;
/** The order in which a block gives the lengths of its code for lengths. */
const LENGTH_ORDER = memory.data<u8>([
  16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
]);

/** A canonical prefix code. */
@unmanaged
class PrefixCode {
  /** By the next bits: 16 times the symbol plus the code's length, or 0 if it is longer. */
  readonly quick: Values<u16> = newValues<u16>(1 << QUICK_BITS);
  /** How many codes have each length, and the symbols in the order of their codes. */
  readonly counts: Values<u16> = newValues<u16>(MAX_BITS + 1);
  readonly symbols: Values<u16> = newValues<u16>(LITERALS);
  private readonly places: Values<u16> = newValues<u16>(MAX_BITS + 1);

  /** Returns false if there are more codes than fit. */
  build(lengths: U8s, count: i32): bool {
    const counts = this.counts;
    memory.fill(counts.addressOf(0), 0, 2 * (MAX_BITS + 1));
    memory.fill(this.quick.addressOf(0), 0, 2 << QUICK_BITS);
    for (let symbol = 0; symbol < count; symbol++) counts[lengths[symbol]] += 1;
    for (let length = 1, room = 1, place = 0; length <= MAX_BITS; length++) {
      room = 2 * room - counts[length];
      if (room < 0) return false;
      this.places[length] = place as u16;
      place += counts[length];
    }
    for (let symbol = 0; symbol < count; symbol++) {
      if (lengths[symbol] === 0) continue;
      this.symbols[this.places[lengths[symbol]]] = symbol as u16;
      this.places[lengths[symbol]] += 1;
    }
    // Codes count upwards, and are stored with their first bit lowest.
    for (let length = 1, place = 0, reversed = 0; length <= QUICK_BITS; length++) {
      for (const end = place + counts[length]; place < end; place++) {
        const entry = (16 * this.symbols[place] + length) as u16;
        for (let at = reversed; at < 1 << QUICK_BITS; at += 1 << length) this.quick[at] = entry;
        let carry = 1 << (length - 1);
        for (; reversed & carry; carry >>= 1) reversed ^= carry;
        reversed |= carry;
      }
    }
    return true;
  }

  /** The entry for the code that `bits` start with, or 0 if they start with none. */
  @inline
  entryFor(bits: i32): i32 {
    const entry: i32 = this.quick[bits & ((1 << QUICK_BITS) - 1)];
    return entry > 0 ? entry : this.longEntryFor(bits);
  }

  private longEntryFor(bits: i32): i32 {
    for (let length = 1, beyond = 0, place = 0; length <= MAX_BITS; length++, bits >>= 1) {
      beyond = 2 * beyond + (bits & 1);
      if (beyond < (this.counts[length] as i32)) return 16 * this.symbols[place + beyond] + length;
      beyond -= this.counts[length];
      place += this.counts[length];
    }
    return 0;
  }
}

@unmanaged
export class Inflater {
  private readonly literals: PrefixCode = new PrefixCode();
  private readonly distances: PrefixCode = new PrefixCode();
  private readonly lengths: U8s = newValues<u8>(LITERALS + DISTANCES);
  private input: usize = 0;
  /** These two count bits of the input. */
  private bit: u32 = 0;
  private endBit: u32 = 0;
  private output: usize = 0;
  private written: i32 = 0;
  private limit: i32 = 0;

  constructor() {}

  /**
   * Returns how many bytes it wrote, or -1 if the stream is malformed or would exceed `limit`. It ignores
   * what follows the stream, and may touch 16 bytes past the end of either array.
   */
  inflate(input: U8s, length: i32, output: U8s, limit: i32): i32 {
    this.input = input.addressOf(0);
    this.bit = 0;
    this.endBit = 8 * length;
    this.output = output.addressOf(0);
    this.written = 0;
    this.limit = limit;
    for (let isLast = 0; !isLast;) {
      isLast = this.take(1);
      const type = this.take(2);
      const sound =
        type === 0
          ? this.copyBlock()
          : type < 3 && this.readCodes(type === 1) && this.decodeBlock();
      if (!sound || this.bit > this.endBit) return -1;
    }
    return this.written;
  }

  /** At least the next 25 bits. Those past the end of the input may be anything. */
  @inline
  private peek(): i32 {
    return load<i32>(this.input + (this.bit >> 3)) >>> (this.bit & 7);
  }

  @inline
  private take(count: i32): i32 {
    const bits = this.peek() & ((1 << count) - 1);
    this.bit += count;
    return bits;
  }

  /** The next symbol, or -1. */
  @inline
  private symbolOf(code: PrefixCode): i32 {
    if (this.bit > this.endBit) return -1;
    const entry = code.entryFor(this.peek());
    this.bit += entry & 15;
    return entry > 0 ? entry >> 4 : -1;
  }

  private copyBlock(): bool {
    this.bit = (this.bit + 7) & ~7;
    const length = this.take(16);
    if ((length ^ this.take(16)) !== 0xffff || length > this.limit - this.written) return false;
    if (this.bit + 8 * length > this.endBit) return false;
    memory.copy(this.output + this.written, this.input + (this.bit >> 3), length);
    this.bit += 8 * length;
    this.written += length;
    return true;
  }

  private readCodes(fixed: bool): bool {
    const lengths = this.lengths;
    const literals = fixed ? LITERALS : 257 + this.take(5);
    const distances = fixed ? DISTANCES : 1 + this.take(5);
    if (fixed) {
      for (let i = 0; i < LITERALS + DISTANCES; i++)
        lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < LITERALS ? 8 : 5;
    } else if (!this.readLengths(literals + distances)) return false;
    const rest = changetype<U8s>(lengths.addressOf(literals));
    return this.literals.build(lengths, literals) && this.distances.build(rest, distances);
  }

  private readLengths(count: i32): bool {
    const lengths = this.lengths;
    const code = this.distances;
    for (let i = 0, given = 4 + this.take(4); i < 19; i++)
      lengths[load<u8>(LENGTH_ORDER + i)] = (i < given ? this.take(3) : 0) as u8;
    if (!code.build(lengths, 19)) return false;
    for (let i = 0; i < count;) {
      const symbol = this.symbolOf(code);
      if (symbol < 0 || (symbol === 16 && i === 0)) return false;
      let repeats = 1;
      if (symbol > 15) repeats = symbol === 18 ? 11 + this.take(7) : 3 + this.take(symbol - 14);
      if (i + repeats > count) return false;
      const length = symbol < 16 ? (symbol as u8) : symbol === 16 ? lengths[i - 1] : 0;
      for (; repeats > 0; repeats--) lengths[i++] = length;
    }
    return true;
  }

  private decodeBlock(): bool {
    for (;;) {
      this.copyLiterals();
      const symbol = this.symbolOf(this.literals);
      if (symbol === END_OF_BLOCK) return true;
      if (symbol < 0 || symbol > 285 || this.written === this.limit) break;
      if (symbol < END_OF_BLOCK) store<u8>(this.output + this.written++, symbol);
      else if (!this.repeat(symbol - END_OF_BLOCK - 1)) break;
    }
    return false;
  }

  /** Takes literals with short codes, which are most of what release 0.1.0 wrote, with all in registers. */
  @inline
  private copyLiterals(): void {
    const quick = this.literals.quick;
    const input = this.input;
    const output = this.output;
    let bit = this.bit;
    let written = this.written;
    for (
      const end = written + min(this.limit - written, ((this.endBit - bit) as i32) >> 4);
      written < end;
      written++
    ) {
      const entry: u32 =
        quick[(load<i32>(input + (bit >> 3)) >>> (bit & 7)) & ((1 << QUICK_BITS) - 1)];
      if (entry - 1 >= 16 * END_OF_BLOCK - 1) break;
      store<u8>(output + written, entry >> 4);
      bit += entry & 15;
    }
    this.bit = bit;
    this.written = written;
  }

  /** Repeats earlier bytes. `size` is the number of the length's symbol, from 0. */
  private repeat(size: i32): bool {
    const lengthBits = max(0, (size >> 2) - 1);
    const length =
      size === 28 ? 258 : 3 + ((size - 4 * lengthBits) << lengthBits) + this.take(lengthBits);
    const far = this.symbolOf(this.distances);
    if (far < 0 || far > 29) return false;
    const distanceBits = max(0, (far >> 1) - 1);
    const distance = 1 + ((far - 2 * distanceBits) << distanceBits) + this.take(distanceBits);
    if (distance > this.written || length > this.limit - this.written) return false;
    let to = this.output + this.written;
    const end = to + length;
    this.written += length;
    // What has been written repeats at any multiple of the distance, so each step may be twice as long.
    let step: usize = distance;
    for (; step < 16 && to < end; to += step, step *= 2) v128.store(to, v128.load(to - step));
    if (distance === 1)
      for (const same = v128.load(to - 16); to < end; to += 16) v128.store(to, same);
    for (; to < end; to += 16) v128.store(to, v128.load(to - step));
    return true;
  }
}
