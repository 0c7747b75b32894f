import type { Base } from '../../format/words.js';

const enum Wire {
  Varint = 0,
  Fixed64 = 1,
  Delimited = 2,
}

const HIGH = 2 ** 32;

/** Appends Protocol Buffers fields to a growing buffer. */
export class ProtoWriter {
  length = 0;
  private buffer = Buffer.allocUnsafe(1 << 16);

  /** `value` is a safe integer, and not negative. */
  uint(field: number, value: number): this {
    this.tag(field, Wire.Varint, 10);
    this.varint(value);
    return this;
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
      for (let shift = 0; shift < 28; shift += 7)
        this.buffer[this.length++] = (low >>> shift) | 128;
      this.varint(high * 16 + (low >>> 28));
    }
    return this;
  }

  /** `value` is a safe integer, and not negative. */
  fixed64(field: number, value: number): this {
    this.tag(field, Wire.Fixed64, 8);
    const high = Math.floor(value / HIGH);
    for (let i = 0; i < 8; i++) this.buffer[this.length++] = (i < 4 ? value : high) >>> (8 * i);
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
    if (size < 128) {
      this.buffer[mark - 1] = size;
      return;
    }
    const extra = Math.ceil((32 - Math.clz32(size)) / 7) - 1;
    this.reserve(extra);
    this.buffer.copyWithin(mark + extra, mark, mark + size);
    this.length = mark - 1;
    this.varint(size);
    this.length += size;
  }

  /** Hands over all that was written. No message may be open. */
  take(): Uint8Array {
    const taken = new Uint8Array(this.buffer.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  /** Also makes room for a value of at most `valueBytes`. */
  private tag(field: number, wire: Wire, valueBytes: number): void {
    this.reserve(5 + valueBytes);
    if (field < 16) this.buffer[this.length++] = field * 8 + wire;
    else this.varint(field * 8 + wire);
  }

  private varint(value: number): void {
    const { buffer } = this;
    let at = this.length;
    for (; value >= 2 ** 31; value = Math.floor(value / 128)) buffer[at++] = (value & 127) | 128;
    let rest = value | 0;
    for (; rest > 127; rest >>= 7) buffer[at++] = (rest & 127) | 128;
    buffer[at] = rest;
    this.length = at + 1;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + count));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }
}
