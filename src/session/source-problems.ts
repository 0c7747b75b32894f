import { counted, type Problem } from '../format/problems.js';
import type { SourceReport } from '../native/addon.js';

/** What a report says went wrong with a producer. */
export function* sourceProblems(
  report: Partial<SourceReport>,
  label: string,
  unfinished: number,
): Generator<Problem> {
  const { fault } = report;
  if (fault?.code === 'INCOMPATIBLE') {
    yield { code: 'PROTOCOL_MISMATCH', message: `${label} was refused: ${fault.message}` };
  } else if (fault) {
    yield { code: 'PRODUCER_CUT_OFF', message: `${label} was cut off, because ${fault.message}` };
  } else if (report.left) {
    yield { code: 'PRODUCER_LEFT', message: `${label} sent its records to a recorder of its own` };
  } else if (report.gone && !report.exited && unfinished > 0) {
    const inFlight = counted(unfinished, 'dispatch', 'dispatches');
    yield {
      code: 'PROCESS_KILLED',
      message: `${label} was killed, crashed or called _exit, with ${inFlight} in flight`,
    };
  }
  if (report.logOverflowed) {
    yield {
      code: 'METADATA_LOST',
      message: `${label} registered more metadata than its log holds, so some names are missing`,
    };
  }
  if (report.unseenPackets) {
    yield {
      code: 'QUEUE_UNSEEN',
      message: `${label} wrote packets to a queue without the HSA API, so they were not recorded`,
    };
  }
}
