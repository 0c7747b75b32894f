import type { HalprofError } from '../../base/errors.js';
import type { Problem, SessionResult } from '../../model/problems.js';
import type { ActiveSession } from '../session/session.js';
import { explained } from '../session/empty-capture.js';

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
  hasCommand: boolean;
  listen?: string;
}

/**
 * Ends a session, adding the problems that only the supervisor knows of, `known`. A death
 * that the session has already reported is not added twice.
 */
export async function endSession(
  session: ActiveSession,
  known: Problem[],
  { hasCommand, listen }: Expectation,
): Promise<SessionOutcome> {
  const { observed } = session;
  session.review = (stored) => {
    const killed = stored.some(({ code }) => code === 'PROCESS_KILLED');
    const problems = known.filter(({ code }) => code !== 'PROCESS_KILLED' || !killed);
    if (hasCommand || observed.connected || explained([...stored, ...known])) return problems;
    const message = `no program connected to ${listen}: start it with the variables that were printed`;
    return [...problems, { code: 'NOTHING_CONNECTED', message }];
  };
  try {
    return { result: await session.end(), ...observed };
  } catch (error) {
    const failure = error as HalprofError;
    if (!failure.result) throw error;
    return { result: failure.result, failure, ...observed };
  }
}
