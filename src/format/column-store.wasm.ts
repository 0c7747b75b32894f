// One chunk's records as columns of 32-bit words, and the way to and from rows.
import { allocate, I32s, release } from '../base/memory.wasm';
import { firstOther, transpose } from '../base/vectors.wasm';

/** A key table has the latest row in each of its slots. */
const KEY_BITS = 12;
export const KEY_SLOTS = 1 << KEY_BITS;

function copyMirrored(from: usize, fromStep: usize, to: usize, toStep: usize): void {
  const a = v128.load(from);
  const b = v128.load(from + fromStep);
  const c = v128.load(from + 2 * fromStep);
  const d = v128.load(from + 3 * fromStep);
  inline.always(transpose(a, b, c, d, to, toStep));
}

/** Fills `latest` with the latest earlier row that has each row's key, or -1. `slots` starts as -1s. */
export function findLatest(a: I32s, b: I32s, slots: I32s, latest: I32s, from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const slot = (((a[i] * 0x9e3779b1) ^ b[i]) * 0x85ebca6b) >>> (32 - KEY_BITS);
    latest[i] = slots[slot];
    slots[slot] = i;
  }
}

/**
 * Each column has room for loops that run up to 16 rows past its end. The word before it is zero, and
 * stands for the row before the first.
 */
@unmanaged
export class ColumnStore {
  count: i32 = 0;
  private pitch: usize = 0;
  private data: usize = 0;
  private capacity: usize = 0;

  /** Makes room for this many rows and columns, whose words are not set. */
  reset(count: i32, width: i32): void {
    this.count = count;
    // An odd number of cache lines, so that the columns do not compete for the same ones.
    this.pitch = 64 * (((count >> 4) + 3) | 1);
    const bytes = this.pitch * (width + 4);
    if (bytes > this.capacity) {
      release(this.data);
      this.data = allocate((this.capacity = bytes + (bytes >> 2)));
    }
    for (let column = 0; column < width; column++) this.column(column)[-1] = 0;
  }

  @inline
  column(column: i32): I32s {
    return changetype<I32s>(this.data + 16 + (column as usize) * this.pitch);
  }

  varies(column: i32): bool {
    const words = this.column(column);
    return firstOther(words, words[0], 0, this.count) < this.count;
  }

  /** Fills the four columns from `column` on, for the `count` rows at `rows`, which start with row `first`. */
  takeFour(column: i32, rows: usize, stride: usize, first: i32, count: i32): void {
    const pitch = this.pitch;
    const to = this.column(column).addressOf(first);
    rows += 4 * column;
    for (let i: usize = 0; i < (count as usize); i += 4)
      inline.always(copyMirrored(rows + i * stride, stride, to + 4 * i, pitch));
  }

  /** The same for all columns. */
  takeRows(rows: usize, stride: usize, first: i32, count: i32): void {
    for (let column = 0; column < (stride as i32) >> 2; column += 4)
      this.takeFour(column, rows, stride, first, count);
  }

  /** Writes `count` rows, from row `first` on. There must be room for four more at `rows`. */
  giveRows(rows: usize, stride: usize, first: i32, count: i32): void {
    const pitch = this.pitch;
    // A row's last square may spill into the next row, so that one is written first.
    for (let field = (stride + 15) & ~15; field > 0;) {
      field -= 16;
      const from = this.column((field >> 2) as i32).addressOf(first);
      for (let i: usize = 0; i < (count as usize); i += 4)
        inline.always(copyMirrored(from + 4 * i, pitch, rows + i * stride + field, stride));
    }
  }
}
