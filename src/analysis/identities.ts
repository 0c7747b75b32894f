import type { Process, Session } from '../model/scopes.js';
import { STATUS_NAMES } from '../base/errors.js';
import type { ProcessSummary, SessionSummary } from './summary.js';

/** Deeper values could overflow the stack of whoever prints them. */
const MAX_ATTRIBUTE_DEPTH = 64;

const isShallow = (value: unknown, depth: number): boolean =>
  typeof value !== 'object' ||
  (depth > 0 && Object.values(value ?? {}).every((item) => isShallow(item, depth - 1)));

function parseAttributes(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text || '{}');
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    if (isObject && isShallow(value, MAX_ATTRIBUTE_DEPTH)) return value as Record<string, unknown>;
  } catch {
    // Not JSON, so it is shown as it is.
  }
  return { text };
}

export function describeSession({ facts, host }: Session): SessionSummary {
  const { begin, end } = facts;
  return {
    session: Number(facts.id),
    file: facts.file,
    format: facts.format,
    host,
    name: begin?.name ?? '',
    startedAt: begin?.wallTimeNs
      ? new Date(Number(begin.wallTimeNs / 1_000_000n)).toISOString()
      : null,
    durationNs:
      begin?.hostTimeNs && end?.hostTimeNs ? Number(end.hostTimeNs - begin.hostTimeNs) : null,
    status: end ? (STATUS_NAMES.at(end.statusCode) ?? 'UNKNOWN') : null,
    attributes: parseAttributes(begin?.attributes ?? ''),
  };
}

export function describeProcess(
  process: Process,
): Omit<ProcessSummary, 'libraries' | 'kernelTime'> {
  const { session, id, pid, rank, title } = process;
  return { session: Number(session.facts.id), host: session.host, process: id, pid, rank, title };
}
