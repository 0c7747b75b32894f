import { demangle, stripDescriptorSuffix } from '../base/demangle.js';
import { ensure } from '../base/maps.js';
import { textKey } from '../base/text-key.js';

/** How a time was taken: by the dispatch's own timestamps, by events around it, or on the host. */
export const TIMING_SOURCES = ['dispatch', 'events', 'host'] as const;
export type TimingSource = (typeof TIMING_SOURCES)[number];

export interface Kernel {
  /** Demangled. */
  name: string;
  /** The raw name, less `.kd`. */
  symbol: string;
  source: TimingSource;
}

export const OTHER_KERNELS = '(other kernels)';
/** About what the tables of an analysis take for each symbol, beyond its text. */
const SYMBOL_BYTES = 512;

/** Numbers each distinct symbol, across all sessions and processes. */
export class Symbols {
  /** A live session sets a limit. Once the symbols have used it up, new ones share one name. */
  roomBytes = Infinity;
  private readonly indices = new Map<string, number>();
  private readonly symbols: string[] = [];
  private readonly names = new Map<number, string>();

  intern(rawName: string): number {
    const symbol = stripDescriptorSuffix(rawName);
    const known = this.indices.get(textKey(symbol));
    if (known !== undefined) return known;
    if (this.roomBytes <= 0 && symbol !== OTHER_KERNELS) return this.intern(OTHER_KERNELS);
    this.roomBytes -= SYMBOL_BYTES + symbol.length;
    this.indices.set(textKey(symbol), this.symbols.length);
    return this.symbols.push(symbol) - 1;
  }

  get count(): number {
    return this.symbols.length;
  }

  symbol(index: number): string {
    return this.symbols[index];
  }

  /** Demangles on first use: libraries declare thousands of kernels that never run. */
  name(index: number): string {
    return ensure(this.names, index, () => demangle(this.symbols[index]));
  }
}

/** A kernel's id is small and dense, and joins its symbol with an index into `TIMING_SOURCES`. */
export const kernelId = (symbol: number, source: number): number => symbol * 3 + source;

export const symbolOfKernel = (id: number): number => Math.floor(id / 3);

export function kernelOf(symbols: Symbols, id: number): Kernel {
  const index = symbolOfKernel(id);
  return {
    name: symbols.name(index),
    symbol: symbols.symbol(index),
    source: TIMING_SOURCES[id % 3],
  };
}
