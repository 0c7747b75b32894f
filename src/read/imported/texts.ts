import { HalprofError } from '../../base/errors.js';

const MAX_BYTES = 1 << 30;

function hashOf(bytes: Uint8Array, from: number, to: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = from; i < to; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return hash ^ (hash >>> 15);
}

/**
 * Numbers each distinct text, from 0 for the empty one. It works on UTF-8, so that a parser makes no
 * string for a name that it has met before. test/bench/import.js protects this.
 */
export class Texts {
  private bytes = Buffer.allocUnsafeSlow(1 << 12);
  /** Text `id` lies in `bytes` from `ends[id - 1]` to `ends[id]`. */
  private readonly ends = [0];
  /** Ids, by open addressing, with 0 for a free slot. At most half full. */
  private slots = new Int32Array(256);

  id(text: string): number {
    const bytes = Buffer.from(text);
    return this.idOfBytes(bytes, 0, bytes.length);
  }

  idOfBytes(source: Uint8Array, from: number, to: number): number {
    if (from === to) return 0;
    const slot = this.find(source, from, to);
    return this.slots[slot] || this.insert(slot, source.subarray(from, to));
  }

  /** As `idOfBytes`, but 0 for a text that has no id yet. */
  knownId(source: Uint8Array, from: number, to: number): number {
    return this.slots[this.find(source, from, to)];
  }

  text(id: number): string {
    return id === 0 ? '' : this.bytes.toString('utf8', this.ends[id - 1], this.ends[id]);
  }

  byteLength(id: number): number {
    return id === 0 ? 0 : this.ends[id] - this.ends[id - 1];
  }

  copy(id: number, target: Uint8Array, at: number): void {
    const { bytes, ends } = this;
    for (let i = id && ends[id - 1], end = ends[id]; i < end;) target[at++] = bytes[i++];
  }

  private find(source: Uint8Array, from: number, to: number): number {
    const { slots, ends, bytes } = this;
    const mask = slots.length - 1;
    for (let slot = hashOf(source, from, to) & mask; ; slot = (slot + 1) & mask) {
      const id = slots[slot];
      if (id === 0) return slot;
      let own = ends[id - 1];
      if (ends[id] - own !== to - from) continue;
      let i = from;
      while (i < to && source[i] === bytes[own++]) i++;
      if (i === to) return slot;
    }
  }

  private insert(slot: number, text: Uint8Array): number {
    const { ends, bytes } = this;
    const start = ends[ends.length - 1];
    const end = start + text.length;
    if (end > MAX_BYTES) {
      const message = "the trace has over 1 GiB of distinct names, which is halprof's limit";
      throw new HalprofError('RESOURCE_EXHAUSTED', message);
    }
    if (end > bytes.length) bytes.copy((this.bytes = Buffer.allocUnsafeSlow(2 * end)), 0, 0, start);
    this.bytes.set(text, start);
    const id = (this.slots[slot] = ends.push(end) - 1);
    if (2 * id > this.slots.length) {
      this.slots = new Int32Array(2 * this.slots.length);
      for (let i = 1; i <= id; i++) this.slots[this.find(this.bytes, ends[i - 1], ends[i])] = i;
    }
    return id;
  }
}
