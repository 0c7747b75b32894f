import { counted, type Problem } from '../../../model/problems.js';
import type { Trace } from '../trace.js';
import type { ProcessRecords } from './convert.js';

/** The tools do not count what they lose, so this says what the trace itself gives away. */
export function* lossSigns(trace: Trace, processes: ProcessRecords[]): Generator<Problem, void> {
  const { file, problems, untimedEvents } = trace;
  const total = (of: (process: ProcessRecords) => number): number =>
    processes.reduce((sum, process) => sum + of(process), 0);
  const kernels = total(({ device }) => device.kernelCount);
  const barren = total(({ host }) => host.barrenLaunches);
  const unlaunched = total(({ host, device }) => host.launchCount && device.unlaunchedKernels);
  if (untimedEvents > 0 && !problems.some(({ code }) => code === 'TIMES_ROUNDED')) {
    yield {
      code: 'TIMES_MISSING',
      message: `${file} gives no times for ${counted(untimedEvents, 'event')}: kernels and copies among them are counted as untimed`,
    };
  }
  if (barren > 0) {
    const causes =
      kernels === 0
        ? 'kernels were not traced, or are in another file of the run'
        : 'the profiler lost them or stopped before they ran, or the launch failed';
    yield {
      code: 'KERNELS_MISSING',
      message: `${file} has ${counted(barren, 'launch', 'launches')} with no kernel: ${causes}`,
    };
  }
  const signs = [
    ...(kernels === 0 ? ['it holds none'] : []),
    ...(unlaunched > 0
      ? [
          `${unlaunched} of its ${counted(kernels, 'kernel')} ${unlaunched === 1 ? 'has' : 'have'} ` +
            'no launch call, as happens to those launched before tracing began',
        ]
      : []),
  ];
  yield {
    code: 'COMPLETENESS_UNKNOWN',
    message: [`${file} does not count submissions, so kernels may be missing`, ...signs].join('; '),
  };
}
