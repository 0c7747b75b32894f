import { counted, type DispatchAccount, type Problem } from '../../model/problems.js';

/** What a session has seen of its producers. */
export interface Observations {
  connected: boolean;
  hsaLoaded: boolean;
  queues: number;
  /** Events that a runtime recorded itself, through the SDK or the C API. */
  apiRecords: number;
  hostExecutions: number;
}

/** Problems that already say why dispatches are missing. */
const EXPLANATIONS = [
  'LIBRARY_NOT_LOADED',
  'PROTOCOL_MISMATCH',
  'NOTHING_CONNECTED',
  'PACKET_UNKNOWN',
  'PROCESS_UNRECORDED',
  'PROCESSES_DROPPED',
  'PRODUCER_CUT_OFF',
  'PRODUCER_LEFT',
  'QUEUE_UNSEEN',
  'RUNTIME_UNSUPPORTED',
  'WINDOW_MISSED',
];

export const explained = (problems: Problem[]): boolean =>
  problems.some(({ code }) => EXPLANATIONS.includes(code));

/** Why a session that asked for dispatches has none, unless it has some or the reason is known. */
export function explainEmptiness(
  { submitted, filtered }: DispatchAccount,
  observed: Observations,
  problems: Problem[],
  filtering: boolean,
): Problem | undefined {
  if (submitted > filtered || observed.apiRecords > 0) return undefined;
  if (filtered > 0) {
    const count = counted(filtered, 'dispatch', 'dispatches');
    const message = filtering
      ? `the filter matched none of ${count}: it must match a whole name, as '*gemm*' does`
      : `the program had paused recording for all ${count}, and never resumed it in time`;
    return { code: 'ALL_FILTERED', message };
  }
  if (explained(problems)) return undefined;
  if (!observed.hsaLoaded) {
    return {
      code: 'ROCM_NOT_STARTED',
      message:
        'no process was seen to start ROCm: the work ran on the CPU, found no GPU, drove the GPU ' +
        'without ROCr as tinygrad does, or ran without our environment, as under sudo, ssh or docker',
    };
  }
  return observed.queues === 0
    ? { code: 'NO_QUEUE', message: 'ROCm started, but no process made a GPU queue' }
    : { code: 'NO_DISPATCH', message: 'ROCm had a queue, but no kernel was dispatched' };
}
