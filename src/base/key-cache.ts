import type { Arena } from './arena.js';
import { gatherInts, KeyTable } from './wasm.generated.js';

/** Eight signed 32-bit words. */
export type Key = [number, number, number, number, number, number, number, number];

export function keyOf(table: KeyTable, id: number): Key {
  const at = table.addressOf(id);
  const view = table.arena.viewWith(at);
  const word = (index: number): number => view.getInt32(at + 4 * index, true);
  return [word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)];
}

/** Past this many keys it starts again, so that no input can make it grow without end. */
const MAX_KEYS = 1 << 17;

/** Turns up to three columns into one, by a function that is called only for each distinct row. */
export class KeyCache {
  private readonly table: KeyTable;
  private values: Int32Array = new Int32Array(0);
  private found: Int32Array = new Int32Array(0);
  private zeros: Int32Array = new Int32Array(0);

  constructor(private readonly arena: Arena) {
    this.table = KeyTable.make(arena);
  }

  /**
   * The value of each of `count` rows, which lasts until the next call. Equal rows of one `scope` must
   * have equal values. `valueOf` is given unsigned words.
   */
  lookUp(
    scope: number,
    columns: readonly Int32Array[],
    count: number,
    valueOf: (a: number, b: number, c: number) => number,
  ): Int32Array {
    const { arena, table } = this;
    if (table.size() > MAX_KEYS) table.clear();
    const known = table.size();
    const found = (this.found = arena.scratch(this.found, count));
    if (columns.length < 3 && this.zeros.length < count)
      this.zeros = arena.atLeast(this.zeros, count).fill(0);
    const [a, b = this.zeros, c = this.zeros] = columns;
    table.numberShortRows(scope, a, b, c, found, count);
    const size = table.size();
    const values = (this.values = arena.atLeast(this.values, size));
    for (let id = known; id < size; id++) {
      const key = keyOf(table, id);
      values[id] = valueOf(key[1] >>> 0, key[2] >>> 0, key[3] >>> 0);
    }
    gatherInts(arena, values, found, found, count);
    return found;
  }

  clear(): void {
    this.table.clear();
  }
}
