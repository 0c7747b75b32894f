import { RingHeaderWord as Header } from '../../format/generated/words.js';
import type { Channel } from './channel.js';
import type { Gate } from './gate.js';

const NO_MEMORY = new SharedArrayBuffer(0);
const TWO_32 = 2 ** 32;

/** On x86-64, other cores see a thread's stores in the order in which it made them. */
const STORES_ARE_ORDERED = process.arch === 'x64';

/**
 * A JavaScript thread's end of a ring. hal/protocol/ring.h has the protocol.
 *
 * `claim` and `publish` stay in JavaScript for a quarter of the ring at a time. Then `refill` takes
 * more ids and nudges the collector. Positions wrap as 32-bit integers, which V8 does not box.
 */
export class RingWriter {
  words: Uint32Array = new Uint32Array(NO_MEMORY);
  wide: BigUint64Array = new BigUint64Array(NO_MEMORY);
  /** A field that most events leave alone has been written, so slots must be cleared for reuse. */
  dirty = false;
  /** How many of its events have been searched for misspelt fields. */
  walks = 0;
  readonly threadId: number;

  private header: Int32Array = new Int32Array(NO_MEMORY);
  private readonly gate: Gate;
  /**
   * The atomic store that publishes a record is a fifth of its cost (test/bench/events-js.js), and
   * orders two things. The slot before the position: the processor may promise that, and V8 keeps
   * typed-array stores in program order. The position before a second look at the gate: the thread
   * that closes the gate needs no second look.
   */
  private readonly publishesPlainly: boolean;
  private epoch = 0;
  private position = 0;
  /** Slots before it are free, and have ids. */
  private limit = 0;
  private mask = -1;
  private nextId = 0;
  private fixed = false;

  constructor(
    private readonly channel: Channel,
    /** The recorder's method, for errors. */
    readonly method: string,
    private readonly type: number,
    private readonly slotWords: number,
  ) {
    this.gate = channel.gate;
    this.threadId = channel.threadId;
    this.publishesPlainly = STORES_ARE_ORDERED && channel.role === 'owner';
  }

  /** The index in `words` of a free slot, or -1 if there is none or no session. */
  claim(): number {
    if ((this.gate[this.type] !== this.epoch || this.position === this.limit) && !this.refill(1))
      return -1;
    const at = Header.WORDS + (this.position & this.mask) * this.slotWords;
    if (this.dirty) this.words.fill(0, at, at + this.slotWords);
    return at;
  }

  /** As `claim`, for a record that `text` follows. The record's span is the caller's to write. */
  claimWithText(text: Uint8Array): number {
    const slots = this.slotsWith(text);
    const room = this.gate[this.type] === this.epoch && ((this.limit - this.position) | 0) >= slots;
    if (!room && !this.refill(slots)) return -1;
    const bytes = new Uint8Array(this.words.buffer, Header.WORDS * 4);
    const start = ((this.position + 1) & this.mask) * this.slotWords * 4;
    const beforeWrap = bytes.length - start;
    bytes.set(text.length > beforeWrap ? text.subarray(0, beforeWrap) : text, start);
    if (text.length > beforeWrap) bytes.set(text.subarray(beforeWrap));
    return this.claim();
  }

  slotsWith(text: Uint8Array): number {
    return 1 + Math.ceil(text.length / (this.slotWords * 4));
  }

  /** Gives the claimed record an id, at `idAt`, and hands it over. Returns the id, or 0. */
  publish(idAt: number, slots: number): number {
    const id = this.nextId++;
    this.words[idAt] = id;
    this.words[idAt + 1] = id < TWO_32 ? 0 : id / TWO_32;
    return this.commit(slots) ? id : 0;
  }

  /** False if the session ended first, and the record is not in it. */
  commit(slots: number): boolean {
    this.position = (this.position + slots) | 0;
    if (this.publishesPlainly) {
      this.header[Header.writePosition] = this.position;
      return true;
    }
    Atomics.store(this.header, Header.writePosition, this.position);
    return this.gate[this.type] === this.epoch || this.seal();
  }

  countFiltered(): void {
    if (this.join()) Atomics.add(this.header, Header.filtered, 1);
  }

  release(): void {
    this.epoch = this.position = this.limit = 0;
    this.adopt(NO_MEMORY, 0);
  }

  private seal(): boolean {
    const proposal = (this.position << 1) | 1;
    const earlier = Atomics.compareExchange(this.header, Header.finalPosition, 0, proposal);
    return earlier === 0 || ((earlier - proposal) | 0) >= 0;
  }

  private freeSlots(): number {
    return this.mask + 1 - ((this.position - Atomics.load(this.header, Header.readPosition)) | 0);
  }

  private refill(slots: number): boolean {
    if (!this.join()) return false;
    const { backend } = this.channel;
    const quarter = (this.mask + 1) >> 2;
    if (!this.fixed) {
      // Copying the ring costs this thread less than a millisecond, and dropping would cost data.
      if (this.freeSlots() < slots) backend.drain();
      else if (this.freeSlots() <= 3 * quarter) backend.nudge();
    }
    const window = Math.min(this.freeSlots(), Math.max(slots, quarter));
    if (window < slots) {
      if (this.gate[this.type] === this.epoch) Atomics.add(this.header, Header.dropped, 1);
      return false;
    }
    // In a worker that is being terminated, native calls return nothing and JavaScript runs on.
    const firstId = backend.takeIds(window);
    if (!firstId) return false;
    this.limit = (this.position + window) | 0;
    this.nextId = firstId;
    return true;
  }

  /** Makes sure that the ring is that of the active session. */
  private join(): boolean {
    const epoch = Atomics.load(this.gate, this.type);
    if (epoch === 0 || epoch === this.epoch) return epoch !== 0;
    const { backend } = this.channel;
    this.epoch = this.position = this.limit = 0;
    backend.detachRing(this.type);
    const view = this.channel.view(epoch);
    const capacity = backend.ringCapacity(epoch, this.type);
    if (!view || capacity === 0) return false;
    if (capacity !== this.mask + 1) {
      this.adopt(new SharedArrayBuffer((Header.WORDS + capacity * this.slotWords) * 4), capacity);
    }
    this.header.fill(0, 0, Header.WORDS);
    this.fixed = view.terms.fixedRings;
    if (!backend.attachRing(epoch, this.type, new Uint8Array(this.words.buffer))) return false;
    this.epoch = epoch;
    return true;
  }

  private adopt(memory: SharedArrayBuffer, capacity: number): void {
    this.words = new Uint32Array(memory);
    this.wide = new BigUint64Array(memory);
    this.header = new Int32Array(memory);
    this.mask = (capacity - 1) | 0;
    this.dirty = false;
  }
}
