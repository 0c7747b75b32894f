import { invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';
import {
  ACTIONS,
  askForStatus,
  askRecorder,
  DEFAULT_TIMEOUT_MS,
} from '../record/program/control.js';
import { defineCommand } from './command.js';
import { complain, print, printJson } from './streams.js';
import { durationNs } from './values.js';

const CHOICES = [...Object.keys(ACTIONS), 'status'];

export const command = defineCommand({
  usage: 'PATH start|stop|dump|status [options]',
  details:
    'PATH is the socket of `halprof record --listen`. start begins a new capture, stop finishes\n' +
    "it, and dump writes what a flight recorder holds. Each prints its file's path once it is done.\n" +
    'status prints what `halprof top` shows, as JSON.',
  flags: { timeout: { value: 'TIME', help: 'How long to wait for the answer; 60s by default' } },
  async run(flags, operands) {
    const [socket, action] = operands;
    if (operands.length !== 2)
      throw invalid('control needs a PATH, and start, stop, dump or status');
    if (!CHOICES.includes(action)) throw invalid(unknownChoice('action', action, CHOICES));
    const timeoutMs = (durationNs('timeout', flags.timeout) ?? DEFAULT_TIMEOUT_MS * 1e6) / 1e6;
    if (action === 'status') return printJson(await askForStatus(socket, timeoutMs)).then(() => 0);
    const { file, note } = await askRecorder(
      socket,
      ACTIONS[action as keyof typeof ACTIONS],
      timeoutMs,
    );
    if (file) await print(`${file}\n`);
    if (note) complain(note);
    return 0;
  },
});
