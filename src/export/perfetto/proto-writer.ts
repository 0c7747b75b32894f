const enum Wire {
  Varint = 0,
  Fixed64 = 1,
  Delimited = 2,
}

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

/** Appends Protocol Buffers fields to a growing buffer. */
export class ProtoWriter {
  length = 0;
  private buffer = Buffer.allocUnsafe(1 << 16);

  /** `value` is not negative. */
  uint(field: number, value: number | bigint): this {
    this.tag(field, Wire.Varint, 10);
    if (typeof value === 'bigint' && value > MAX_SAFE) {
      for (let i = 0; i < 2; i++, value >>= 7n)
        this.buffer[this.length++] = Number(value & 127n) | 128;
    }
    this.varint(Number(value));
    return this;
  }

  /** `value` is a safe integer, and not negative. */
  fixed64(field: number, value: number): this {
    this.tag(field, Wire.Fixed64, 8);
    this.buffer.writeUInt32LE(value % 2 ** 32, this.length);
    this.length = this.buffer.writeUInt32LE(Math.floor(value / 2 ** 32), this.length + 4);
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
    const extra = size < 128 ? 0 : Math.ceil((32 - Math.clz32(size)) / 7) - 1;
    if (extra > 0) {
      this.reserve(extra);
      this.buffer.copyWithin(mark + extra, mark, mark + size);
    }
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
    this.varint(field * 8 + wire);
  }

  private varint(value: number): void {
    for (; value > 127; value = Math.floor(value / 128))
      this.buffer[this.length++] = (value & 127) | 128;
    this.buffer[this.length++] = value;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + count));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }
}
