// A replay that also collects hardware counters. They come from launches of their own, after the
// timed ones, which they would disturb.
import path from 'node:path';
import os from 'node:os';
import type { CounterMetricsSummary, CounterSummary } from '../analysis/counters/counters.js';
import type { KernelResources } from '../analysis/counters/resources.js';
import { HalprofError, invalid } from '../base/errors.js';
import { openGpu } from '../integrations/hip/gpu.js';
import { readFixture } from '../integrations/replay/fixture.js';
import { LoadedFixture, type Contender } from '../integrations/replay/loaded-fixture.js';
import {
  DEFAULTS,
  replay,
  type ReplayOptions,
  type ReplayResult,
} from '../integrations/replay/replay.js';
import { counterName, countersFor, packSets } from '../model/counters/counter-sets.js';
import type { Device } from '../record/session/device.js';
import type { ProfilingOptions } from '../record/session/options.js';
import { TemporaryFolder } from '../record/session/temporary-folder.js';
import { fileSink } from '../record/sinks/file.js';
import { memorySink } from '../record/sinks/memory.js';
import { openCapture, openDevice } from './functions.js';

/** What the counters say of one module's kernel. Each set had one launch, from the same inputs. */
export interface ModuleCounters extends Pick<
  CounterMetricsSummary,
  'metrics' | 'roofline' | 'verdict'
> {
  counters: (Pick<CounterSummary, 'name' | 'unit'> & { value: number })[];
  resources: KernelResources | null;
}

export interface CountedReplayResult extends ReplayResult {
  counters: { control: ModuleCounters; candidate: ModuleCounters | null };
}

/** Runs `launch` in a session, and summarises the one kernel that its filter selects. */
async function count(
  device: Device,
  options: ProfilingOptions,
  launch: () => void,
): Promise<ModuleCounters> {
  const folder = new TemporaryFolder(os.tmpdir());
  try {
    const file = path.join(folder.path, 'replay.halprof');
    const session = await device.beginProfiling({ ...options, sink: fileSink(file) });
    launch();
    await session.end();
    const capture = await openCapture(file);
    const summary = await capture.summary().finally(() => capture.close());
    const problem = summary.problems.find(({ code }) => code.startsWith('COUNTERS_'));
    if (problem ?? summary.counters.length === 0) {
      throw new HalprofError(
        'UNAVAILABLE',
        `no counters: ${(problem ?? summary.problems.at(0))?.message}`,
      );
    }
    const { metrics = [], roofline = null, verdict = null } = summary.counterMetrics.at(0) ?? {};
    const counters = summary.counters.map(({ name, unit, mean }) => ({ name, unit, value: mean }));
    return {
      counters,
      metrics,
      roofline,
      verdict,
      resources: summary.kernels.at(0)?.resources ?? null,
    };
  } finally {
    folder.remove();
  }
}

/** As `replay`, with the names of `--counters`. ROCm must not have started in this process yet. */
export async function replayWithCounters(
  folder: string,
  counters: readonly string[],
  options: ReplayOptions,
): Promise<CountedReplayResult> {
  if (options.backend === 'cuda')
    throw invalid('counters come from AMD GPUs, and not through CUDA');
  const fixture = readFixture(folder);
  const wanted = { families: ['counters' as const], counterSets: [{ counters }] };
  const device = await openDevice({ driver: 'amdgpu', intercept: true });
  let gpu;
  try {
    // Whatever would prevent counting is found before the timed launches, which can take long.
    await (await device.beginProfiling({ ...wanted, sink: memorySink() })).end();
    const result = replay(folder, options);
    gpu = openGpu({ device: options.device });
    const { pciAddress } = gpu;
    const target = device.physicalDevices.find((one) => one.pciAddress === pciAddress)?.gfxTarget;
    const sets = packSets(counters.flatMap((name) => countersFor(counterName(name), target ?? '')));
    const loaded = new LoadedFixture(gpu, fixture, 'events', 1);
    const countersOf = (contender: Contender): Promise<ModuleCounters> =>
      count(device, { ...wanted, filter: { function: fixture.kernel } }, () => {
        for (let set = 0; set < Math.max(1, sets.length); set++) {
          loaded.restore(contender.inputs);
          loaded.time(contender, 1);
        }
      });
    const { module, candidate, prepBlocks = DEFAULTS.prepBlocks } = options;
    const { candidateGrid = fixture.grid, candidateBlock = fixture.block } = options;
    const control = await countersOf(
      loaded.loadModule(module, fixture.grid, fixture.block, prepBlocks),
    );
    const other = candidate
      ? await countersOf(loaded.loadModule(candidate, candidateGrid, candidateBlock, prepBlocks))
      : null;
    return { ...result, counters: { control, candidate: other } };
  } finally {
    await device.close();
    gpu?.close();
  }
}
