import type { Command } from './command.js';

type CommandTable = Record<string, [about: string, () => Promise<{ command: Command }>]>;

/** Every public command, in the order that help lists them. Only the one that runs is loaded. */
export const COMMANDS: CommandTable = {
  record: ['Run a ROCm program and capture what its GPUs do', () => import('./record.js')],
  control: ['Start, stop, dump or ask a running recorder', () => import('./control.js')],
  top: ['Watch a program that is being recorded', () => import('./top.js')],
  summary: [
    'Say why a run was slow, and whether its capture is complete',
    () => import('./summary.js'),
  ],
  diff: ['Say whether a change made kernels slower', () => import('./diff.js')],
  report: ['Write a summary as one HTML page, with plots', () => import('./report.js')],
  export: ['Convert captures to another format', () => import('./export.js')],
  counters: ['List the hardware counters and derived metrics', () => import('./counters.js')],
  doctor: ['Check that this machine can record, and give remedies', () => import('./doctor.js')],
  replay: [
    'Run one kernel from a fixture, or compare two builds of it',
    () => import('./replay.js'),
  ],
  completion: [
    'Print the script with which a shell completes halprof',
    () => import('./completion.js'),
  ],
};

/**
 * The public commands, and those that only halprof's own packages run, which may change in any
 * release.
 */
export const ALL_COMMANDS: CommandTable = {
  ...COMMANDS,
  'internal-python-table': ['Print a table for Python', () => import('./python-table.js')],
};
