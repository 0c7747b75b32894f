import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import type { Stream } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { HalprofError, wrapError, wrapping } from '../../base/errors.js';
import type { ProcessEnd } from '../native/addon.js';
import { LaunchError, type Launcher, type Program } from './program.js';

/** After an abort, how long the program has to obey SIGTERM. */
const KILL_AFTER_MS = 5000;

type StdioChoice = 'inherit' | 'ignore' | 'pipe';

export interface ChildOptions {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  /** The program's whole environment, less halprof's own variables; `process.env` by default. */
  env?: NodeJS.ProcessEnv | undefined;
  cwd?: string | undefined;
  /**
   * As for `child_process.spawn`, but `inherit` by default. With `pipe`, input is empty, and output
   * is gathered for the result.
   */
  stdio?: StdioChoice | readonly (StdioChoice | number | Stream | null)[] | undefined;
  /** Ends the program with SIGTERM, and with SIGKILL 5 s later. The capture is still finished. */
  signal?: AbortSignal | undefined;
}

/** Starts a program as an ordinary child, and changes nothing in this process. */
export class ChildLauncher implements Launcher {
  readonly env: NodeJS.ProcessEnv;
  #child: ChildProcess | undefined;
  /** What has come through each pipe, by the program's descriptor. */
  #output: (Buffer[] | undefined)[] = [];
  #abort = (): void => {};

  /** Throws if it is already plain that the program cannot start, which spares the caller's sink. */
  constructor(private readonly options: ChildOptions) {
    const { command, cwd = '.', env = process.env } = options;
    const [name] = command;
    this.env = { ...env };
    this.#refuseIfAborted();
    wrapping(`cannot run ${name} in ${cwd}`, () => fs.accessSync(`${cwd}/.`, fs.constants.X_OK));
    const folders = name.includes('/') ? [''] : (env.PATH ?? '/usr/bin:/bin').split(':');
    if (!name || !folders.some((folder) => fs.existsSync(path.resolve(cwd, folder, name))))
      throw new LaunchError(name, -constants.errno.ENOENT);
  }

  async launch(variables: Record<string, string>): Promise<Program> {
    this.#refuseIfAborted();
    const { command, cwd, stdio = 'inherit', signal } = this.options;
    const [name, ...args] = command;
    let child: ChildProcess;
    try {
      const env = { ...this.env, ...variables };
      child = this.#child = spawn(name, args, { cwd, env, stdio: stdio as StdioOptions });
      // The reason comes as an event, which `once` throws.
      if (!child.pid) await once(child, 'spawn');
    } catch (error) {
      const { errno } = error as NodeJS.ErrnoException;
      throw errno ? new LaunchError(name, errno) : wrapError(`cannot run ${name}`, error);
    }
    this.#output = child.stdio.map((pipe) => {
      const pieces: Buffer[] = [];
      pipe?.on('data', (piece: Buffer) => pieces.push(piece)).on('error', () => {});
      return pipe ? pieces : undefined;
    });
    child.stdin?.end();
    // The only error left is a failure to signal a program that has become another user.
    child.on('error', () => {});
    const ended = new Promise<ProcessEnd>((resolve) => {
      child.on('exit', (status, killer) => {
        const number = killer ? constants.signals[killer] : 0;
        resolve({ status: status ?? 128 + number, signal: number });
      });
    });
    const interruption = {
      hurried: false,
      stop: new Promise<void>((resolve) => {
        this.#abort = () => {
          interruption.hurried = child.kill();
          if (!interruption.hurried) return resolve();
          const timer = setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS);
          void ended.then(() => clearTimeout(timer));
        };
      }),
    };
    signal?.addEventListener('abort', this.#abort);
    return { name, pid: child.pid as number, ended, interruption, hangupIgnored: false };
  }

  /** Closes the pipes, which a descendant may still hold, and resolves with what came through. */
  async close(): Promise<{ stdout?: string; stderr?: string }> {
    this.options.signal?.removeEventListener('abort', this.#abort);
    // Between two immediates, Node reads whatever the pipes hold.
    await setImmediate().then(() => setImmediate());
    for (const pipe of this.#child?.stdio ?? []) pipe?.destroy();
    const [, stdout, stderr] = this.#output.map((out) => out && Buffer.concat(out).toString());
    return { stdout, stderr };
  }

  #refuseIfAborted(): void {
    const { command, signal } = this.options;
    if (!signal?.aborted) return;
    const message = `aborted before ${command[0]} had started`;
    throw new HalprofError('CANCELLED', message, { cause: signal.reason });
  }
}
