import type { Base } from '../../format/words.js';

const enum Wire {
  Varint = 0,
  Fixed64 = 1,
  Delimited = 2,
}

const HIGH = 2 ** 32;

/** Writes a safe integer that is not negative, and returns where it ends. It takes at most 8 bytes. */
function putVarint(buffer: Uint8Array, at: number, value: number): number {
  for (; value >= 2 ** 31; value = Math.floor(value / 128)) buffer[at++] = (value & 127) | 128;
  let rest = value | 0;
  for (; rest > 127; rest >>= 7) buffer[at++] = (rest & 127) | 128;
  buffer[at] = rest;
  return at + 1;
}

/** The same for a whole field, with a short path for the usual one of two bytes. */
function putUint(buffer: Uint8Array, at: number, field: number, value: number): number {
  if (field >= 16) return putVarint(buffer, putVarint(buffer, at, field * 8), value);
  buffer[at] = field * 8;
  if (value >= 128) return putVarint(buffer, at + 1, value);
  buffer[at + 1] = value;
  return at + 2;
}

/** Appends Protocol Buffers fields to a growing buffer. */
export class ProtoWriter {
  length = 0;
  private buffer = Buffer.allocUnsafe(1 << 16);

  /** `value` is a safe integer, and not negative. */
  uint(field: number, value: number): this {
    this.reserve(15);
    this.length = putUint(this.buffer, this.length, field, value);
    return this;
  }

  /** Two such fields. This and the next save calls in a path that test/bench/export.js measures. */
  uints(field: number, value: number, secondField: number, second: number): this {
    this.reserve(30);
    const { buffer } = this;
    this.length = putUint(buffer, putUint(buffer, this.length, field, value), secondField, second);
    return this;
  }

  /** A nested message that has only two such fields. Its own field, `outer`, is below 16. */
  nestedUints(
    outer: number,
    field: number,
    value: number,
    secondField: number,
    second: number,
  ): void {
    this.reserve(32);
    const { buffer, length: start } = this;
    const end = putUint(buffer, putUint(buffer, start + 2, field, value), secondField, second);
    buffer[start] = outer * 8 + Wire.Delimited;
    buffer[start + 1] = end - start - 2;
    this.length = end;
  }

  /** `base + offset`, exactly and with no bigint. The sum is not negative, and the offset is whole. */
  sum(field: number, base: Base, offset: number): this {
    this.tag(field, Wire.Varint, 10);
    const carried = Math.floor(offset / HIGH);
    const total = base.low + (offset - carried * HIGH);
    const low = total >>> 0;
    const high = base.high + carried + (total >= HIGH ? 1 : 0);
    if (high === 0) this.varint(low);
    else {
      const { buffer, length: at } = this;
      buffer[at] = low | 128;
      buffer[at + 1] = (low >> 7) | 128;
      buffer[at + 2] = (low >> 14) | 128;
      buffer[at + 3] = (low >> 21) | 128;
      this.length = putVarint(buffer, at + 4, high * 16 + (low >>> 28));
    }
    return this;
  }

  /** `value` is a safe integer, and not negative. */
  fixed64(field: number, value: number): this {
    this.tag(field, Wire.Fixed64, 8);
    const high = Math.floor(value / HIGH);
    const { buffer, length: at } = this;
    const low = value | 0;
    for (let i = 0; i < 4; i++) {
      buffer[at + i] = low >> (8 * i);
      buffer[at + 4 + i] = high >> (8 * i);
    }
    this.length = at + 8;
    return this;
  }

  double(field: number, value: number): this {
    this.tag(field, Wire.Fixed64, 8);
    this.length = this.buffer.writeDoubleLE(value, this.length);
    return this;
  }

  bytes(field: number, value: Uint8Array): this {
    this.tag(field, Wire.Delimited, 5 + value.length);
    this.varint(value.length);
    this.buffer.set(value, this.length);
    this.length += value.length;
    return this;
  }

  string(field: number, text: string): this {
    return this.bytes(field, Buffer.from(text));
  }

  /** Opens a nested message, and returns the mark that `end` takes. */
  begin(field: number): number {
    this.tag(field, Wire.Delimited, 1);
    return ++this.length;
  }

  end(mark: number): void {
    const size = this.length - mark;
    // One byte was left for the length, which is enough for most messages.
    if (size < 128) this.buffer[mark - 1] = size;
    else this.widenLength(mark, size);
  }

  /** Hands over all that was written. No message may be open. */
  take(): Uint8Array {
    const taken = new Uint8Array(this.buffer.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  private widenLength(mark: number, size: number): void {
    const extra = Math.ceil((32 - Math.clz32(size)) / 7) - 1;
    this.reserve(extra);
    this.buffer.copyWithin(mark + extra, mark, mark + size);
    this.length = mark - 1;
    this.varint(size);
    this.length += size;
  }

  /** Also makes room for a value of at most `valueBytes`. */
  private tag(field: number, wire: Wire, valueBytes: number): void {
    this.reserve(5 + valueBytes);
    if (field < 16) this.buffer[this.length++] = field * 8 + wire;
    else this.varint(field * 8 + wire);
  }

  private varint(value: number): void {
    this.length = putVarint(this.buffer, this.length, value);
  }

  private reserve(count: number): void {
    if (this.length + count > this.buffer.length) this.grow(count);
  }

  private grow(count: number): void {
    const larger = Buffer.allocUnsafe(2 * (this.length + count));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }
}
