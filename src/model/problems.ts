import type { Status } from '../base/errors.js';

/** A reason why a capture is not complete. docs/problems.md lists the codes. */
export interface Problem {
  code: string;
  message: string;
}

/** What became of every dispatch. `submitted` is the sum of the rest. */
export interface DispatchAccount {
  submitted: number;
  recorded: number;
  filtered: number;
  /** Left out by sampling. */
  skipped: number;
  dropped: number;
  unfinished: number;
}

/** The losses that the records themselves show, so that no problem record is stored for them. */
export interface Losses {
  droppedRecords: number;
  unfinishedDispatches: number;
  sharedSignalDispatches: number;
  /** Those with impossible times that none of the above explains. */
  invalidDispatches: number;
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

/** Every trace of another tool has this problem. It says that a loss would not show, not that there was one. */
export const isUnknownCompleteness = ({ code }: Problem): boolean =>
  code === 'COMPLETENESS_UNKNOWN';

/** Leaves one such problem for all the traces of a job, and puts it last. */
export function foldUnknownCompleteness(problems: readonly Problem[]): Problem[] {
  const [first, ...more] = problems.filter(isUnknownCompleteness);
  if (!first) return [...problems];
  const others =
    more.length > 0 ? `. Nor can that be told of ${counted(more.length, 'more trace')}` : '';
  return [
    ...problems.filter((p) => !isUnknownCompleteness(p)),
    { ...first, message: first.message + others },
  ];
}

/** Problems that say why records were dropped, where a larger buffer would not have helped. */
const CAUSES_OF_DROPS = ['RECORDS_MALFORMED', 'PRODUCER_STARVED', 'PROCESSES_DROPPED'];

/** The problems for these losses. `reported` are those that the session stored. */
export function lossProblems(losses: Losses, reported: readonly Problem[]): Problem[] {
  const dispatches = (count: number): string => counted(count, 'dispatch', 'dispatches');
  const problems: Problem[] = [];
  if (losses.droppedRecords > 0) {
    const cause = reported.find(({ code }) => CAUSES_OF_DROPS.includes(code));
    const reason = cause
      ? `: see ${cause.code}`
      : ' for lack of room or a working sink: raise maxBufferBytes (`record --buffer`) or ' +
        'ringCapacity, flush more often, or record less';
    const message = `${counted(losses.droppedRecords, 'record')} dropped${reason}`;
    problems.push({ code: 'RECORDS_DROPPED', message });
  }
  if (losses.unfinishedDispatches > 0) {
    problems.push({
      code: 'DISPATCHES_UNFINISHED',
      message: `${dispatches(losses.unfinishedDispatches)} had not finished when the capture stopped`,
    });
  }
  if (losses.sharedSignalDispatches > 0) {
    problems.push({
      code: 'SHARED_SIGNAL',
      message:
        `${dispatches(losses.sharedSignalDispatches)} shared a completion signal while in flight; ` +
        'a signal holds one pair of ticks, so their times are invalid',
    });
  }
  if (losses.invalidDispatches > 0) {
    problems.push({
      code: 'TIMES_INVALID',
      message:
        `${dispatches(losses.invalidDispatches)} had impossible times, such as an end before the ` +
        'start or the submission, and are left out of statistics',
    });
  }
  return problems;
}

/** How a session went. A capture's summary reaches the same verdict from the file. */
export interface SessionResult {
  sessionId: number;
  /** `RESOURCE_EXHAUSTED` if a dispatch or device-queue record was lost, or a failure's code. */
  status: Status;
  /** Nothing that was asked for was lost: `problems` is empty. */
  complete: boolean;
  problems: Problem[];
  dispatches: DispatchAccount;
  /** Of every family. */
  droppedRecords: number;
}

declare module '../base/errors.js' {
  interface HalprofError {
    /** Set when a session fails to end. */
    result?: SessionResult;
  }
}

/** Whether the capture that was read is complete, as its summary would say. */
export interface Completeness {
  complete: boolean;
  problems: Problem[];
}
