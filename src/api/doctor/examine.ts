import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openCapture } from '../functions.js';
import { addon } from '../../record/native/addon.js';
import type { Device } from '../../record/session/device.js';
import type { ActiveSession } from '../../record/session/session.js';
import { TemporaryFolder } from '../../record/session/temporary-folder.js';
import { fileSink } from '../../record/sinks/file.js';
import { examineClocks } from './clock.js';
import { examineCounters } from './counters.js';
import { ok, problemFrom, type Diagnosis } from './diagnosis.js';
import { examineGpus } from './gpus.js';
import { examineRocm, probeRocm } from './rocm.js';
import { examineSettings } from './settings.js';

const CLOCK_SAMPLES = 8;
const CLOCK_PERIOD_MS = 10;

/** Records a process that starts ROCm, as `record` would. It dispatches nothing. */
async function rehearse(device: Device, file: string): Promise<Diagnosis[]> {
  const options = { families: ['dispatch-events' as const], sink: fileSink(file) };
  const session = (await device.beginProfiling(options)) as ActiveSession;
  const probe = await probeRocm(device.childEnv());
  const awakeNs = process.hrtime.bigint();
  for (let i = 0; i < CLOCK_SAMPLES; i++) await sleep(CLOCK_PERIOD_MS).then(() => session.flush());
  const { problems } = await session.end();
  const refusal = problems.find(({ code }) => code === 'RUNTIME_UNSUPPORTED')?.message;
  const capture = await openCapture(file);
  const clocks = await examineClocks(capture, device.physicalDevices.length, awakeNs).finally(() =>
    capture.close(),
  );
  return [...clocks, examineRocm(probe, { loaded: session.observed.hsaLoaded, refusal })];
}

async function examineMachine(): Promise<Diagnosis[]> {
  try {
    addon();
  } catch (error) {
    return [problemFrom('halprof', error as Error, 'record on Linux, and read the captures here')];
  }
  const { findings, device } = await examineGpus();
  findings.unshift(ok('halprof', `the native libraries load in Node ${process.versions.node}`));
  if (!device) return [...findings, examineRocm(await probeRocm({}))];
  let folder: TemporaryFolder | undefined;
  try {
    folder = new TemporaryFolder(os.tmpdir());
    const rehearsal = await rehearse(device, path.join(folder.path, 'doctor.halprof'));
    return [...findings, ...rehearsal, ...(await examineCounters(device))];
  } catch (error) {
    const remedy = 'set TMPDIR to a folder that this user can write';
    return [...findings, problemFrom('halprof', error as Error, remedy)];
  } finally {
    await device.close();
    folder?.remove();
  }
}

/** Checks whether this machine, with this environment, can record. */
export async function examine(): Promise<Diagnosis[]> {
  return [...(await examineMachine()), ...examineSettings(process.env)];
}
