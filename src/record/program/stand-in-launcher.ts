import { constants } from 'node:os';
import { addon, type ProcessEnd } from '../native/addon.js';
import { nameOf, rawOperands, toRaw, type Inheritance, type RawText } from './inheritance.js';
import { LaunchError, type Launcher, type Program } from './program.js';
import { SignalRelay } from './signal-relay.js';
import { SignalWitness } from './signal-witness.js';

const packed = (strings: RawText[]): Buffer =>
  Buffer.from(strings.map((text) => `${text}\0`).join(''), 'latin1');

/** Node does not know of this child, so it does not wait for it either. */
function reaped(pid: number): Promise<ProcessEnd> {
  return new Promise((resolve) => {
    const check = (): void => {
      const end = addon().launch.reap(pid);
      if (!end) return;
      process.off('SIGCHLD', check);
      resolve(end);
    };
    process.on('SIGCHLD', check);
    check();
  });
}

/**
 * Starts a program that stands in for this process, as `halprof record` needs: the program gets
 * all that this process was started with, and from then on its signals, descriptors and terminal.
 */
export class StandInLauncher implements Launcher {
  readonly env = process.env;
  readonly #witness = new SignalWitness();

  /**
   * `command` ends this process's command line. `handedOver` are closed here once it has started.
   */
  constructor(
    private readonly command: string[],
    private readonly inherited: Inheritance,
    private readonly handedOver: number[],
  ) {}

  // eslint-disable-next-line @typescript-eslint/require-await -- failures are rejections
  async launch(variables: Record<string, string>): Promise<Program> {
    const { inherited } = this;
    const [name] = this.command;
    const environment = [
      ...inherited.environment.filter((entry) => !Object.hasOwn(variables, nameOf(entry))),
      ...Object.entries(variables).map(([name, value]) => toRaw(`${name}=${value}`)),
    ];
    const interruption = new SignalRelay(inherited.ignoredSignals);
    const pid = addon().launch.spawn(
      packed(rawOperands(this.command)),
      packed(environment),
      inherited,
    );
    if (pid < 0) throw new LaunchError(name, pid);
    interruption.target = { pid, witness: this.#witness };
    const ended = reaped(pid).finally(() => (interruption.target = undefined));
    // Otherwise the other end of a pipe would not see the program close it.
    addon().launch.release(this.handedOver);
    // At exit Node would undo what the program did to the terminal, on every stream that is open.
    process.on('exit', () => addon().launch.release([0, 1, 2]));
    const hangupIgnored = inherited.ignoredSignals.includes(constants.signals.SIGHUP);
    return { name, pid, ended, interruption, hangupIgnored };
  }

  close(): void {
    this.#witness.close();
  }
}
