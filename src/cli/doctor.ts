import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openCapture } from '../api/open-capture.js';
import { invalid } from '../base/errors.js';
import { addon } from '../record/native/addon.js';
import { printable } from '../report/printable.js';
import type { Device } from '../record/session/device.js';
import type { ActiveSession } from '../record/session/session.js';
import { TemporaryFolder } from '../record/session/temporary-folder.js';
import { fileSink } from '../record/sinks/file.js';
import { defineCommand } from './command.js';
import { examineClocks } from './doctor/clock.js';
import { ok, problemFrom, type Finding } from './doctor/finding.js';
import { examineGpus } from './doctor/gpus.js';
import { examineRocm, probeRocm } from './doctor/rocm.js';
import { examineSettings } from './doctor/settings.js';
import { print, printJson } from './streams.js';

const CLOCK_SAMPLES = 8;
const CLOCK_PERIOD_MS = 10;

/** Records a process that starts ROCm, as `record` would. It dispatches nothing. */
async function rehearse(device: Device, file: string): Promise<Finding[]> {
  const options = { families: ['dispatch-events' as const], sink: fileSink(file) };
  const session = (await device.beginProfiling(options)) as ActiveSession;
  const probe = await probeRocm(device.childEnv());
  const awakeNs = process.hrtime.bigint();
  for (let i = 0; i < CLOCK_SAMPLES; i++) await sleep(CLOCK_PERIOD_MS).then(() => session.flush());
  let loaded = false;
  session.review = ({ observed }) => {
    loaded = observed.hsaLoaded;
    return [];
  };
  const { problems } = await session.end();
  const refusal = problems.find(({ code }) => code === 'RUNTIME_UNSUPPORTED')?.message;
  const capture = await openCapture(file);
  const clocks = await examineClocks(capture, device.physicalDevices.length, awakeNs).finally(() =>
    capture.close(),
  );
  return [...clocks, examineRocm(probe, { loaded, refusal })];
}

async function examineMachine(): Promise<Finding[]> {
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
    return [...findings, ...(await rehearse(device, path.join(folder.path, 'doctor.halprof')))];
  } catch (error) {
    const remedy = 'set TMPDIR to a folder that this user can write';
    return [...findings, problemFrom('halprof', error as Error, remedy)];
  } finally {
    await device.close();
    folder?.remove();
  }
}

function textOf(finding: Finding): string {
  const line = (level: string, topic: string, text: string): string =>
    `${level.padEnd(9)}${topic.padEnd(13)}${printable(text)}\n`;
  const remedy = finding.level === 'ok' ? '' : line('', '', `Remedy: ${finding.remedy}`);
  return line(finding.level, finding.topic, finding.message) + remedy;
}

export const command = defineCommand({
  usage: '[options]',
  details: 'It exits with 1 if it finds a problem, which prevents recording. A warning does not.',
  flags: { json: { help: 'Print the findings as JSON' } },
  async run(flags, operands) {
    if (operands.length > 0) throw invalid(`doctor takes no operand, such as '${operands[0]}'`);
    const findings = [...(await examineMachine()), ...examineSettings(process.env)];
    await (flags.json ? printJson({ findings }) : print(findings.map(textOf).join('')));
    return Number(findings.some(({ level }) => level === 'problem'));
  },
});
