// Runs programs on the virtual GPU under a session in this process, and holds what it recorded
// against the device's own log.
import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { fileSink, openDevice } from 'halprof';
import { recordsOf, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, ROCM_VERSIONS, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

export const FAMILIES = [
  'dispatch-events',
  'device-queue-events',
  'queue-events',
  'memory-events',
  'executable-metadata',
];

/** Declares `tests(release)` once for each ROCm release. */
export function onEachRocm(tests) {
  for (const version of ROCM_VERSIONS) {
    const { value, skip } = requirement(() => codeObject() && rocm(version));
    describe(`ROCm ${version}`, { skip }, () => tests(value));
  }
}

/**
 * Debian's builds of ROCr print how many signals were left at exit, and their own HIP leaves some.
 * Returns what the program prints without halprof, for a run with it to match.
 */
async function warningsAlone(program, args, gpu) {
  const env = { ...gpu.env, VGPU_LOG: '' };
  return (await start(program, args, { env, timeout: 60_000 }).ended).stderr;
}

const SIGNALS_LEFT = /^Warning: Resource leak detected by SharedSignalPool, \d+ Signals leaked.\n$/;

/**
 * This process cannot sample a virtual GPU's clock. So where the runtime gives no tick frequency
 * either, as ROCm 5.2 and the stand-ins do not, durations are unknown whatever the program does.
 * Returns the result without that problem.
 */
async function apartFromClock(result, file) {
  const problems = result?.problems.filter(({ code }) => code !== 'NO_DEVICE_CLOCK');
  if (problems?.length === result?.problems.length) return result;
  const gpus = (await recordsOf(file, 'devices')).filter(({ name }) => name !== 'host');
  assert.ok(
    gpus.some(({ tickFrequencyHz }) => tickFrequencyHz === 0n),
    'NO_DEVICE_CLOCK, though every GPU has a tick frequency',
  );
  return { ...result, problems, complete: problems.length === 0 };
}

/**
 * Runs `program` to its end, which must be a clean one, and returns what there is to check.
 * - `late`: no session is begun, until `drive` calls `begin()`. Sessions share one file.
 * - `drive({ begin, end, flush, printed, proceed })` runs beside the program. `proceed()` answers
 *   its `Rendezvous`.
 * - `warnings` is what it must print to standard error. By default that is nothing, or the count of
 *   leaked signals that it prints without halprof too.
 * - `env(variables)` may change the program's environment.
 */
export async function profile(program, args, options = {}) {
  const { gpu, late, drive, env = (same) => same, session: settings, timeoutMs } = options;
  const device = await openDevice({ driver: 'host' });
  const file = scratchPath();
  const sink = fileSink(file);
  let session, ending, running;
  const begin = async () => {
    session = await device.beginProfiling({
      families: FAMILIES,
      sink,
      ...settings,
    });
    ending = undefined;
  };
  const end = () => (ending ??= session?.end(timeoutMs === undefined ? {} : { timeoutMs }));
  try {
    if (!late) await begin();
    const base = gpu?.env ?? process.env;
    const variables = env({ ...base, ...device.childEnv(base) });
    running = start(program, args, { env: variables, timeout: 300_000, killSignal: 'SIGKILL' });
    const { child, printed, ended } = running;
    const proceed = () => child.stdin.write('\n');
    await drive?.({ begin, end, flush: () => session.flush(), printed, proceed, child, file });
    const { status, signal, stdout, stderr } = await ended;
    const mayWarn = SIGNALS_LEFT.test(stderr) && !drive;
    const warnings = options.warnings ?? (mayWarn ? await warningsAlone(program, args, gpu) : '');
    if (!child.killed) assert.deepEqual([status, signal, stderr], [0, null, warnings]);
    const result = await apartFromClock(await end(), file);
    const codes = result?.problems.map(({ code }) => code);
    return { file, result, codes, stdout, gpu, records: (type) => recordsOf(file, type) };
  } finally {
    running?.child.kill('SIGKILL');
    await device.close();
  }
}

/** As `profile`, for a program of test/programs on a new virtual GPU. */
export const profileOnGpu = (release, name, args, { gpus, ...options } = {}) =>
  profile(release.program(name), [codeObject(), ...args], {
    gpu: virtualGpu({ gpus }),
    ...options,
  });

/** A capture's dispatches, each with its `symbol` and the `tag` of hsa_scenario.h. */
export async function dispatchesOf({ records }, type = 'dispatch-events') {
  const key = ({ executableId, functionOrdinal }) => `${executableId} ${functionOrdinal}`;
  const names = new Map((await records('executable-functions')).map((f) => [key(f), f.name]));
  return (await records(type))
    .map((record) => ({
      ...record,
      symbol: names.get(key(record))?.replace(/\.kd$/, ''),
      tag: record.gridSize[0] / 64,
    }))
    .sort((a, b) => a.tag - b.tag);
}

export const tagsOf = (dispatches) => dispatches.map(({ tag }) => tag);
export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

const fingerprint = ({ symbol, grid, gridSize, startTick, endTick }) =>
  `${symbol} ${grid ?? gridSize} ${startTick} ${endTick}`;

/** Each has the name, grid and ticks of its own line of the log, and each line is used once. */
export function assertSame(dispatches, lines) {
  assert.deepEqual(new Set(dispatches.map(({ flaw }) => flaw)), new Set(['none']));
  assert.deepEqual(dispatches.map(fingerprint).sort(), lines.map(fingerprint).sort());
}

/** The capture is complete, and has exactly the `count` dispatches that the device ran. */
export async function assertExact(run, count) {
  const dispatches = await dispatchesOf(run);
  assert.deepEqual(run.result.problems, []);
  assert.equal(dispatches.length, count);
  assertSame(dispatches, run.gpu.readLog('dispatch'));
  return dispatches;
}

/** Whatever has no flaw has its own ticks. Returns the dispatches. */
export async function assertNoWrongTime(run) {
  const dispatches = await dispatchesOf(run);
  const truth = new Set(run.gpu.readLog('dispatch').map(fingerprint));
  const valid = dispatches.filter(({ flaw }) => flaw === 'none');
  assert.deepEqual(
    valid.map(fingerprint).filter((print) => !truth.has(print)),
    [],
  );
  return dispatches;
}
