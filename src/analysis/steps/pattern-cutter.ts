// Cuts one process's launches into the turns of a pattern, and tells which of those are steps.
import { textKey } from '../../base/text-key.js';
import type { Symbols } from '../../model/symbols.js';
import type { Host } from '../time-order/host.js';
import type { Work } from '../time-order/work.js';
import { WaitWatcher, type LaunchPattern } from './launch-pattern.js';

/** A turn is a step if it has this share of the usual launches, whatever else it has. */
const LIKENESS = 0.8;

interface Launched {
  isAnchor: boolean;
  /** In a usual turn, and so far in the turn numbered `turn`. */
  usual: number;
  count: number;
  turn: number;
}

export class PatternCutter {
  private readonly watcher = new WaitWatcher();
  private readonly byKernel: (Launched | undefined)[] = [];
  private readonly length: number;
  private untilCut = 0;
  private turn = 0;
  private usualLaunches = 0;

  constructor(
    readonly pattern: LaunchPattern,
    private readonly symbols: Symbols,
  ) {
    this.length = [...pattern.usual.values()].reduce((a, b) => a + b);
  }

  /** Call for each kernel, in order of their starts. */
  startsTurn(work: Work, i: number, host: Host): boolean {
    const { anchor, offset } = this.pattern;
    const matches =
      this.launched(work.kernel[i]).isAnchor && (anchor.shape ?? work.shape[i]) === work.shape[i];
    const isAnchor = anchor.afterWait ? this.watcher.next(work, i, host, matches) : matches;
    const due = this.untilCut > 0 && --this.untilCut === 0;
    if (isAnchor) this.untilCut = offset;
    return due || (isAnchor && offset === 0);
  }

  /** Counts a kernel towards the present turn. */
  count(kernel: number): void {
    const launched = this.launched(kernel);
    if (launched.turn !== this.turn) [launched.turn, launched.count] = [this.turn, 0];
    if (++launched.count <= launched.usual) this.usualLaunches++;
  }

  /** The present turn has had all of the usual launches. */
  get turnIsFull(): boolean {
    return this.usualLaunches === this.length;
  }

  /** Returns whether the turn was a step. */
  endTurn(): boolean {
    const alike = this.usualLaunches >= LIKENESS * this.length;
    this.usualLaunches = 0;
    this.turn++;
    return alike;
  }

  private launched(kernel: number): Launched {
    const known = this.byKernel[kernel];
    if (known) return known;
    const { anchor, usual } = this.pattern;
    const symbol = this.symbols.symbol(Math.floor(kernel / 3));
    const isAnchor = symbol === anchor.symbol;
    while (this.byKernel.length < kernel) this.byKernel.push(undefined);
    return (this.byKernel[kernel] = {
      isAnchor,
      usual: usual.get(textKey(symbol)) ?? 0,
      count: 0,
      turn: 0,
    });
  }
}
