import { invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';
import { askRecorder } from '../record/program/control.js';
import type { Request } from '../record/session/requests.js';
import { defineCommand } from './command.js';
import { complain, print } from './streams.js';
import { durationNs } from './values.js';

const ACTIONS: Record<string, Request> = { start: 'begin', stop: 'end', dump: 'dump' };

export const command = defineCommand({
  usage: 'PATH start|stop|dump [options]',
  details:
    'PATH is the socket of `halprof record --listen`. start begins a new capture, stop finishes\n' +
    "it, and dump writes what a flight recorder holds. Each prints its file's path once it is done.",
  flags: { timeout: { value: 'TIME', help: 'How long to wait for the answer; 60s by default' } },
  async run(flags, operands) {
    const [socket, action] = operands;
    if (operands.length !== 2) throw invalid('control needs a PATH, and start, stop or dump');
    if (!Object.hasOwn(ACTIONS, action))
      throw invalid(unknownChoice('action', action, Object.keys(ACTIONS)));
    const timeoutMs = (durationNs('timeout', flags.timeout) ?? 60e9) / 1e6;
    const { file, note } = await askRecorder(socket, ACTIONS[action], timeoutMs);
    if (file) await print(`${file}\n`);
    if (note) complain(note);
    return 0;
  },
});
