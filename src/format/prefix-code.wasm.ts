// The prefix code for columns of noise, which docs/file-format.md specifies. Deflate finds no repeats
// in such a column, and takes ten times as long to write it and five times as long to read it.
// test/bench/summary.js and record.js protect this.
import { dispose, I32s, newValues, newZeros, U8s, Values } from '../base/memory.wasm';
import { Code } from './column-rules';

/** A word that starts within a byte has at least 57 bits, and so this many codes. */
const CODES_PER_WORD = 5;

function reversed(code: i32, length: i32): i32 {
  let result = 0;
  for (let bit = 0; bit < length; bit++) result = (result << 1) | ((code >> bit) & 1);
  return result;
}

/** Each symbol's canonical code, with its first bit lowest. */
function codesOf(lengths: U8s): I32s {
  const codes = newValues<i32>(Code.SYMBOLS);
  const next = newZeros<i32>(Code.MAX_LENGTH + 2);
  for (let symbol = 0; symbol < Code.SYMBOLS; symbol++) next[lengths[symbol] + 1] += 1;
  next[1] = 0;
  for (let length = 2; length <= Code.MAX_LENGTH; length++)
    next[length] = 2 * (next[length - 1] + next[length]);
  for (let symbol = 0; symbol < Code.SYMBOLS; symbol++) {
    const length: i32 = lengths[symbol];
    if (length === 0) continue;
    codes[symbol] = reversed(next[length], length);
    next[length] += 1;
  }
  dispose(next);
  return codes;
}

/** Huffman's lengths for the `count` symbols in `used`, of which there are two or more. Returns the longest. */
function huffman(weights: I32s, used: I32s, count: i32, lengths: U8s): i32 {
  // The nodes after the leaves are made in order of weight, so the lightest is at one of two fronts.
  const weight = newValues<i32>(2 * count);
  const parent = newValues<i32>(2 * count);
  for (let leaf = 0; leaf < count; leaf++) weight[leaf] = weights[used[leaf]];
  const root = 2 * count - 2;
  for (let made = count, leaf = 0, inner = count; made <= root; made++) {
    weight[made] = 0;
    for (let child = 0; child < 2; child++) {
      const isLeaf = leaf < count && (inner === made || weight[leaf] <= weight[inner]);
      const node = isLeaf ? leaf++ : inner++;
      parent[node] = made;
      weight[made] += weight[node];
    }
  }
  const depth = weight;
  depth[root] = 0;
  let longest = 0;
  for (let node = root - 1; node >= 0; node--) depth[node] = depth[parent[node]] + 1;
  for (let leaf = 0; leaf < count; leaf++) {
    lengths[used[leaf]] = depth[leaf] as u8;
    longest = max(longest, depth[leaf]);
  }
  dispose(weight);
  dispose(parent);
  return longest;
}

/** Sets `lengths` from how often each symbol occurs. Rare ones count for more until all codes are short. */
function chooseLengths(weights: I32s, total: i32, lengths: U8s): void {
  memory.fill(lengths.addressOf(0), 0, Code.SYMBOLS);
  const used = newValues<i32>(Code.SYMBOLS);
  let count = 0;
  for (let symbol = 0; symbol < Code.SYMBOLS; symbol++) {
    if (weights[symbol] === 0) continue;
    let at = count++;
    for (; at > 0 && weights[used[at - 1]] > weights[symbol]; at--) used[at] = used[at - 1];
    used[at] = symbol;
  }
  if (count === 1) {
    lengths[used[0]] = 1;
    lengths[used[0] ^ 1] = 1;
  }
  for (let least = (total >> (Code.MAX_LENGTH + 1)) + 1; count > 1; least *= 2) {
    for (let at = 0; at < count; at++) weights[used[at]] = max(weights[used[at]], least);
    if (huffman(weights, used, count, lengths) <= Code.MAX_LENGTH) break;
  }
  dispose(used);
}

function medianOfSome(differences: I32s, count: i32): i32 {
  const SOME = 15;
  const some = newValues<i32>(SOME);
  for (let next = 0; next < SOME; next++) {
    const value = differences[((2 * next + 1) * count) / (2 * SOME)];
    let at = next;
    for (; at > 0 && some[at - 1] > value; at--) some[at] = some[at - 1];
    some[at] = value;
  }
  const median = some[SOME >> 1];
  dispose(some);
  return median;
}

/** Stores all the `bits` of `waiting`, and returns where its last, partial byte is. */
function flush(to: usize, waiting: u64, bits: i32): usize {
  store<u64>(to, waiting);
  return to + (bits >> 3);
}

/** Also finds the `symbols`, and counts them in `weights`. Returns where the bits end. */
function writeExtraBits(
  differences: I32s,
  middle: i32,
  count: i32,
  symbols: U8s,
  weights: I32s,
  to: usize,
): usize {
  let waiting: u64 = 0;
  let bits = 0;
  for (let i = 0; i < count; i++) {
    const difference = differences[i] - middle;
    const magnitude = difference ^ (difference >> 31);
    const extra = 29 - clz(magnitude | 7);
    const leading = magnitude >>> extra;
    const symbol = 8 * extra + 2 * leading + (difference >>> 31);
    symbols[i] = symbol as u8;
    weights[symbol] += 1;
    waiting |= ((magnitude - (leading << extra)) as u64) << (bits as u64);
    bits += extra;
    to = flush(to, waiting, bits);
    waiting >>= (bits & ~7) as u64;
    bits &= 7;
  }
  return to + i32(bits > 0);
}

function writeCodes(symbols: U8s, count: i32, lengths: U8s, to: usize): usize {
  const codes = codesOf(lengths);
  let waiting: u64 = 0;
  let bits = 0;
  for (let i = 0; i < count;) {
    for (const end = min(count, i + CODES_PER_WORD); i < end; i++) {
      const symbol: i32 = symbols[i];
      waiting |= (codes[symbol] as u64) << (bits as u64);
      bits += lengths[symbol];
    }
    to = flush(to, waiting, bits);
    waiting >>= (bits & ~7) as u64;
    bits &= 7;
  }
  dispose(codes);
  return to + i32(bits > 0);
}

/** Fills in the `Code` at `code`, writes its two streams at `to`, and returns where they end. */
export function writeCoded(differences: I32s, count: i32, code: usize, to: usize): usize {
  const middle = medianOfSome(differences, count);
  const symbols = newValues<u8>(count);
  const weights = newZeros<i32>(Code.SYMBOLS);
  const lengths = changetype<U8s>(code + Code.Lengths);
  const codesAt = writeExtraBits(differences, middle, count, symbols, weights, to);
  chooseLengths(weights, count, lengths);
  const end = writeCodes(symbols, count, lengths, codesAt);
  store<i32>(code, middle, Code.Middle);
  store<usize>(code, codesAt - to, Code.ExtraBytes);
  store<usize>(code, end - codesAt, Code.CodeBytes);
  dispose(symbols);
  dispose(weights);
  return end;
}

/**
 * By the next bits of the codes: the length of the code, then the number of extra bits, in a byte each;
 * and in the upper half, the difference if those bits are all zero.
 */
function tableOf(lengths: U8s): Values<u64> {
  const table = newValues<u64>(1 << Code.MAX_LENGTH);
  const codes = codesOf(lengths);
  for (let symbol = 0; symbol < Code.SYMBOLS; symbol++) {
    const length: i32 = lengths[symbol];
    if (length === 0) continue;
    const extra = max(0, (symbol >> 3) - 1);
    const difference = (((symbol >> 1) - 4 * extra) << extra) ^ -(symbol & 1);
    const entry = ((difference as u64) << 32) | (((extra << 8) | length) as u64);
    for (let at = codes[symbol]; at < 1 << Code.MAX_LENGTH; at += 1 << length) table[at] = entry;
  }
  dispose(codes);
  return table;
}

/**
 * Fills `differences` from the streams at `from`. The code must be complete. Streams that are too short
 * make it read on, by less than five bytes a row.
 */
export function readCoded(code: usize, from: usize, differences: I32s, count: i32): void {
  const table = tableOf(changetype<U8s>(code + Code.Lengths));
  const middle = load<i32>(code, Code.Middle);
  const codesAt = from + load<usize>(code, Code.ExtraBytes);
  let codeBit: usize = 0;
  let extraBit: usize = 0;
  for (let i = 0; i < count;) {
    let codes = load<u64>(codesAt + (codeBit >> 3)) >> ((codeBit & 7) as u64);
    for (const end = i + CODES_PER_WORD; i < end; i++) {
      const entry = table[(codes as i32) & ((1 << Code.MAX_LENGTH) - 1)];
      codes >>= entry;
      codeBit += (entry as usize) & 0xff;
      const extra = ((entry as i32) >> 8) & 0xff;
      const bits = (load<u64>(from + (extraBit >> 3)) >> ((extraBit & 7) as u64)) as i32;
      extraBit += extra;
      differences[i] = (((entry >> 32) as i32) ^ (bits & ((1 << extra) - 1))) + middle;
    }
  }
  dispose(table);
}
