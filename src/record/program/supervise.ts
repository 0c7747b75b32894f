// The two lives of a recorder: as long as a command, or as a listener until it is told to stop.
import { constants } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { counted, type Problem } from '../../model/problems.js';
import { addon } from '../native/addon.js';
import type { Device } from '../session/device.js';
import type { Inheritance, RawText } from './inheritance.js';
import { Program, signalName } from './program.js';
import type { RecordSettings } from './settings.js';
import { Signals } from './signals.js';
import { findStragglers, type Straggler } from './stragglers.js';
import type { Windows } from './windows.js';
import type { Witness } from './witness.js';

const POLL_MS = 20;
/** Workers that are merely on their way out deserve no message. */
const QUIET_MS = 300;
/** After SIGINT or SIGTERM, how long workers have to follow their parent. */
const HURRIED_MS = 1500;
/** How long a descendant that outlives the command has to start ROCm. */
const STRAGGLER_MS = 2000;

export interface Recording {
  device: Device;
  windows: Windows;
  settings: RecordSettings;
  inherited: Inheritance;
  /** What a program needs in its environment. */
  variables: Record<string, string>;
}

const processes = (count: number): string => counted(count, 'process', 'processes');

function giveUpOn(stragglers: Straggler[], settings: RecordSettings): Problem[] {
  const helpers = stragglers.filter(({ mayUseGpu }) => !mayUseGpu).map(({ label }) => label);
  if (helpers.length > 0)
    settings.notify(
      `not waiting for ${helpers.slice(0, 3).join(', ')}, in which ROCm is not loaded`,
    );
  const remedy = 'keep it in the foreground, or record it with --listen and no command';
  return stragglers
    .filter(({ mayUseGpu }) => mayUseGpu)
    .map(({ label }) => ({
      code: 'PROCESS_UNRECORDED',
      message: `${label} outlived the command and had not started ROCm when recording ended: ${remedy}`,
    }));
}

/** Waits for processes that outlive the command, as long as they are being recorded or soon will be. */
async function awaitProducers(
  { device, windows, inherited, settings }: Recording,
  signals: Signals,
): Promise<Problem[]> {
  const start = performance.now();
  const mark = path.basename(device.excuses.sharedFolder);
  const find = (): Straggler[] =>
    findStragglers(mark, inherited.ignoredSignals.includes(constants.signals.SIGHUP));
  let [told, stopped, lastRecording] = [false, false, start];
  void signals.stop.then(() => (stopped = true));
  for (; windows.active; await sleep(POLL_MS)) {
    const now = performance.now();
    // The signal that ended the command can reach us after the news of that end.
    const interrupted =
      (stopped && now - start > QUIET_MS) || (signals.hurried && now - start > HURRIED_MS);
    const count = device.channel.backend.countProducers();
    if (count === 0) {
      const stragglers = find();
      // One may have forked and ended while the others were being looked at.
      if (stragglers.length === 0 && find().length === 0) break;
      // A script's helper that runs a program now and then must not hold us for ever.
      const since = stragglers.some(({ mayUseGpu }) => mayUseGpu) ? lastRecording : start;
      if (interrupted || now - since > STRAGGLER_MS) return giveUpOn(stragglers, settings);
      continue;
    }
    lastRecording = now;
    if (interrupted) {
      const message = `a signal ended the recording while ${processes(count)} still used it`;
      return [{ code: 'RECORDING_INTERRUPTED', message }];
    }
    if (told || now - start < QUIET_MS) continue;
    settings.notify(
      `the command has ended; waiting for ${processes(count)} still recording (Ctrl-C stops)`,
    );
    told = true;
  }
  return [];
}

/** So that the other end of a pipe sees the program close it. `-o /dev/fd/N` may need one later. */
function releaseDescriptors({ inherited, settings }: Recording): void {
  if (/^\/(dev|proc)\//.test(settings.output ?? '')) return;
  addon().launch.release(inherited.descriptors.filter((fd) => fd !== 2));
}

/** At exit Node would undo what the program did to the terminal, on every stream that is open. */
function leaveTerminalAlone(): void {
  process.on('exit', () => addon().launch.release([0, 1, 2]));
}

export async function recordCommand(
  recording: Recording,
  args: RawText[],
  witness: Witness,
): Promise<number> {
  const { windows, settings, inherited, variables } = recording;
  await Promise.all([windows.schedule(), witness.ready]);
  const signals = new Signals(inherited.ignoredSignals);
  const program = Program.launch(args, inherited, variables);
  if (!(program instanceof Program)) {
    settings.notify(program.message);
    await windows.discard();
    return program.status;
  }
  signals.relayTo(program, witness);
  windows.launched();
  releaseDescriptors(recording);
  leaveTerminalAlone();

  const { status, signal } = await program.ended;
  const problems = await awaitProducers(recording, signals);
  if (signals.hurried) windows.hurry();
  void signals.stop.then(() => windows.hurry());
  if (signal) {
    const message = `${program.name} (pid ${program.pid}) was killed by ${signalName(signal)}`;
    problems.unshift({ code: 'PROCESS_KILLED', message });
  }
  await windows.finish({ problems, uneventful: status === 0 });
  return status === 0 && settings.strict && !windows.complete ? 1 : status;
}

export async function recordOthers(recording: Recording): Promise<number> {
  const { windows, settings, inherited, variables } = recording;
  const signals = new Signals(inherited.ignoredSignals);
  void signals.stop.then(() => windows.hurry());
  await windows.schedule();
  if (windows.failed) return 2;
  const words = Object.entries(variables).map(
    ([name, value]) => `${name}='${value.replaceAll("'", "'\\''")}'`,
  );
  settings.notify(`listening at ${settings.listen}; start programs with ${words.join(' ')}`);
  await Promise.race(settings.paused ? [signals.stop] : [signals.stop, windows.expired]);
  await windows.finish();
  if (windows.failed) return 2;
  return Number(
    (settings.strict && !windows.complete) || (windows.count > 0 && !windows.connected),
  );
}
