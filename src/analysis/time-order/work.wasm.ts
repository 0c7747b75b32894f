// The loops over held work. test/bench/summary.js protects them.
import { dispose, F64s, I32s, newZeros, unset } from '../../base/memory.wasm';

/** The `shape` of the first kernel of a graph. Other shapes are not negative. */
const GRAPH_START = -1;

/** The columns of a `Work`, as WebAssembly takes them. */
@unmanaged
export class WorkColumns {
  startNs: F64s = unset<F64s>();
  endNs: F64s = unset<F64s>();
  submitNs: F64s = unset<F64s>();
  kernel: I32s = unset<I32s>();
  queue: I32s = unset<I32s>();
  kind: I32s = unset<I32s>();
  threadId: I32s = unset<I32s>();
  step: I32s = unset<I32s>();
  shape: I32s = unset<I32s>();
  node: I32s = unset<I32s>();

  constructor() {}

  /** Fills in `shape` and `node` from row `first` on, from the columns of the spans in `order`. */
  setShapes(
    first: i32,
    order: I32s,
    count: i32,
    x: I32s,
    y: I32s,
    z: I32s,
    graph: I32s,
    graphNode: I32s,
  ): void {
    for (let at = 0; at < count; at++) {
      const i = order[at];
      const node = select(graphNode[i], 0, graph[i] !== 0);
      const hash = (x[i] ^ (y[i] * 0x9e3779b1) ^ (z[i] * 0x85ebca6b)) & 0x7fffffff;
      this.node[first + at] = node;
      this.shape[first + at] = graph[i] !== 0 && node === 0 ? GRAPH_START : hash;
    }
  }

  /** Lists the queues of the rows in `order`, each once, and returns how many. All are below `limit`. */
  listQueues(order: I32s, count: i32, limit: i32, into: I32s): i32 {
    const seen = newZeros<u8>(limit);
    const queues = this.queue;
    let listed = 0;
    for (let at = 0; at < count; at++) {
      const queue = queues[order[at]];
      if (seen[queue]) continue;
      seen[queue] = 1;
      into[listed++] = queue;
    }
    dispose(seen);
    return listed;
  }
}

/** Moves bytes down within the arena, which `copyWithin` does slowly in shared memory. */
export function moveBytes(to: usize, from: usize, bytes: usize): void {
  memory.copy(to, from, bytes);
}

/** Sorts rows into those to hand on and those to keep. Its arrays are by session, but for `sessionOf`. */
@unmanaged
export class WorkSplit {
  /** By queue. */
  sessionOf: I32s = unset<I32s>();
  /** Work that starts after this is kept. */
  horizonNs: F64s = unset<F64s>();
  /** The earliest start or submit time of what is kept. */
  settledNs: F64s = unset<F64s>();
  due: I32s = unset<I32s>();
  kept: I32s = unset<I32s>();

  constructor() {}

  /** The rows from `from` to `to` are kept. With `holdsBack`, so are the older ones that start after them. */
  keepRecent(work: WorkColumns, from: i32, to: i32, holdsBack: bool): void {
    for (let row = from; row < to; row++) {
      const session = this.sessionOf[work.queue[row]];
      if (holdsBack && work.startNs[row] < this.horizonNs[session])
        this.horizonNs[session] = work.startNs[row];
      this.unsettle(work, session, row);
    }
  }

  /** Puts each of the first `count` rows in `due` or in `kept`, and returns how many are due. */
  splitOlder(work: WorkColumns, count: i32): i32 {
    let due = 0;
    for (let row = 0; row < count; row++) {
      const session = this.sessionOf[work.queue[row]];
      if (work.startNs[row] <= this.horizonNs[session]) this.due[due++] = row;
      else {
        this.kept[row - due] = row;
        this.unsettle(work, session, row);
      }
    }
    return due;
  }

  @inline
  private unsettle(work: WorkColumns, session: i32, row: i32): void {
    const settledNs = this.settledNs;
    if (work.submitNs[row] < settledNs[session]) settledNs[session] = work.submitNs[row];
    if (work.startNs[row] < settledNs[session]) settledNs[session] = work.startNs[row];
  }
}
