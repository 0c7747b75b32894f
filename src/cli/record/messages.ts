import fs from 'node:fs';
import { counted, type SessionResult } from '../../format/problems.js';
import { printable } from '../../report/printable.js';

/** `process.stderr` would make a pipe non-blocking, for the program as well. */
export function say(message: string): void {
  try {
    fs.writeSync(2, `halprof: ${printable(message)}\n`);
  } catch {
    // Nobody reads standard error any more, which is no reason to stop recording.
  }
}

export function verdict({ complete, problems, dispatches }: SessionResult): string {
  const codes = [...new Set(problems.map(({ code }) => code))].join(', ');
  const state = complete ? 'complete' : `incomplete (${codes})`;
  return `${counted(dispatches.recorded, 'dispatch', 'dispatches')}, ${state}`;
}
