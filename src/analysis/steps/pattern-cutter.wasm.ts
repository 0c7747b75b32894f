// test/bench/summary.js protects this.
import { dispose, larger, List } from '../../base/memory.wasm';
import { WorkColumns } from '../time-order/work.wasm';

/** What a `Turn` knows of one kernel. */
@unmanaged
export class TurnKernel {
  /** Its launches in a usual turn, and so far in the turn numbered `turn`. */
  usual!: i32;
  count!: i32;
  turn!: i32;
  isAnchor!: bool;
  /** JavaScript has set `usual` and `isAnchor`. */
  known!: bool;
}

/** The turn of a pattern that one process is in. */
@unmanaged
export class Turn {
  /** The latest submit time of any kernel so far. */
  submittedNs: f64 = -Infinity;
  /** The address of its step's times, or 0 between steps. */
  times: usize = 0;
  number: i32 = 0;
  /** How many more launches there are until the next turn starts, or 0 if its anchor has not come. */
  untilCut: i32 = 0;
  /** How many of the usual launches it has had, and how many those are. */
  usualLaunches: i32 = 0;
  readonly length: i32;
  private readonly kernels: List<TurnKernel> = new List<TurnKernel>();
  /** That of the anchor, unless any will do. */
  shape: i32 = 0;
  anyShape: bool = true;

  constructor(length: i32) {
    this.length = length;
  }

  /** It moves when a higher id is asked for. */
  kernel(id: i32): TurnKernel {
    return this.kernels.ensure(id);
  }

  /** Whether the kernel in row `i`, which must be known, has the anchor's symbol and shape. */
  matchesAnchor(work: WorkColumns, i: i32): bool {
    return (
      this.kernels.at(work.kernel[i]).isAnchor && (this.anyShape || work.shape[i] === this.shape)
    );
  }

  /** Counts the kernel in row `i` towards this turn. */
  count(work: WorkColumns, i: i32): void {
    const kernel = this.kernels.at(work.kernel[i]);
    if (kernel.turn !== this.number) kernel.count = 0;
    kernel.turn = this.number;
    this.usualLaunches += i32(++kernel.count <= kernel.usual);
    this.submittedNs = larger(this.submittedNs, work.submitNs[i]);
  }

  /** Counts the kernel and returns true, if it lies well inside a step. */
  @inline
  goesOnWith(work: WorkColumns, i: i32): bool {
    if (this.times === 0 || this.untilCut === 1 || this.usualLaunches === this.length) return false;
    if (!this.kernel(work.kernel[i]).known || this.matchesAnchor(work, i)) return false;
    this.untilCut -= i32(this.untilCut > 0);
    this.count(work, i);
    return true;
  }

  free(): void {
    this.kernels.free();
    dispose(this);
  }
}
