import type { Device, Process } from '../model/scopes.js';

export interface MemoryEvent {
  ns: number;
  opens: boolean;
  kind: number;
  id: number | bigint;
  bytes: number;
  process: Process;
  device: Device;
  selected: boolean;
}

const enum Cell {
  Ns,
  Bytes,
  /** The kind, above the two flags. */
  Bits,
  SIZE,
}

const [OPENS, SELECTED, KIND_SHIFT] = [1, 2, 2];

/**
 * Holds events by slot number. As objects they would live long enough to be promoted, and V8 lets
 * such garbage grow to several times the live heap.
 */
export class MemoryEventStore {
  private cells = new Float64Array(64 * Cell.SIZE);
  private readonly ids: MemoryEvent['id'][] = [];
  private readonly processes: Process[] = [];
  private readonly devices: Device[] = [];
  private readonly freeSlots: number[] = [];

  /** Returns the event's slot. */
  put({ ns, opens, kind, id, bytes, process, device, selected }: MemoryEvent): number {
    const slot = this.freeSlots.pop() ?? this.ids.length;
    const at = slot * Cell.SIZE;
    if (at === this.cells.length) {
      const old = this.cells;
      (this.cells = new Float64Array(2 * old.length)).set(old);
    }
    this.cells[at + Cell.Ns] = ns;
    this.cells[at + Cell.Bytes] = bytes;
    this.cells[at + Cell.Bits] =
      (kind << KIND_SHIFT) | (opens ? OPENS : 0) | (selected ? SELECTED : 0);
    this.ids[slot] = id;
    this.processes[slot] = process;
    this.devices[slot] = device;
    return slot;
  }

  nsOf(slot: number): number {
    return this.cells[slot * Cell.SIZE + Cell.Ns];
  }

  /** Frees the slot. */
  take(slot: number): MemoryEvent {
    this.freeSlots.push(slot);
    const bits = this.cells[slot * Cell.SIZE + Cell.Bits];
    return {
      ns: this.nsOf(slot),
      opens: (bits & OPENS) !== 0,
      kind: bits >> KIND_SHIFT,
      id: this.ids[slot],
      bytes: this.cells[slot * Cell.SIZE + Cell.Bytes],
      process: this.processes[slot],
      device: this.devices[slot],
      selected: (bits & SELECTED) !== 0,
    };
  }
}
