import fs from 'node:fs';
import type { Capture } from '../capture.js';
import { duration } from '../../base/units.js';
import { ok, problem, warning, type Diagnosis } from './diagnosis.js';

/** Beyond this, short kernels can appear on the wrong side of their launches. */
const WIDE_NS = 20_000;
const CLOCK_SOURCE = '/sys/devices/system/clocksource/clocksource0/current_clocksource';
const SLOW_SOURCES = ['hpet', 'acpi_pm', 'jiffies'];

interface Sample {
  tick: bigint;
  timeNs: bigint;
  errorNs: number;
}

/** `samples` were taken after ROCm had started, which wakes a suspended GPU. */
function judge(device: number, samples: Sample[]): Diagnosis {
  if (samples.length === 0) {
    const remedy = 'check access to its /dev/dri/renderD* node, and dmesg for a GPU reset';
    return problem('clock', `the counter of device ${device} reads as zero or all ones`, remedy);
  }
  const [first, last] = [samples[0], samples[samples.length - 1]];
  if (last.tick <= first.tick) {
    const remedy = 'look in dmesg for a GPU reset, and reload amdgpu';
    return problem('clock', `the counter of device ${device} does not advance`, remedy);
  }
  const megahertz = (1000 * Number(last.tick - first.tick)) / Number(last.timeNs - first.timeNs);
  const errorNs = samples.map((sample) => sample.errorNs).sort((a, b) => a - b)[
    samples.length >> 1
  ];
  const message =
    `device ${device} ticks at ${megahertz.toFixed(1)} MHz, ` +
    `and is read to within ±${duration(errorNs)}`;
  const remedy = 'durations are still exact; for a tighter timeline give the recorder an idle core';
  return errorNs > WIDE_NS ? warning('clock', message, remedy) : ok('clock', message);
}

/** Judges the clock samples of a short capture, and the host's clock. */
export async function examineClocks(
  capture: Capture,
  gpus: number,
  fromNs: bigint,
): Promise<Diagnosis[]> {
  const devices = new Map<number | null, Sample[]>();
  for await (const record of capture.records('clock-correlations')) {
    const { device, deviceTick, hostTimeBeginNs, hostTimeEndNs } = record;
    if (hostTimeBeginNs < fromNs) continue;
    const errorNs = Math.ceil(Number(hostTimeEndNs - hostTimeBeginNs) / 2);
    const sample = { tick: deviceTick, timeNs: hostTimeBeginNs, errorNs };
    devices.set(device, [...(devices.get(device) ?? []), sample]);
  }
  const judged = Array.from({ length: gpus }, (_, device) =>
    judge(device, devices.get(device) ?? []),
  );
  // Only a GPU that a program uses needs a clock.
  const usable = judged.some(({ level }) => level !== 'problem');
  const findings = judged.map((finding) =>
    usable && finding.level === 'problem' ? { ...finding, level: 'warning' as const } : finding,
  );
  const source = fs.existsSync(CLOCK_SOURCE) ? fs.readFileSync(CLOCK_SOURCE, 'utf8').trim() : '';
  if (SLOW_SOURCES.includes(source)) {
    const message = `the host's clock source is ${source}, which makes every event slow to stamp`;
    findings.push(warning('clock', message, 'look in dmesg for why the kernel gave up on tsc'));
  }
  return findings;
}
