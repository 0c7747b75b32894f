// One instance of halprof's WebAssembly, with its memory. docs/architecture.md says how it is used.
import { HalprofError } from './errors.js';
import { WASM_BASE64 } from './wasm-binary.js';

type Exports = Record<string, (...args: number[]) => number>;
interface Memory {
  buffer: SharedArrayBuffer;
}

/** Node's types leave it out. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports & { memory: Memory } };
};

export type NumberArray = Uint8Array | Int32Array | Float64Array;
export interface ArrayType<T extends NumberArray> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** No struct is larger. */
const MAX_STRUCT_BYTES = 256;

let compiled: object | undefined;

/** Only the allocator aborts. */
function abort(): never {
  throw new HalprofError('RESOURCE_EXHAUSTED', 'the analysis needs more than 2 GiB of memory');
}

/** All that is in it goes when it does. Growing leaves every view of it valid. */
export class Arena {
  readonly exports: Exports;
  private readonly memory: Memory;
  private buffer: SharedArrayBuffer;
  private whole: DataView;
  /**
   * V8 does not count shared memory when it decides to collect garbage, so old arenas would pile up. These
   * are as large as the memory, and are never touched.
   */
  private readonly ballast: Buffer[] = [];
  /** A struct that starts before this lies in `whole`. */
  private viewedUntil = 0;

  constructor() {
    try {
      compiled ??= new WebAssembly.Module(Buffer.from(WASM_BASE64, 'base64'));
      const { exports } = new WebAssembly.Instance(compiled, { env: { abort } });
      [this.exports, this.memory] = [exports, exports.memory];
    } catch (cause) {
      const remedy = 'Under `ulimit -v`, set NODE_OPTIONS=--disable-wasm-trap-handler';
      const message = `reading a capture needs WebAssembly (${(cause as Error).message}). ${remedy}`;
      throw new HalprofError('RESOURCE_EXHAUSTED', message, { cause });
    }
    this.buffer = this.memory.buffer;
    this.whole = new DataView(this.buffer);
  }

  /** A view of the memory from its start, which holds the struct at `address`. */
  viewWith(address: number): DataView {
    if (address >= this.viewedUntil) this.viewAgain();
    return this.whole;
  }

  arrayAt<T extends NumberArray>(Type: ArrayType<T>, address: number, length: number): T {
    if (address + length * Type.BYTES_PER_ELEMENT >= this.viewedUntil) this.viewAgain();
    return new Type(this.buffer, address, length);
  }

  /** A new array that WebAssembly can work on. It is not cleared. */
  array<T extends NumberArray>(Type: ArrayType<T>, length: number): T {
    return this.arrayAt(Type, this.exports.allocate(length * Type.BYTES_PER_ELEMENT), length);
  }

  /** Takes one that `array` or `atLeast` made, or an empty one from elsewhere. */
  release(array: NumberArray): void {
    if (array.byteOffset > 0) this.exports.release(array.byteOffset);
  }

  /** The array if it is long enough. Otherwise it is released, and a longer one has its values. */
  atLeast<T extends NumberArray>(array: T, length: number): T {
    if (array.length >= length) return array;
    const longer = this.array(array.constructor as ArrayType<T>, Math.ceil(1.25 * length));
    copyBytes(array, longer);
    this.release(array);
    return longer;
  }

  /** As `atLeast`, where the values need not be kept. */
  scratch<T extends NumberArray>(array: T, length: number): T {
    return array.length >= length ? array : this.atLeast(array.subarray(0, 0) as T, length);
  }

  private viewAgain(): void {
    const { buffer } = this.memory;
    const grown = buffer.byteLength - this.buffer.byteLength;
    if (grown > 0) this.ballast.push(Buffer.allocUnsafeSlow(grown));
    [this.buffer, this.whole] = [buffer, new DataView(buffer)];
    this.viewedUntil = buffer.byteLength - MAX_STRUCT_BYTES;
  }
}

/** `fill` is a plain memcpy, where `set` and `copy` are several times slower on an arena's shared memory. */
export function copyBytes(from: NumberArray, to: NumberArray): void {
  const { buffer, byteOffset, byteLength } = from;
  if (byteLength === 0) return;
  Buffer.from(to.buffer, to.byteOffset, byteLength).fill(
    new Uint8Array(buffer, byteOffset, byteLength),
  );
}

/** An object of an AssemblyScript class. It lasts until it is freed, or its arena goes. */
export class Struct {
  constructor(
    readonly arena: Arena,
    readonly address: number,
  ) {}

  protected get view(): DataView {
    return this.arena.viewWith(this.address);
  }
}

/** A struct that keeps a list whose bytes can go from one arena to another. */
export interface ByteList extends Struct {
  bytesAt(): number;
  byteLength(): number;
  addBytes(bytes: number): number;
}

/** A view of the list, and no copy: another thread may read it for as long as the list is left alone. */
export const bytesOf = (list: ByteList): Uint8Array =>
  list.arena.arrayAt(Uint8Array, list.bytesAt(), list.byteLength());

export function appendBytes(list: ByteList, bytes: Uint8Array): void {
  copyBytes(bytes, list.arena.arrayAt(Uint8Array, list.addBytes(bytes.length), bytes.length));
}
