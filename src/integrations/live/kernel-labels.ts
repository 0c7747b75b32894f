// Chooses the kernels that get a series of their own in a metrics system, which pays for each series.
import { kernelLabel } from '../../base/kernel-label.js';
import { claim, shortNames } from '../../base/short-name.js';
import { textKey } from '../../base/text-key.js';
import {
  kernelOf,
  OTHER_KERNELS,
  symbolOfKernel,
  TIMING_SOURCES,
  type Symbols,
  type TimingSource,
} from '../../model/symbols.js';

const MAX_LABELS = 100;
const REVIEW_NS = 10e9;
/** A kernel that took this share of the time since the last review takes a lesser one's label. */
const WORTHY_SHARE = 1 / MAX_LABELS;
/** What a label's kernel took counts this much less at each review: by half in about a minute. */
const DECAY = 0.9;

/** The same object for as long as a kernel has its series. */
export interface KernelLabel {
  /** Short, and different from the others of its source. */
  readonly text: string;
  readonly source: TimingSource;
}

interface Entry extends KernelLabel {
  name: string;
  short: string;
  weightNs: number;
}

/** The first kernels get the labels, and lose them to those that take more time. The rest share one. */
export class KernelLabels {
  /** By source and symbol, which outlast a session. */
  readonly #entries = new Map<string, Entry>();
  readonly #others = TIMING_SOURCES.map((source) => ({ text: OTHER_KERNELS, source }));
  #symbols: Symbols | undefined;
  /** By kernel id, for those that have run since the last review: their entry, if any, and their time. */
  readonly #seen = new Map<number, { entry: Entry | undefined; ns: number }>();
  #reviewedNs = 0;

  /** `onRetired` hears of a label that will not be given again. */
  constructor(private readonly onRetired: (label: KernelLabel) => void) {}

  /** Kernel ids and times are those of a new session from now on. */
  begin(symbols: Symbols): void {
    this.#symbols = symbols;
    this.#seen.clear();
    this.#reviewedNs = 0;
  }

  /** The label under which to count one launch. */
  of(kernel: number, durationNs: number): KernelLabel {
    let seen = this.#seen.get(kernel);
    if (!seen) {
      const known = this.#entries.get(this.#keyOf(kernel));
      const entry = known ?? (this.#entries.size < MAX_LABELS ? this.#admit(kernel) : undefined);
      this.#seen.set(kernel, (seen = { entry, ns: 0 }));
    }
    seen.ns += durationNs;
    return seen.entry ?? this.#others[kernel % TIMING_SOURCES.length];
  }

  review(nowNs: number): void {
    if (nowNs - this.#reviewedNs < REVIEW_NS) return;
    const seen = [...this.#seen].sort(([, a], [, b]) => b.ns - a.ns);
    this.#seen.clear();
    this.#reviewedNs = nowNs;
    for (const entry of this.#entries.values()) entry.weightNs *= DECAY;
    for (const [, { entry, ns }] of seen) if (entry) entry.weightNs += ns;
    const totalNs = seen.reduce((sum, [, { ns }]) => sum + ns, 0);
    const lightest = [...this.#entries].sort(([, a], [, b]) => b.weightNs - a.weightNs);
    for (const [kernel, { entry, ns }] of seen) {
      if (entry) continue;
      const [key, least] = lightest.pop() ?? [];
      if (!key || !least || ns < WORTHY_SHARE * totalNs || ns <= least.weightNs) return;
      if (!this.#admit(kernel, ns)) continue;
      this.#entries.delete(key);
      this.onRetired(least);
    }
  }

  #keyOf(kernel: number): string {
    const symbol = (this.#symbols as Symbols).symbol(symbolOfKernel(kernel));
    return `${kernel % TIMING_SOURCES.length} ${textKey(symbol)}`;
  }

  #admit(kernel: number, weightNs = 0): Entry | undefined {
    const { name, source } = kernelOf(this.#symbols as Symbols, kernel);
    if (name === OTHER_KERNELS) return undefined;
    const short = kernelLabel(name);
    const peers = [...this.#entries.values()].filter((entry) => entry.source === source);
    const alike = peers.flatMap((entry) => (entry.short === short ? entry.name : []));
    const hinted = shortNames([name, ...alike])(name);
    const taken = new Set([OTHER_KERNELS, ...peers.map(({ text }) => text)]);
    const text = claim(taken, name, (tag) => `${hinted} ${tag}`.trimEnd());
    const entry = { text, source, name, short, weightNs };
    this.#entries.set(this.#keyOf(kernel), entry);
    return entry;
  }
}
