// Builds and configures the virtual GPU of test/vgpu, and reads its log.
import fs from 'node:fs';
import path from 'node:path';
import { root, run } from '../../scripts/tools.js';
import { CHIPS, gpuIdentity, writeTopology } from '../vgpu/topology.js';
import { built, CXX, CXX_FLAGS, filesIn } from './rocm-build.js';
import { scratchPath } from './scratch.js';

const SOURCES = path.join(root, 'test/vgpu');
const FAULTS = ['no-kfd', 'no-permission', 'zero-counter'];
// In the order of `Counter` in test/vgpu/config.h.
const COUNTERS = [
  'running',
  'zero',
  'asleep-zero',
  'asleep-all-ones',
  'asleep-high',
  'asleep-frozen',
];
const FIRMWARE = {
  readIndex: ['launch', 'end'],
  fetch: ['published', 'ahead'],
  profilingLatch: ['first-packet', 'creation'],
};
const WIDE_FIELD = /Tick$|Ns$|^(signal|source|destination)$/;

function library(compiler) {
  // With a private libstdc++, it imposes none on the programs that it is loaded into.
  const flags = [...CXX_FLAGS, '-shared', '-fPIC', '-fvisibility=hidden', '-static-libstdc++'];
  flags.push('-static-libgcc', '-Wl,--exclude-libs,ALL,-z,defs', '-U_FORTIFY_SOURCE');
  return built('libvgpu.so', filesIn(SOURCES, /\.(cc|h)$/), [compiler, flags], (output) => {
    // As one unit it compiles several times faster.
    const input = filesIn(SOURCES, /\.cc$/).map((file) => `#include "${file}"\n`);
    const args = [...flags, `-I${SOURCES}`, '-x', 'c++', '-', '-o', output, '-ldl'];
    run(compiler, args, { input: input.join('') });
  });
}

function readLog(file) {
  if (!fs.existsSync(file)) return [];
  const lines = fs.readFileSync(file, 'utf8').split('\n').slice(0, -1);
  // A kill can cut a write short, and another process then appends its line to the stump.
  return lines.map((line) =>
    JSON.parse(line.slice(line.lastIndexOf('{"type":')), (key, value) =>
      WIDE_FIELD.test(key) ? BigInt(value) : value,
    ),
  );
}

/**
 * Describes a machine with virtual GPUs. A process started with the result's `env` runs on it, as
 * do its descendants. `tickOffset`, `driftPpm` and `counter` take one value, or one for each GPU.
 */
export function virtualGpu({
  gpus = 1,
  gfxTarget = 'gfx90a',
  tickOffset = [1n, 2n, 3n, 4n].map((n) => n * 10n ** 12n),
  driftPpm = 0,
  counter = 'running',
  boottimeOffsetSeconds = 5000,
  fault,
  readIndex = 'launch',
  fetch = 'published',
  profilingLatch = 'first-packet',
  largeBar = false,
  log = true,
  preload = [],
  compiler = CXX,
} = {}) {
  if (![1, 2, 3, 4].includes(gpus)) throw new RangeError(`gpus must be 1 to 4, not ${gpus}`);
  if (fault && !FAULTS.includes(fault)) throw new RangeError(`${fault} is not one of ${FAULTS}`);
  for (const [name, value] of Object.entries({ readIndex, fetch, profilingLatch })) {
    if (!FIRMWARE[name].includes(value)) {
      throw new RangeError(`${name} must be one of ${FIRMWARE[name]}, not ${value}`);
    }
  }
  const chip = CHIPS[gfxTarget];
  if (!chip) throw new RangeError(`${gfxTarget} is not one of ${Object.keys(CHIPS)}`);
  const { version, xccs, engines, computeUnits, l2Instances, waveCyclesEvent } = chip;
  const major = Math.floor(version / 10000);
  const valueFor = (index, value) => (Array.isArray(value) ? value[index] : value);
  const devices = Array.from({ length: gpus }, (_, index) => ({
    ...gpuIdentity(index, gfxTarget),
    tickOffset: BigInt(valueFor(index, tickOffset)),
    driftPpb: BigInt(Math.round(valueFor(index, driftPpm) * 1000)),
    counter: COUNTERS.indexOf(valueFor(index, counter)),
  }));
  if (devices.some((d) => d.counter < 0)) throw new RangeError(`${counter} is not of ${COUNTERS}`);
  const folder = scratchPath('vgpu');
  const logPath = path.join(folder, 'log.jsonl');
  writeTopology(folder, devices, { hasKfd: fault !== 'no-kfd', largeBar });

  return {
    devices,
    root: folder,
    env: {
      ...process.env,
      LD_PRELOAD: [process.env.LD_PRELOAD, library(compiler), ...preload].filter(Boolean).join(':'),
      VGPU_ROOT: folder,
      VGPU_GPUS: devices
        .map((d) => `${d.gpuId}:${d.tickOffset}:${d.driftPpb}:${d.counter}`)
        .join(','),
      VGPU_CHIP: [major, xccs, engines, computeUnits, l2Instances, waveCyclesEvent].join(':'),
      VGPU_BOOTTIME_OFFSET_S: String(boottimeOffsetSeconds),
      VGPU_FAULT: fault ?? '',
      VGPU_READ_INDEX: readIndex,
      VGPU_FETCH: fetch,
      VGPU_PROFILING_LATCH: profilingLatch,
      VGPU_LOG: log ? logPath : '',
    },
    /** The log so far, in order of completion: all of it, or the lines of one `type`. */
    readLog: (type) => readLog(logPath).filter((line) => !type || line.type === type),
    /** What the counter of GPU `index` reads at a CLOCK_MONOTONIC time. */
    tickAt(index, monotonicNs) {
      const { tickOffset, driftPpb } = devices[index];
      return BigInt.asUintN(64, tickOffset + (monotonicNs * (10n ** 9n + driftPpb)) / 10n ** 10n);
    },
  };
}
