import { RingHeaderWord as Header } from '../../format/generated/words.js';
import type { Channel } from './channel.js';
import type { Gate } from './gate.js';

const NO_MEMORY = new SharedArrayBuffer(0);
const TWO_32 = 2 ** 32;

/**
 * A JavaScript thread's end of a ring. hal/protocol/ring.h has the protocol.
 *
 * The writer reserves a window of up to a quarter of the ring, with an id for each slot, so that
 * `claim` and `publish` need no native call until the window is used up. Positions count slots and
 * wrap as 32-bit integers.
 */
export class RingWriter {
  /** The ring's memory, header included, as 32-bit and as 64-bit words. */
  words: Uint32Array = new Uint32Array(NO_MEMORY);
  wide: BigUint64Array = new BigUint64Array(NO_MEMORY);
  /**
   * A bit for each optional field that an event has ever given. The others are still zero in every
   * slot, so the generated writers do not store them.
   */
  usedFields = 0;
  readonly threadId: number;

  private header: Int32Array = new Int32Array(NO_MEMORY);
  private readonly gate: Gate;
  private epoch = 0;
  private position = 0;
  /** The end of the window. */
  private limit = 0;
  private mask = -1;
  private nextId = 0;
  /** The session has `ringCapacity`, so a full ring drops records. */
  private fixed = false;

  constructor(
    readonly channel: Channel,
    /** The recorder's method, for errors. */
    readonly method: string,
    readonly type: number,
    private readonly slotWords: number,
  ) {
    this.gate = channel.gate;
    this.threadId = channel.threadId;
  }

  /** The index in `words` of a free slot, or -1 if there is none or no session. */
  claim(): number {
    if ((this.gate[this.type] !== this.epoch || this.position === this.limit) && !this.refill(1))
      return -1;
    return Header.WORDS + (this.position & this.mask) * this.slotWords;
  }

  /** As `claim`, for a record that `text` follows. The caller stores the text's length. */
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
    this.words[idAt + 1] = id >>> 0 === id ? 0 : id / TWO_32;
    return this.commit(slots) ? id : 0;
  }

  /** Hands over the claimed slots. False if the session ended first, and the record is not in it. */
  commit(slots: number): boolean {
    const { header, position } = this;
    const next = (position + slots) | 0;
    // The collector changes the word as it reads it for the last time.
    if (Atomics.compareExchange(header, Header.writePosition, position, next) !== position)
      return false;
    this.position = next;
    return true;
  }

  countFiltered(): void {
    if (this.join()) Atomics.add(this.header, Header.filtered, 1);
  }

  release(): void {
    this.epoch = this.position = this.limit = 0;
    this.adopt(NO_MEMORY, 0);
  }

  private freeSlots(): number {
    return this.mask + 1 - ((this.position - Atomics.load(this.header, Header.readPosition)) | 0);
  }

  /** Reserves a new window of at least `slots`. If there is no room, counts a drop. */
  private refill(slots: number): boolean {
    if (!this.join()) return false;
    const { backend } = this.channel;
    const quarter = (this.mask + 1) >> 2;
    if (!this.fixed) {
      // Rather than drop a record, empty the ring on this thread. That takes about a millisecond.
      if (this.freeSlots() < slots) backend.drain();
      else if (this.freeSlots() <= 2 * quarter) backend.nudge();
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

  /** Attaches the ring to the active session, if it is not yet. False if there is none. */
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
    this.usedFields = 0;
  }
}
