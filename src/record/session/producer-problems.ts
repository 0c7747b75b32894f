import { counted, type Problem } from '../../model/problems.js';
import type { SourceReport } from '../native/addon.js';

/** What a report says went wrong with a producer. */
export function* producerProblems(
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
  if (report.released) {
    yield {
      code: 'PROCESSES_DROPPED',
      message:
        `${counted(report.released, 'process', 'processes')} ended while the sink was failing or ` +
        'far behind, and there was no room to keep their names, so their records were dropped',
    };
  }
  if (report.unsizedEvents) {
    yield {
      code: 'RECORDS_MALFORMED',
      message: `${label} passed an event that was NULL or whose \`size\` was 0 or too small: set it to the struct's sizeof`,
    };
  }
  if (report.noDescriptor || report.noSharedMemory) {
    const lack = report.noDescriptor
      ? 'a file descriptor: raise its `ulimit -n`'
      : 'shared memory: raise its `ulimit -f` or `ulimit -v`';
    yield { code: 'PRODUCER_STARVED', message: `${label} dropped records for want of ${lack}` };
  }
  if (report.roctxUnseen) {
    yield {
      code: 'RANGES_UNSEEN',
      message:
        `${label} has a ROCTx library but not libhalprof_preload.so, so its ranges were not ` +
        'recorded: whatever sets LD_PRELOAD must add to it, as in LD_PRELOAD="x.so:$LD_PRELOAD"',
    };
  }
  if (report.rangesCut) {
    yield {
      code: 'RANGES_UNSEEN',
      message: `${label} closed halprof's socket inside a range, so its later events are not in that range`,
    };
  }
  if (report.callsLost) {
    yield {
      code: 'CALLS_LOST',
      message: `another tracer in ${label} took HIP's callback from halprof, so later HIP calls are missing`,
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
