// The two ways to run a recorder: for as long as a command, or as a listener until told to stop.
import path from 'node:path';
import { ENDPOINT_VARIABLE, NO_STACKS_VARIABLE } from '../generated/protocol.js';
import type { ProcessEnd } from '../native/addon.js';
import type { Family } from '../recorder/gate.js';
import { Device } from '../session/device.js';
import type { ProfilingOptions } from '../session/options.js';
import { awaitDescendants } from './descendants.js';
import { signalName, type Interruption, type Launcher } from './program.js';
import { SessionSchedule, type Destination, type RecordSettings } from './session-schedule.js';

export const DEFAULT_FAMILIES: readonly Family[] = [
  'dispatch-events',
  'device-queue-events',
  'queue-events',
  'memory-events',
  'host-execution',
  'executable-metadata',
  'api-calls',
];

/** Adds the families that counters, and a kernel to trace, imply. */
export const withMeasurements = (
  families: readonly Family[],
  { counterSets, traceKernel }: ProfilingOptions,
): Family[] => [
  ...families,
  ...(counterSets?.length ? (['counters'] as const) : []),
  ...(traceKernel ? (['executable-traces'] as const) : []),
];

export type Recording = Pick<SessionSchedule, 'result' | 'failure' | 'connected'>;

async function withDevice<T>(use: (device: Device) => Promise<T>): Promise<T> {
  const device = await Device.open({});
  // Neither a device nor a signal handler keeps Node running.
  const alive = setInterval(() => {}, 1 << 30);
  try {
    return await use(device);
  } finally {
    clearInterval(alive);
    await device.close();
  }
}

/** Opens the recorder to programs, and resolves with the variables that they need besides `env`. */
async function accept(
  device: Device,
  { listen, session, preload = true }: RecordSettings,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const variables = device.childEnv(env, { roctx: preload });
  // Between sessions there is no gate to say so.
  if (session.stacks === false) variables[NO_STACKS_VARIABLE] = '1';
  if (!listen) return variables;
  await device.listen(listen);
  // At that socket, a program also finds a later recorder.
  return { ...variables, [ENDPOINT_VARIABLE]: path.resolve(listen) };
}

/** Runs a command, and records it and its descendants. Rejects only if the command never starts. */
export function recordCommand(
  settings: RecordSettings,
  destination: Destination,
  launcher: Launcher,
): Promise<Recording & { end: ProcessEnd }> {
  return withDevice(async (device) => {
    const schedule = new SessionSchedule(device, settings, destination, true);
    const variables = await accept(device, settings, launcher.env);
    await schedule.start();
    const program = await launcher.launch(variables).catch(async (error: Error) => {
      await schedule.abandon(error);
      throw error;
    });
    destination.launched?.();

    const end = await program.ended;
    const problems = await awaitDescendants(
      program,
      device,
      () => schedule.active,
      settings.notify,
    );
    if (program.interruption.hurried) schedule.hurry();
    void program.interruption.stop.then(() => schedule.hurry());
    if (end.signal) {
      const message = `${program.name} (pid ${program.pid}) was killed by ${signalName(end.signal)}`;
      problems.unshift({ code: 'PROCESS_KILLED', message });
    }
    await schedule.finish(problems, end.status === 0);
    return Object.assign(schedule, { end });
  });
}

/**
 * Records the programs that connect to `settings.listen`, until `stop` or the end of the duration.
 */
export function recordListening(
  settings: RecordSettings,
  destination: Destination,
  stop: Interruption['stop'],
): Promise<Recording> {
  return withDevice(async (device) => {
    const schedule = new SessionSchedule(device, settings, destination, false);
    destination.launched?.();
    const variables = await accept(device, settings, process.env);
    void stop.then(() => schedule.hurry());
    await schedule.start();
    if (schedule.failure) return schedule;
    const words = Object.entries(variables).map(
      ([name, value]) => `${name}='${value.replaceAll("'", "'\\''")}'`,
    );
    settings.notify(`listening at ${settings.listen}; start programs with ${words.join(' ')}`);
    await Promise.race(settings.paused ? [stop] : [stop, schedule.expired]);
    await schedule.finish();
    return schedule;
  });
}
