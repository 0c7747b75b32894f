import { PackedLaunchWord } from './generated/hip.js';

export type Triple = readonly [number, number, number];

export const MAX_ARGUMENT_BYTES = (PackedLaunchWord.WORDS - PackedLaunchWord.arguments) * 4;
export const UINT32_MAX = 2 ** 32 - 1;
/** The limit of every GPU that HIP or CUDA drives. A kernel may have a lower one. */
const MAX_BLOCK_THREADS = 1024;

export const threadsOf = (block: Triple): number => block[0] * block[1] * block[2];

/**
 * Says what is wrong with a launch's shape, if anything. `grid` is in blocks.
 * A dispatch counts threads in 32 bits.
 */
export function shapeFault(grid: Triple, block: Triple): string | undefined {
  if ([...grid, ...block].includes(0)) return 'every dimension must be at least 1';
  if (threadsOf(block) > MAX_BLOCK_THREADS) {
    return `a block of ${block.join(' x ')} overflows the limit of ${MAX_BLOCK_THREADS} threads`;
  }
  const axis = grid.findIndex((blocks, i) => blocks * block[i] > UINT32_MAX);
  if (axis < 0) return undefined;
  return `dimension ${'xyz'[axis]} overflows 32 bits: ${grid[axis]} blocks of ${block[axis]} threads`;
}
