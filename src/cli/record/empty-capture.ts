import { counted, type Problem } from '../../format/problems.js';
import type { Ledger } from '../../session/ledger.js';

/** Problems that already say why dispatches are missing. */
const EXPLANATIONS = [
  'LIBRARY_NOT_LOADED',
  'PROTOCOL_MISMATCH',
  'PRODUCER_CUT_OFF',
  'PRODUCER_LEFT',
  'QUEUE_UNSEEN',
  'RUNTIME_UNSUPPORTED',
];

/** Why a session that asked for dispatches has none, unless it has some or the reason is known. */
export function explainEmptiness({ dispatches, observed, problems }: Ledger): Problem | undefined {
  const { submitted, filtered } = dispatches;
  if (submitted > filtered || observed.apiRecords > 0) return undefined;
  if (filtered > 0) {
    const count = counted(filtered, 'dispatch', 'dispatches');
    return {
      code: 'ALL_FILTERED',
      message: `the filter matched none of ${count}: it must match a whole name, as '*gemm*' does`,
    };
  }
  if (problems.some(({ code }) => EXPLANATIONS.includes(code))) return undefined;
  if (!observed.hsaLoaded) {
    return {
      code: 'ROCM_NOT_STARTED',
      message:
        'no process was seen to start ROCm: the work ran on the CPU, found no GPU, or ran ' +
        'without our environment, as under sudo, ssh or docker',
    };
  }
  return observed.queues === 0
    ? { code: 'NO_QUEUE', message: 'ROCm started, but no process made a GPU queue' }
    : { code: 'NO_DISPATCH', message: 'ROCm had a queue, but no kernel was dispatched' };
}
