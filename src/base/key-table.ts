/** Eight signed 32-bit words. */
export type Key = [number, number, number, number, number, number, number, number];

const WORDS = 8;

/**
 * Numbers each distinct key from 0, without making an object for it. It is `IdTable` for wider keys.
 * test/bench/summary.js protects `idOf`.
 */
export class KeyTable {
  size = 0;
  /** While this is set, a new key goes here and not in the table. Its id is -2 less its place. */
  refused: Key[] | undefined = undefined;
  private keys = new Int32Array(16 * WORDS);
  /** Each holds an id plus 1, or 0. Open addressing, at most a quarter full. */
  private slots = new Int32Array(64);

  /** Numbers the key if it is new. */
  idOf(
    a: number,
    b: number,
    c: number,
    d: number,
    e: number,
    f: number,
    g: number,
    h: number,
  ): number {
    const { keys, slots } = this;
    const mask = slots.length - 1;
    const first = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
    const second = Math.imul(d, 0x27d4eb2f) ^ Math.imul(e, 0x165667b1) ^ Math.imul(f, 0x2c1b3c6d);
    const mixed = first ^ second ^ Math.imul(g ^ (h << 11), 0x297a2d39);
    let slot = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> Math.clz32(mask);
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const id = slots[slot] - 1;
      const at = id * WORDS;
      const low = (keys[at] ^ a) | (keys[at + 1] ^ b) | (keys[at + 2] ^ c) | (keys[at + 3] ^ d);
      const high = (keys[at + 4] ^ e) | (keys[at + 5] ^ f) | (keys[at + 6] ^ g);
      if ((low | high | (keys[at + 7] ^ h)) === 0) return id;
    }
    return this.insert(slot, [a, b, c, d, e, f, g, h]);
  }

  keyOf(id: number): Key {
    const key = [];
    for (let at = id * WORDS; key.length < WORDS; at++) key.push(this.keys[at]);
    return key as Key;
  }

  private insert(slot: number, key: Key): number {
    if (this.refused) return -1 - this.refused.push(key);
    const id = this.size++;
    this.keys.set(key, id * WORDS);
    this.slots[slot] = id + 1;
    if (this.size * WORDS < this.keys.length) return id;
    const all = Array.from({ length: this.size }, (_, known) => this.keyOf(known));
    this.keys = new Int32Array(2 * this.keys.length);
    this.slots = new Int32Array(2 * this.slots.length);
    this.size = 0;
    for (const known of all) this.idOf(...known);
    return id;
  }
}
