import { STATUS_NAMES } from './generated/status.js';

const { inspect } = process.getBuiltinModule('node:util');

export { STATUS_NAMES };

export type Status = (typeof STATUS_NAMES)[number];

/** The error that every halprof function throws. */
export class HalprofError extends Error {
  override name = 'HalprofError';
  readonly code: Status;
  /** Failures that followed this one, for example while cleaning up after it. */
  readonly suppressed: HalprofError[] = [];

  constructor(code: Status, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The error for bad usage or bad input. */
export const invalid = (message: string): HalprofError =>
  new HalprofError('INVALID_ARGUMENT', message);

/** The error for a call that is not allowed in the present state. */
export const precondition = (message: string): HalprofError =>
  new HalprofError('FAILED_PRECONDITION', message);

const STATUS_OF_ERRNO = new Map<unknown, Status>([
  ['EACCES', 'PERMISSION_DENIED'],
  ['EDQUOT', 'RESOURCE_EXHAUSTED'],
  ['EEXIST', 'ALREADY_EXISTS'],
  ['EFBIG', 'RESOURCE_EXHAUSTED'],
  ['EISDIR', 'INVALID_ARGUMENT'],
  ['EMFILE', 'RESOURCE_EXHAUSTED'],
  ['ENOENT', 'NOT_FOUND'],
  ['ENOSPC', 'RESOURCE_EXHAUSTED'],
  ['ENOTDIR', 'NOT_FOUND'],
  ['EPERM', 'PERMISSION_DENIED'],
  ['EPIPE', 'UNAVAILABLE'],
  ['EROFS', 'PERMISSION_DENIED'],
]);

/** Wraps what `operation` threw, keeping its status if it has a status name or a known errno. */
export function wrapError(operation: string, cause: unknown): HalprofError {
  const { code, message } = Object(cause) as { code?: unknown; message?: unknown };
  const named = STATUS_NAMES.find((name) => name === code && name !== 'OK');
  // `String` throws for an object with no prototype.
  const plain = (): string =>
    Object(cause) === cause ? inspect(cause, { depth: 0 }) : String(cause);
  const text = typeof message === 'string' ? message : plain();
  return new HalprofError(
    named ?? STATUS_OF_ERRNO.get(code) ?? 'UNKNOWN',
    `${operation}: ${text}`,
    {
      cause,
    },
  );
}

/** Runs `work`, and passes whatever it throws through `wrapError`. */
export function wrapping<T>(operation: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw wrapError(operation, error);
  }
}

/**
 * Runs `step`, and returns undefined if it throws. It is for files that others may own, change or
 * remove at any moment.
 */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
