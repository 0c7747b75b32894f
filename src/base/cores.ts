import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { attempt } from './errors.js';

/** How many cores worker threads could use. Under `ulimit -v` none: V8 aborts if one cannot have its addresses. */
export function coresForWorkers(): number {
  const limits = attempt(() => fs.readFileSync('/proc/self/limits', 'utf8')) ?? '';
  return /^Max address space +\d/m.test(limits) ? 0 : availableParallelism();
}
