import type { ProgramResult, RecordProgramOptions } from '../record/program/record-program.js';
import lazy from './lazy.cjs';

/**
 * Runs a program and records it with its descendants, as `halprof record` does. A program that fails
 * is a result. It rejects if the program cannot start, or if the sink fails.
 */
export async function recordProgram(options: RecordProgramOptions): Promise<ProgramResult> {
  return lazy.recordProgram().recordProgram(options);
}
