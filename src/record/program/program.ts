// What the supervisor needs of a running command, however it was started.
import { constants } from 'node:os';
import { HalprofError } from '../../base/errors.js';
import type { ProcessEnd } from '../native/addon.js';

const { getSystemErrorMap } = process.getBuiltinModule('node:util');

/** The ways in which a user asks a recorder to end: by a signal, or by an `AbortSignal`. */
export interface Interruption {
  /** The running program was told to end, so somebody is waiting for the recording to follow. */
  readonly hurried: boolean;
  /** Resolves at the first request to end that comes while no program runs. */
  readonly stop: Promise<unknown>;
}

export interface Program {
  readonly name: string;
  readonly pid: number;
  readonly ended: Promise<ProcessEnd>;
  readonly interruption: Interruption;
  /** It started with SIGHUP ignored, so that a descendant which ignores it need not be a daemon. */
  readonly hangupIgnored: boolean;
}

export interface Launcher {
  /** The program's environment, before the recorder's variables are added. */
  readonly env: NodeJS.ProcessEnv;
  /** Starts the program as a child, in this process group. Rejects with a `LaunchError`. */
  launch(variables: Record<string, string>): Promise<Program>;
}

/** A command could not be started. */
export class LaunchError extends HalprofError {
  /** `errno` is negative, as Node gives it. */
  constructor(command: string, errno: number) {
    const [name, text = `errno ${-errno}`] = getSystemErrorMap().get(errno) ?? [];
    const missing = name === 'ENOENT';
    super(
      missing ? 'NOT_FOUND' : name === 'EACCES' ? 'PERMISSION_DENIED' : 'FAILED_PRECONDITION',
      `cannot run ${command}: ${missing && !command.includes('/') ? 'command not found' : text}`,
    );
  }
}

export function signalName(number: number): string {
  const named = Object.entries(constants.signals).find(([, value]) => value === number);
  return named?.[0] ?? `signal ${number}`;
}
