import { precondition } from '../../base/errors.js';
import { checkOptions } from '../../options/check.js';
import { wrongValue } from '../../options/values.js';
import { ENDPOINT_VARIABLE } from '../generated/protocol.js';
import { ACTIONS, askRecorder, DEFAULT_TIMEOUT_MS } from './control.js';

export type ControlAction = keyof typeof ACTIONS;

export interface ControlOptions {
  /** The recorder's socket. By default it is that of the recorder which started this process. */
  socket?: string | undefined;
  /** 60,000 by default. */
  timeoutMs?: number | undefined;
}

export async function controlRecorder(
  action: ControlAction,
  options: ControlOptions = {},
): Promise<string | null> {
  if (!Object.hasOwn(ACTIONS, action))
    throw wrongValue('controlRecorder: the action', "'start', 'stop' or 'dump'", action);
  checkOptions('controlRecorder', 'ControlOptions', options);
  const { socket = process.env[ENDPOINT_VARIABLE], timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (socket === undefined)
    throw precondition('controlRecorder: no recorder started this process, and no socket is given');
  return (await askRecorder(socket, ACTIONS[action], timeoutMs)).file || null;
}
