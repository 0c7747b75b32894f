import { invalid } from '../base/errors.js';
import { compileGlob } from '../base/glob.js';
import type { Process } from './scopes.js';
import type { Symbols } from './symbols.js';

/** The part of a capture to look at. All that is set must match. Problems are never left out. */
export interface Selection {
  /** A session id. */
  session?: number | undefined;
  pid?: number | undefined;
  rank?: number | undefined;
  device?: number | undefined;
  /** A glob for a kernel's whole name or symbol. */
  name?: string | undefined;
  /** A glob for the whole name of a range. Kernels, calls and copies inside one are kept. */
  range?: string | undefined;
  /** A glob for the whole name of the ranges that are steps. By default steps are looked for. */
  step?: string | undefined;
  /** Events that start from this time on, in nanoseconds since the capture began. */
  fromNs?: number | undefined;
  /** Events that start before this time. */
  toNs?: number | undefined;
}

const NUMBERS = ['session', 'pid', 'rank', 'device', 'fromNs', 'toNs'] as const;
const GLOBS = ['name', 'range', 'step'] as const;
export const SELECTION_KEYS = [...NUMBERS, ...GLOBS] as const;

/** A checked selection, bound to one reading. */
export class Selector {
  readonly fromNs: number;
  readonly toNs: number;
  readonly windowed: boolean;
  /** Whether some events of a selected process may be left out. */
  readonly narrow: boolean;
  /** Whether only some events of a selected kernel may be left in. */
  readonly partsKernels: boolean;
  readonly byRange: boolean;
  /** Whether kernels may be left out from between those that are kept. */
  readonly leavesHoles: boolean;
  /** Whether a range of this name is selected, whatever lies around it. */
  readonly hasRange: (name: string) => boolean;
  private readonly glob: ((name: string) => boolean) | undefined;
  private readonly verdicts = new Map<number, boolean>();

  constructor(
    private readonly selection: Selection,
    private readonly symbols: Symbols,
  ) {
    const refuse = (key: keyof Selection, expected: string): never => {
      throw invalid(`${key} must be ${expected}, not ${String(selection[key])}`);
    };
    for (const key of NUMBERS) {
      if (selection[key] !== undefined && !Number.isFinite(selection[key])) refuse(key, 'a number');
    }
    const { name, range, device, fromNs = -Infinity, toNs = Infinity } = selection;
    for (const key of GLOBS) {
      if (selection[key] !== undefined && typeof selection[key] !== 'string')
        refuse(key, 'a string');
    }
    if (toNs <= fromNs) {
      throw invalid('the time window must end after it starts');
    }
    [this.fromNs, this.toNs] = [fromNs, toNs];
    this.glob = name === undefined ? undefined : compileGlob(name);
    this.windowed = fromNs > -Infinity || toNs < Infinity;
    this.byRange = range !== undefined;
    this.hasRange = range === undefined ? () => true : compileGlob(range);
    this.leavesHoles = this.byRange || name !== undefined;
    this.partsKernels = this.windowed || this.byRange || device !== undefined;
    this.narrow = this.partsKernels || name !== undefined;
  }

  /** Records of a whole session belong to each of its processes. */
  hasProcess({ session, id, pid, rank }: Process): boolean {
    const wanted = this.selection;
    if (wanted.session !== undefined && wanted.session !== Number(session.facts.id)) return false;
    const matches = (process: { pid: number | null; rank: number | null }): boolean =>
      (wanted.pid ?? process.pid) === process.pid && (wanted.rank ?? process.rank) === process.rank;
    return (
      matches({ pid, rank }) || (id === 0 && [...session.facts.processes.values()].some(matches))
    );
  }

  hasDevice(number: number | null): boolean {
    return (this.selection.device ?? number) === number;
  }

  /** An unknown time, NaN, is in no window. */
  hasTime(ns: number): boolean {
    return !this.windowed || (ns >= this.fromNs && ns < this.toNs);
  }

  hasSymbol(index: number): boolean {
    if (!this.glob) return true;
    let verdict = this.verdicts.get(index);
    if (verdict === undefined) {
      verdict = this.glob(this.symbols.symbol(index)) || this.glob(this.symbols.name(index));
      this.verdicts.set(index, verdict);
    }
    return verdict;
  }
}
