const EMPTY = -1;

/** Where a key's slot starts, or the empty slot in which it belongs. */
function find(slots: Int32Array, a: number, b: number, c: number): number {
  const mask = slots.length - 1;
  const mixed = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
  let at = ((mixed ^ (mixed >>> 15)) << 2) & mask;
  while ((slots[at] ^ a) | (slots[at + 1] ^ b) | (slots[at + 2] ^ c) && slots[at + 3] !== EMPTY) {
    at = (at + 4) & mask;
  }
  return at;
}

/**
 * Maps three 32-bit words to an index, without making a key object: a `Map` would need a string or
 * a bigint for every dispatch.
 */
export class IdTable {
  /** Four words a slot: the key, then its value. Open addressing, at most an eighth full. */
  private slots = new Int32Array(4 * 16).fill(EMPTY);
  private size = 0;

  /** Returns -1 for an unknown key. */
  get(a: number, b: number, c: number): number {
    return this.slots[find(this.slots, a | 0, b | 0, c | 0) + 3];
  }

  values(): number[] {
    return [...this.slots].filter((value, at) => at % 4 === 3 && value !== EMPTY);
  }

  set(a: number, b: number, c: number, value: number): void {
    const at = find(this.slots, a | 0, b | 0, c | 0);
    const added = this.slots[at + 3] === EMPTY;
    this.slots.set([a, b, c, value], at);
    if (!added || ++this.size * 32 <= this.slots.length) return;
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2).fill(EMPTY);
    for (let from = 0; from < old.length; from += 4) {
      if (old[from + 3] === EMPTY) continue;
      const to = find(this.slots, old[from], old[from + 1], old[from + 2]);
      this.slots.set(old.subarray(from, from + 4), to);
    }
  }
}
