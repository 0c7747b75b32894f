// Waits for the processes that outlive a command.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { uptimeMs } from '../../base/uptime.js';
import { counted, type Problem } from '../../model/problems.js';
import type { Device } from '../session/device.js';
import type { Program } from './program.js';
import { findStragglers, type Straggler } from './stragglers.js';

const POLL_MS = 20;
/** The wait is announced only after this long, since workers that are on their way out need less. */
const QUIET_MS = 300;
/** After SIGINT or SIGTERM, how long workers have to follow their parent. */
const HURRIED_MS = 1500;
/** How long a descendant that outlives the command has to start ROCm. */
const STRAGGLER_MS = 2000;

const processes = (count: number): string => counted(count, 'process', 'processes');

function giveUpOn(stragglers: Straggler[], notify: (message: string) => void): Problem[] {
  const helpers = stragglers.filter(({ mayUseGpu }) => !mayUseGpu).map(({ label }) => label);
  if (helpers.length > 0)
    notify(`not waiting for ${helpers.slice(0, 3).join(', ')}, in which ROCm is not loaded`);
  const remedy = 'keep it in the foreground, or record it with --listen and no command';
  return stragglers
    .filter(({ mayUseGpu }) => mayUseGpu)
    .map(({ label }) => ({
      code: 'PROCESS_UNRECORDED',
      message: `${label} outlived the command and had not started ROCm when recording ended: ${remedy}`,
    }));
}

/**
 * Waits while a descendant is being recorded or soon may be, and `recording` holds. Resolves with a
 * problem for whatever it gave up on.
 */
export async function awaitDescendants(
  { interruption, hangupIgnored }: Program,
  device: Device,
  recording: () => boolean,
  notify: (message: string) => void,
): Promise<Problem[]> {
  const start = uptimeMs();
  // Only this recorder's descendants have the name of that folder in their environment.
  const mark = path.basename(device.excuses.sharedFolder);
  const find = (): Straggler[] => findStragglers(mark, hangupIgnored);
  let [told, stopped] = [false, false];
  /** Since when some descendant may have used a GPU, and none has been recorded. */
  let suspectSince = start;
  void interruption.stop.then(() => (stopped = true));
  for (; recording(); await sleep(POLL_MS)) {
    const now = uptimeMs();
    // The signal that ended the command can reach us after the news of that end.
    const interrupted =
      (stopped && now - start > QUIET_MS) || (interruption.hurried && now - start > HURRIED_MS);
    const count = device.channel.backend.countProducers();
    if (count === 0) {
      const stragglers = find();
      // One may have forked and ended while the others were being looked at.
      if (stragglers.length === 0 && find().length === 0) break;
      // A script's helper that runs a program now and then must not hold us for ever.
      const isSuspect = stragglers.some(({ mayUseGpu }) => mayUseGpu);
      if (!isSuspect) suspectSince = now;
      const since = isSuspect ? suspectSince : start;
      if (interrupted || now - since > STRAGGLER_MS) return giveUpOn(stragglers, notify);
      continue;
    }
    suspectSince = now;
    if (interrupted) {
      const message = `a signal ended the recording while ${processes(count)} still used it`;
      return [{ code: 'RECORDING_INTERRUPTED', message }];
    }
    if (told || now - start < QUIET_MS) continue;
    notify(`the command has ended; waiting for ${processes(count)} still recording (Ctrl-C stops)`);
    told = true;
  }
  return [];
}
