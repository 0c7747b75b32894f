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

/** Numbers each distinct symbol, across all sessions and processes. */
export class Symbols {
  private readonly indices = new Map<string, number>();
  private readonly symbols: string[] = [];
  private readonly names = new Map<number, string>();

  intern(rawName: string): number {
    const symbol = stripDescriptorSuffix(rawName);
    return ensure(this.indices, textKey(symbol), () => this.symbols.push(symbol) - 1);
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
