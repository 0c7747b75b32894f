// Reads JSON of any size from a window of bytes, with exact 64-bit integers. It is written by hand
// because the streaming libraries are several times too slow: docs/performance.md has the figures.
// It forgives what the tools really write: stray commas, missing values, `nan` and bad escapes.
import { attempt } from '../../../base/errors.js';
import type { ByteWindow } from '../../byte-window.js';
import type { Texts } from '../texts.js';

export const enum Byte {
  Space = 0x20,
  Quote = 0x22,
  Comma = 0x2c,
  Minus = 0x2d,
  Point = 0x2e,
  Zero = 0x30,
  Colon = 0x3a,
  OpenArray = 0x5b,
  Backslash = 0x5c,
  CloseArray = 0x5d,
  OpenObject = 0x7b,
  CloseObject = 0x7d,
}

const READ_BYTES = 1 << 20;
/** Of one value that is read whole, such as an event. */
const MAX_VALUE_BYTES = 64 << 20;
const MAX_DEPTH = 64;

/** The text is not JSON at `offset`, or with `cut` it ends there. */
export class JsonFault extends Error {
  constructor(
    message: string,
    readonly offset: number,
    readonly cut = false,
  ) {
    super(message);
  }
}

/** Thrown by a read that runs off the window, and caught by `step`. */
const NEEDS_MORE = new Error('more input is needed');

export type JsonValue = string | number | bigint | null | JsonValue[] | JsonObject;
export interface JsonObject {
  [key: string]: JsonValue | undefined;
}

const endsToken = (byte: Byte): boolean =>
  byte <= Byte.Space ||
  byte === Byte.Comma ||
  byte === Byte.CloseObject ||
  byte === Byte.CloseArray;

/** The synchronous methods may be called only inside `step`, `items` or `members`. */
export class JsonScanner {
  bytes: Buffer;
  at = 0;
  /** Where the latest string or key lies in `bytes`, without its quotes. */
  from = 0;
  to = 0;
  /** The fraction that `number` left out, in whole thousandths. */
  thousandths = 0;
  private end = 0;
  /** Whether the latest string has a backslash. */
  private escaped = false;

  constructor(private readonly window: ByteWindow) {
    this.bytes = window.bytes;
    this.adoptWindow();
  }

  /** Runs `read`, again from its start if it needs more input. It must have no effect until it ends. */
  async step<T>(read: () => T): Promise<T> {
    for (;;) {
      const start = this.at;
      try {
        return read();
      } catch (error) {
        if (error !== NEEDS_MORE) throw error;
        await this.refill(start);
      }
    }
  }

  /** Calls `read` at each of the remaining items of an array that has been entered, as `step` would. */
  async remainingItems(read: () => void): Promise<void> {
    for (let start = this.at; ; start = this.at) {
      try {
        for (; !this.leave(Byte.CloseArray); start = this.at) read();
        return;
      } catch (error) {
        if (error !== NEEDS_MORE) throw error;
        await this.refill(start);
      }
    }
  }

  async items(read: () => void): Promise<void> {
    await this.step(() => this.enter(Byte.OpenArray));
    await this.remainingItems(read);
  }

  /** Calls `read` at each value of an object. */
  async members(read: (key: string) => Promise<unknown>): Promise<void> {
    await this.step(() => this.enter(Byte.OpenObject));
    const nextKey = (): string | undefined => (this.key() ? this.text() : undefined);
    for (let key; (key = await this.step(nextKey)) !== undefined;) await read(key);
  }

  /** Passes over a value that may be too large to hold. */
  async skipLarge(depth = 2): Promise<void> {
    const first = await this.step(() => this.peek());
    if (first === Byte.OpenArray) await this.items(() => this.skip());
    else if (first === Byte.OpenObject && depth > 0)
      await this.members(() => this.skipLarge(depth - 1));
    else await this.step(() => this.skip());
  }

  /** After a fault: moves to the next object whose first key is `key`, and says if there is one. */
  async resumeAt(key: string): Promise<boolean> {
    const { window } = this;
    const lead = 32;
    window.advance(Math.min(this.at, this.end) - window.start);
    for (; await window.seek(Buffer.from(`"${key}"`), lead); window.advance(1)) {
      const before = window.bytes.toString('latin1', window.start, window.start + lead);
      const brace = before.search(/\{\s*$/);
      if (brace < 0) continue;
      window.advance(brace);
      this.adoptWindow();
      return true;
    }
    return false;
  }

  fault(message: string): JsonFault {
    return new JsonFault(message, this.window.position + this.at - this.window.start);
  }

  /** The first byte of the next token. */
  peek(): Byte {
    const { bytes, end } = this;
    for (let at = this.at; at < end; at++) {
      const byte: Byte = bytes[at];
      if (byte > Byte.Space && byte !== Byte.Comma) {
        this.at = at;
        return byte;
      }
    }
    throw NEEDS_MORE;
  }

  enter(opening: Byte): void {
    if (this.peek() !== opening) throw this.fault(`${String.fromCharCode(opening)} was expected`);
    this.at++;
  }

  /** Passes the end of an array or object, if it is next. */
  leave(closing: Byte): boolean {
    if (this.peek() !== closing) return false;
    this.at++;
    return true;
  }

  /** Reads the next key that has a value, or else leaves the object and returns false. */
  key(): boolean {
    const { bytes, end } = this;
    while (!this.leave(Byte.CloseObject)) {
      this.string();
      this.enter(Byte.Colon);
      let { at } = this;
      while (at < end && bytes[at] <= +Byte.Space) at++;
      if (at === end) throw NEEDS_MORE;
      this.at = at;
      if (!endsToken(bytes[at])) return true;
    }
    return false;
  }

  /** Passes a string, and sets `from` and `to`. */
  string(): void {
    this.enter(Byte.Quote);
    const { bytes, end } = this;
    this.from = this.at;
    this.escaped = false;
    for (let at = this.at; at < end; at++) {
      const byte: Byte = bytes[at];
      if (byte === Byte.Quote) {
        this.to = at;
        this.at = at + 1;
        return;
      }
      if (byte === Byte.Backslash) {
        this.escaped = true;
        at++;
      }
    }
    throw NEEDS_MORE;
  }

  /** The string that lies at these places in the window. */
  text(from = this.from, to = this.to): string {
    const raw = this.bytes.toString('utf8', from, to);
    return raw.includes('\\') ? (attempt(() => JSON.parse(`"${raw}"`) as string) ?? raw) : raw;
  }

  /** Whether `text` would differ from the latest string's bytes. */
  get hasEscapes(): boolean {
    return this.escaped;
  }

  /** The id that `known` has for the latest string, or 0. */
  lookUp(known: Texts): number {
    return known.knownId(this.bytes, this.from, this.to);
  }

  /** Reads the whole part of a number, quoted or not, and sets `thousandths`. NaN for any other value. */
  number(): number {
    const first = this.peek();
    const { bytes, end } = this;
    let { at } = this;
    let [whole, digit, fraction] = [0, 0, 0];
    for (; at < end && (digit = bytes[at] - Byte.Zero) >>> 0 < 10; at++) whole = whole * 10 + digit;
    if (at < end && bytes[at] === +Byte.Point) {
      let scale = 1000;
      for (at++; at < end && (digit = bytes[at] - Byte.Zero) >>> 0 < 10; at++) {
        fraction += digit * scale;
        scale = (scale / 10) | 0;
      }
    }
    if (at === end) throw NEEDS_MORE;
    if (at > this.at && endsToken(bytes[at])) {
      this.at = at;
      this.thousandths = ((fraction + 5) / 10) | 0;
      return whole;
    }
    const start = this.at;
    this.skip();
    const quote = Number(first === Byte.Quote);
    const value = Number(bytes.toString('latin1', start + quote, this.at - quote) || NaN);
    this.thousandths = Math.round((value - Math.trunc(value)) * 1000);
    return Math.trunc(value);
  }

  skip(): void {
    const first = this.peek();
    if (first === Byte.Quote) return this.string();
    const { bytes, end } = this;
    if (first !== Byte.OpenArray && first !== Byte.OpenObject) {
      if (endsToken(first)) throw this.fault('a value was expected');
      while (this.at < end && !endsToken(bytes[this.at])) this.at++;
      if (this.at === end) throw NEEDS_MORE;
      return;
    }
    for (let at = this.at, depth = 0; at < end; at++) {
      const byte: Byte = bytes[at];
      if (byte === Byte.Quote) {
        for (at++; at < end && bytes[at] !== +Byte.Quote; at++) {
          if (bytes[at] === +Byte.Backslash) at++;
        }
      } else if (byte === Byte.OpenArray || byte === Byte.OpenObject) depth++;
      else if ((byte === Byte.CloseArray || byte === Byte.CloseObject) && --depth === 0) {
        this.at = at + 1;
        return;
      }
    }
    throw NEEDS_MORE;
  }

  /** Reads any value. An integer past 2^53 is a bigint, and `true` and `false` are null. */
  value(depth = 0): JsonValue {
    if (depth > MAX_DEPTH) throw this.fault(`values nest more than ${MAX_DEPTH} deep`);
    const first = this.peek();
    const start = this.at;
    if (first === Byte.Quote) {
      this.string();
      return this.text();
    }
    if (first === Byte.OpenArray) {
      const items = [];
      for (this.at++; !this.leave(Byte.CloseArray);) items.push(this.value(depth + 1));
      return items;
    }
    if (first === Byte.OpenObject) {
      const object: JsonObject = {};
      for (this.at++; this.key();) {
        const key = this.bytes.toString('latin1', this.from, this.to);
        const value = this.value(depth + 1);
        if (key !== '__proto__') object[key] = value;
      }
      return object;
    }
    this.skip();
    const token = this.bytes.toString('latin1', start, this.at);
    const number = Number(token);
    if (Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d{1,20}$/.test(token))
      return BigInt(token);
    return Number.isFinite(number) ? number : null;
  }

  private async refill(start: number): Promise<void> {
    const { window } = this;
    window.advance(start - window.start);
    const held = window.available;
    if (held < MAX_VALUE_BYTES) await window.fill(Math.max(READ_BYTES, 2 * held));
    this.adoptWindow();
    if (held >= MAX_VALUE_BYTES) throw this.fault("a value is over halprof's limit of 64 MiB");
    if (window.available === held) throw new JsonFault('it ends early', window.position, true);
  }

  private adoptWindow(): void {
    const { bytes, start, available } = this.window;
    [this.bytes, this.at, this.end] = [bytes, start, start + available];
  }
}
