// The tools do not count what they lose, so this says what a trace itself gives away.
import { counted, type Problem } from '../../../model/problems.js';
import type { Trace } from '../trace.js';
import type { ProcessRecords } from './convert.js';

/** Counts the launches of one process that no kernel was joined to. */
export class LaunchTally {
  count = 0;
  private joined = 0;
  private first = Infinity;
  private last = 0;

  /** Returns the launch's number, from 1. */
  add(): number {
    return ++this.count;
  }

  /** Call it once for a launch. */
  join(number: number): void {
    this.joined++;
    this.first = Math.min(this.first, number);
    this.last = Math.max(this.last, number);
  }

  /** Those between two launches whose kernels were traced. */
  get lost(): number {
    return this.joined && this.last - this.first + 1 - this.joined;
  }

  /** The others. A profiler that stops while kernels are queued leaves such. */
  get atEdges(): number {
    return this.count - this.joined - this.lost;
  }
}

export function* lossSigns(trace: Trace, processes: ProcessRecords[]): Generator<Problem, void> {
  const { file, problems, untimedEvents } = trace;
  const total = (of: (process: ProcessRecords) => number): number =>
    processes.reduce((sum, process) => sum + of(process), 0);
  const launches = (count: number): string => counted(count, 'launch', 'launches');
  const kernels = trace.processes.reduce((sum, process) => sum + process.kernels, 0);
  const lost = total(({ host }) => host.tally.lost);
  const atEdges = total(({ host }) => host.tally.atEdges);
  const unlaunched = total(({ host, device }) => host.tally.count && device.unlaunchedKernels);
  const skippedIds = total(({ device }) => device.skippedDispatchIds);
  if (untimedEvents > 0 && !problems.some(({ code }) => code === 'TIMES_ROUNDED')) {
    yield {
      code: 'TIMES_MISSING',
      message: `${file} gives no times for ${counted(untimedEvents, 'event')}: kernels and copies among them are counted as untimed`,
    };
  }
  if (lost > 0 || (kernels === 0 && atEdges > 0)) {
    const causes =
      kernels === 0
        ? 'kernels were not traced, or are in another file of the run'
        : 'the profiler lost or filtered them, or the launch failed';
    yield {
      code: 'KERNELS_MISSING',
      message: `${file} has ${launches(lost || atEdges)} with no kernel: ${causes}`,
    };
  }
  const signs = [
    kernels === 0 && 'it holds no kernel',
    kernels > 0 &&
      atEdges > 0 &&
      `it has ${launches(atEdges)} with no kernel at its start or end, as when tracing stops while kernels are queued`,
    unlaunched > 0 &&
      `it has no launch call for ${unlaunched} of its ${counted(kernels, 'kernel')}, as when they were launched before tracing began`,
    skippedIds > 0 && `its dispatch ids skip ${counted(skippedIds, 'number')}`,
  ];
  const unknown = `${file} does not count submissions, so its completeness is unknown`;
  yield { code: 'COMPLETENESS_UNKNOWN', message: [unknown, ...signs].filter(Boolean).join('; ') };
}
