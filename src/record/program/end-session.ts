import type { HalprofError } from '../../base/errors.js';
import type { Problem, SessionResult } from '../../model/problems.js';
import type { ActiveSession } from '../session/session.js';
import { explainEmptiness, explainSilence } from './empty-capture.js';

export interface SessionOutcome {
  result: SessionResult;
  /** Why the sink could not be finished, if it could not. */
  failure?: HalprofError;
  hostExecutions: number;
  /** A program connected during the session. */
  connected: boolean;
}

/** What the session was meant to record, which decides whether an empty capture is a problem. */
interface Expectation {
  dispatchesWanted: boolean;
  filter?: string;
  hasCommand: boolean;
  listen?: string;
}

/**
 * Ends a session, adding the problems that only the supervisor knows of, `known`, and the reason for
 * an empty capture. A death that the session has already reported is not added twice.
 */
export async function endSession(
  session: ActiveSession,
  known: Problem[],
  { dispatchesWanted, filter, hasCommand, listen = '' }: Expectation,
): Promise<SessionOutcome> {
  let seen = { hostExecutions: 0, connected: false };
  session.review = (ledger) => {
    seen = { hostExecutions: ledger.hostExecutions, connected: ledger.observed.connected };
    const explained = known.some(
      ({ code }) => code === 'WINDOW_MISSED' || code === 'PROCESS_UNRECORDED',
    );
    const silent = hasCommand || explained ? undefined : explainSilence(ledger, listen);
    const wanted = dispatchesWanted && !explained;
    const empty = silent ?? (wanted ? explainEmptiness(ledger, filter) : undefined);
    const present = new Set(ledger.problems.map(({ code }) => code));
    return [
      ...known.filter(({ code }) => code !== 'PROCESS_KILLED' || !present.has(code)),
      ...(empty ? [empty] : []),
    ];
  };
  try {
    return { result: await session.end(), ...seen };
  } catch (error) {
    const failure = error as HalprofError;
    if (!failure.result) throw error;
    return { result: failure.result, failure, ...seen };
  }
}
