import { setTimeout as sleep } from 'node:timers/promises';
import { HalprofError, invalid } from '../base/errors.js';
import { statusLines } from '../integrations/live/status-text.js';
import type { RecorderStatus } from '../integrations/live/status.js';
import { askForStatus } from '../record/program/control.js';
import { defineCommand } from './command.js';
import { complain, outputWidth, print } from './streams.js';

const PERIOD_MS = 1000;
const TIMEOUT_MS = 10_000;
/** The alternate screen, with no cursor and no wrapping, and the way back. */
const [ENTER, LEAVE] = ['\x1b[?1049h\x1b[?25l\x1b[?7l', '\x1b[?7h\x1b[?25h\x1b[?1049l'];
const [CTRL_C, CTRL_D] = ['\x03', '\x04'];
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const statusAt = (socket: string, signal?: AbortSignal): Promise<RecorderStatus> =>
  askForStatus(socket, TIMEOUT_MS, signal) as Promise<RecorderStatus>;
const asText = (status: RecorderStatus): string =>
  `${statusLines(status, outputWidth(), Infinity).join('\n')}\n`;

/** Runs `work` on the alternate screen. Its signal is aborted when the user wants to leave. */
async function fullScreen(
  draw: () => void,
  work: (quit: AbortSignal) => Promise<void>,
): Promise<void> {
  const { stdin, stdout } = process;
  const quitting = new AbortController();
  const quit = (): void => quitting.abort();
  const onKeys = (keys: Buffer): unknown =>
    ['q', 'Q', CTRL_C, CTRL_D].some((key) => keys.includes(key)) && quit();
  for (const name of SIGNALS) process.on(name, quit);
  if (stdin.isTTY) stdin.setRawMode(true).on('data', onKeys);
  stdout.on('resize', draw);
  await print(ENTER);
  try {
    draw();
    await work(quitting.signal);
  } catch (error) {
    if (!quitting.signal.aborted) throw error;
  } finally {
    stdout.off('resize', draw);
    if (stdin.isTTY) stdin.setRawMode(false).pause();
    await print(LEAVE);
  }
}

async function watch(socket: string, status: RecorderStatus): Promise<void> {
  const draw = (): void => {
    const lines = statusLines(status, outputWidth(), process.stdout.rows || 24);
    // Each line is cleared as it is written, so the screen is never blank in between.
    process.stdout.write(`\x1b[H${lines.map((line) => `\x1b[2K${line}`).join('\r\n')}\x1b[J`);
  };
  try {
    await fullScreen(draw, async (signal) => {
      for (;;) {
        await sleep(PERIOD_MS, undefined, { signal });
        status = await statusAt(socket, signal);
        draw();
      }
    });
  } catch (error) {
    if (!(error instanceof HalprofError) || error.code !== 'UNAVAILABLE') throw error;
    await print(asText(status));
    complain('the recorder has ended or no longer answers; that was its last status');
  }
}

export const command = defineCommand({
  usage: 'PATH [options]',
  details:
    'PATH is the socket of `halprof record --listen`. The screen is drawn each second, until q or\n' +
    'Ctrl-C. `halprof control PATH status` prints the same as JSON.',
  flags: { once: { help: 'Print it once, as is done when the output is not a terminal' } },
  async run(flags, operands) {
    if (operands.length !== 1)
      throw invalid('top needs the PATH of a socket: see `record --listen`');
    const status = await statusAt(operands[0]);
    if (flags.once || !process.stdout.isTTY) await print(asText(status));
    else await watch(operands[0], status);
    return 0;
  },
});
