// What a complete capture still cannot tell, and how to get it.
import type { Problem } from '../model/problems.js';
import type { Summary } from './summary.js';

export type Note = Problem;

export function notesOn({ records, processes, devices }: Summary): Note[] {
  const onRocm = processes.some(({ libraries }) => libraries.length > 0);
  if (records['api-calls'] || !onRocm || devices.length === 0) return [];
  const message =
    'No HIP calls were recorded, so idle time has no call or site, and kernels have no stream. ' +
    'Calls need the api-calls family, a HIP that is a shared library, and on some releases the ' +
    'preload that --no-preload turns off.';
  return [{ code: 'NO_CALLS', message }];
}
