import type { Device, Process } from '../model/scopes.js';

export interface MemoryEvent {
  ns: number;
  opens: boolean;
  /** It was allocated before its session or file began, and found live at `ns`. */
  earlier: boolean;
  /** Into `KINDS`. */
  kind: number;
  id: number | bigint;
  /** How many allocations it stands for. A file's opening adds up the smallest. */
  count: number;
  bytes: number;
  flags: number;
  stackId: number;
  process: Process;
  device: Device;
  selected: boolean;
}

const enum Cell {
  Ns,
  Bytes,
  Count,
  Flags,
  StackId,
  /** The kind, above the three booleans. */
  Bits,
  SIZE,
}

const [OPENS, SELECTED, EARLIER, KIND_SHIFT] = [1, 2, 4, 3];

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
  put(event: MemoryEvent): number {
    const { ns, opens, earlier, kind, id, bytes, process, device, selected } = event;
    const slot = this.freeSlots.pop() ?? this.ids.length;
    const at = slot * Cell.SIZE;
    if (at === this.cells.length) {
      const old = this.cells;
      (this.cells = new Float64Array(2 * old.length)).set(old);
    }
    this.cells[at + Cell.Ns] = ns;
    this.cells[at + Cell.Bytes] = bytes;
    this.cells[at + Cell.Bits] =
      (kind << KIND_SHIFT) |
      (opens ? OPENS : 0) |
      (selected ? SELECTED : 0) |
      (earlier ? EARLIER : 0);
    this.cells[at + Cell.Count] = event.count;
    this.cells[at + Cell.Flags] = event.flags;
    this.cells[at + Cell.StackId] = event.stackId;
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
      earlier: (bits & EARLIER) !== 0,
      kind: bits >> KIND_SHIFT,
      id: this.ids[slot],
      count: this.cells[slot * Cell.SIZE + Cell.Count],
      bytes: this.cells[slot * Cell.SIZE + Cell.Bytes],
      flags: this.cells[slot * Cell.SIZE + Cell.Flags],
      stackId: this.cells[slot * Cell.SIZE + Cell.StackId],
      process: this.processes[slot],
      device: this.devices[slot],
      selected: (bits & SELECTED) !== 0,
    };
  }
}
