// Cuts one process's launches into the turns of a pattern, and tells which of those are steps.
import { textKey } from '../../base/text-key.js';
import type { Scopes } from '../../model/scopes.js';
import { symbolOfKernel } from '../../model/symbols.js';
import type { Work } from '../time-order/work.js';
import { Turn, type Host } from '../wasm.generated.js';
import { followsWait, type LaunchPattern } from './launch-pattern.js';

/** A turn is a step if it has this share of the usual launches, whatever else it has. */
const LIKENESS = 0.8;

/** WebAssembly counts most kernels by itself. These methods are for those near a cut. */
export class PatternCutter {
  readonly turn: Turn;

  constructor(
    readonly pattern: LaunchPattern,
    private readonly scopes: Scopes,
  ) {
    const { shape } = pattern.anchor;
    this.turn = Turn.make(
      scopes.arena,
      [...pattern.usual.values()].reduce((a, b) => a + b),
    );
    [this.turn.anyShape, this.turn.shape] = [shape === undefined, shape ?? 0];
  }

  /** Call for each kernel in order of their starts, and then count it in `turn`. */
  startsTurn(work: Work, i: number, host: Host): boolean {
    const [{ anchor, offset }, { turn }] = [this.pattern, this];
    this.describe(work.kernel[i]);
    const isAnchor =
      turn.matchesAnchor(work.columns, i) &&
      (!anchor.afterWait || followsWait(work, i, host, turn.submittedNs));
    const due = turn.untilCut > 0 && --turn.untilCut === 0;
    if (isAnchor) turn.untilCut = offset;
    return due || (isAnchor && offset === 0);
  }

  /** The present turn has had all of the usual launches. */
  get turnIsFull(): boolean {
    return this.turn.usualLaunches === this.turn.length;
  }

  /** Returns whether the turn was a step. */
  endTurn(): boolean {
    const { turn } = this;
    const alike = turn.usualLaunches >= LIKENESS * turn.length;
    turn.usualLaunches = turn.times = 0;
    turn.number++;
    return alike;
  }

  private describe(id: number): void {
    const kernel = this.turn.kernel(id);
    if (kernel.known) return;
    const { anchor, usual } = this.pattern;
    const symbol = this.scopes.symbols.symbol(symbolOfKernel(id));
    kernel.isAnchor = symbol === anchor.symbol;
    kernel.usual = usual.get(textKey(symbol)) ?? 0;
    kernel.known = true;
  }
}
