import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import type { Stream } from 'node:stream';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { HalprofError, attempt, wrapError, wrapping } from '../../base/errors.js';
import { addon, type ProcessEnd } from '../native/addon.js';
import { LaunchError, type Launcher, type Program } from './program.js';

/** After an abort, how long the program has to obey SIGTERM. */
const KILL_AFTER_MS = 5000;
/** How often to look for the program's end. SIGCHLD is not ours to handle, and a worker cannot. */
const POLL_MS = 10;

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
    const pid = child.pid as number;
    // Node reports death by a real-time signal as exit status 0. Without its handle it leaves the
    // child for us to reap, and until then the pid cannot become another process's.
    (child as unknown as { _handle: { close(): void } })._handle.close();
    let end: ProcessEnd | undefined;
    const ended = (async () => {
      while (!(end = addon().launch.reap(pid))) await sleep(POLL_MS);
      return end;
    })();
    // It fails for a program that has become another user.
    const kill = (name: string): boolean => !end && !!attempt(() => process.kill(pid, name));
    const interruption = {
      hurried: false,
      stop: new Promise<void>((resolve) => {
        this.#abort = () => {
          interruption.hurried = kill('SIGTERM');
          if (!interruption.hurried) return resolve();
          const timer = setTimeout(() => kill('SIGKILL'), KILL_AFTER_MS);
          void ended.then(() => clearTimeout(timer));
        };
      }),
    };
    signal?.addEventListener('abort', this.#abort);
    return { name, pid, ended, interruption, hangupIgnored: false };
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
