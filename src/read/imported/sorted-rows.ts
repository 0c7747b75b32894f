// An external merge sort of rows of numbers, which puts a trace of any size in order of time.
import { Heap } from '../../base/heap.js';
import { ScratchFile } from './scratch-file.js';

const RUN_ROWS = 1 << 17;
/** How much of each run on disk a merge holds. */
const BLOCK_ROWS = 1 << 10;

/** One sorted run, and the row of it that is next: `cells` from `at` on. */
export interface Row {
  cells: Float64Array;
  at: number;
}

interface Run extends Row {
  index: number;
  /** Where its unread rows lie in the file, in bytes. */
  position: number;
  end: number;
}

const before = (a: Run, b: Run): boolean =>
  (a.cells[a.at] - b.cells[b.at] || a.cells[a.at + 1] - b.cells[b.at + 1] || a.index - b.index) < 0;

/** Rows come back ordered by their first cell, then their second, and then as they were added. */
export class SortedRows {
  /** Holds the row that `add` made. */
  cells: Float64Array;
  private count = 0;
  private sorted = new Float64Array(0);
  private readonly file = new ScratchFile();
  private readonly runs: { position: number; end: number }[] = [];

  constructor(private readonly width: number) {
    this.cells = new Float64Array(64 * width);
  }

  /** Makes a row of zeros, and returns where it starts in `cells`. */
  add(): number {
    if (this.count === RUN_ROWS) this.spill();
    const at = this.count++ * this.width;
    if (at === this.cells.length) {
      const old = this.cells;
      (this.cells = new Float64Array(2 * at)).set(old);
    }
    return at;
  }

  /** Starts a reading. No row may be added afterwards. */
  read(): RowCursor {
    const none = new Float64Array(0);
    const runs: Run[] = this.runs.map((run, index) => ({ ...run, index, cells: none, at: 0 }));
    runs.push({ position: 0, end: 0, index: runs.length, cells: this.sort(), at: 0 });
    return new RowCursor(runs, this.width, this.file);
  }

  close(): void {
    this.file.close();
  }

  private sort(): Float64Array {
    const { cells, width, count } = this;
    // A plain array, because its sort is quick on the long ordered stretches that traces have.
    const order: number[] = [];
    for (let i = 0; i < count; i++) order.push(i * width);
    order.sort((a, b) => cells[a] - cells[b] || cells[a + 1] - cells[b + 1]);
    if (this.sorted.length < count * width) this.sorted = new Float64Array(count * width);
    const { sorted } = this;
    for (let i = 0, to = 0; i < count; i++) {
      for (let from = order[i], end = from + width; from < end;) sorted[to++] = cells[from++];
    }
    return sorted.subarray(0, count * width);
  }

  private spill(): void {
    this.runs.push({ position: this.file.append(this.sort()), end: this.file.size });
    this.cells.fill(0);
    this.count = 0;
  }
}

export class RowCursor {
  private readonly heap = new Heap<Run>(before);

  constructor(
    runs: Run[],
    private readonly width: number,
    private readonly file: ScratchFile,
  ) {
    for (const run of runs) if (run.cells.length > 0 || this.refill(run)) this.heap.push(run);
  }

  /** Undefined at the end. It lasts until `advance`. */
  get row(): Row | undefined {
    return this.heap.first;
  }

  advance(): void {
    const run = this.heap.first as Run;
    if ((run.at += this.width) < run.cells.length || this.refill(run)) this.heap.firstChanged();
    else this.heap.removeFirst();
  }

  private refill(run: Run): boolean {
    const length = Math.min(BLOCK_ROWS * this.width, (run.end - run.position) / 8);
    if (length === 0) return false;
    if (run.cells.length !== length) run.cells = new Float64Array(length);
    this.file.read(run.cells, run.position);
    run.position += run.cells.byteLength;
    run.at = 0;
    return true;
  }
}
