import { constants } from 'node:os';
import { addon, type ProcessEnd } from '../native/addon.js';
import { fromRaw, nameOf, toRaw, type Inheritance, type RawText } from './inheritance.js';

const { getSystemErrorMap } = process.getBuiltinModule('node:util');

/** A command that could not be started, with the status that a shell gives for it. */
export interface LaunchFailure {
  status: 126 | 127;
  message: string;
}

const packed = (strings: RawText[]): Buffer =>
  Buffer.from(strings.map((text) => `${text}\0`).join(''), 'latin1');

function launchFailure(name: string, errno: number): LaunchFailure {
  const missing = errno === -constants.errno.ENOENT;
  const reason =
    missing && !name.includes('/') ? 'command not found' : getSystemErrorMap().get(errno)?.[1];
  return {
    status: missing ? 127 : 126,
    message: `cannot run ${name}: ${reason ?? `errno ${-errno}`}`,
  };
}

export function signalName(number: number): string {
  const named = Object.entries(constants.signals).find(([, value]) => value === number);
  return named?.[0] ?? `signal ${number}`;
}

/** The recorded command: our child, in our process group. */
export class Program {
  readonly ended: Promise<ProcessEnd>;
  /** Once this is set, the pid may be another process's. */
  end: ProcessEnd | undefined;

  static launch(
    args: RawText[],
    inherited: Inheritance,
    variables: Record<string, string>,
  ): Program | LaunchFailure {
    const environment = [
      ...inherited.environment.filter((entry) => !Object.hasOwn(variables, nameOf(entry))),
      ...Object.entries(variables).map(([name, value]) => toRaw(`${name}=${value}`)),
    ];
    const pid = addon().launch.spawn(packed(args), packed(environment), inherited);
    return pid > 0 ? new Program(fromRaw(args[0]), pid) : launchFailure(fromRaw(args[0]), pid);
  }

  private constructor(
    readonly name: string,
    readonly pid: number,
  ) {
    this.ended = new Promise((resolve) => {
      const check = (): void => {
        this.end ??= addon().launch.reap(pid);
        if (!this.end) return;
        process.off('SIGCHLD', check);
        resolve(this.end);
      };
      process.on('SIGCHLD', check);
      check();
    });
  }

  /** Whether a signal to our process group reaches it. */
  get inOurGroup(): boolean {
    return addon().launch.sharesGroup(this.pid);
  }

  signal(name: NodeJS.Signals): void {
    try {
      if (!this.end) process.kill(this.pid, name);
    } catch {
      // It runs as another user, so the sender could not have signalled it directly either.
    }
  }
}
