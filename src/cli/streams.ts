// Results go to standard output; messages and progress to standard error.
import { wrapError } from '../base/errors.js';
import { printable, printableLines } from '../report/printable.js';

const PROGRESS_DELAY_MS = 500;
const PROGRESS_PERIOD_MS = 100;
/**
 * The width of tables without a terminal, which keeps a name of many kilobytes from filling them.
 */
const PIPED_WIDTH = 240;

/** Keeps an error of standard output from being uncaught. The write's callback reports it. */
const ignore = (): void => {};

/** Resolves with false if the reader has gone, as `head` does. */
export function print(data: string | Uint8Array): Promise<boolean> {
  if (!process.stdout.listeners('error').includes(ignore)) process.stdout.on('error', ignore);
  return new Promise((resolve, reject) => {
    process.stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === 'EPIPE') resolve(!error);
      else reject(wrapError('cannot write to standard output', error));
    });
  });
}

export const printJson = (value: unknown): Promise<boolean> =>
  print(`${printableLines(JSON.stringify(value, null, 2))}\n`);

export function complain(message: string): void {
  process.stderr.write(`halprof: ${printable(message)}\n`);
}

export function outputWidth(): number {
  const columns = process.stdout.columns || Number(process.env.COLUMNS);
  return columns >= 20 ? Math.min(columns, 10_000) : PIPED_WIDTH;
}

/** Shows how far `work` has got, if it takes a while and standard error is a terminal. */
export async function withProgress<T>(
  work: (onProgress: (fraction: number) => void) => Promise<T>,
): Promise<T> {
  let due = process.stderr.isTTY ? performance.now() + PROGRESS_DELAY_MS : Infinity;
  let shown = false;
  try {
    return await work((fraction) => {
      if (performance.now() < due) return;
      due = performance.now() + PROGRESS_PERIOD_MS;
      shown = true;
      process.stderr.write(`\rReading: ${Math.floor(100 * Math.min(1, fraction))}%`);
    });
  } finally {
    if (shown) process.stderr.write('\r\x1b[K');
  }
}
