import fs from 'node:fs';
import path from 'node:path';
import { invalid } from '../../base/errors.js';
import { openGpu, type Gpu, type GpuOptions } from '../hip/gpu.js';
import type { Triple } from '../hip/shape.js';
import { checkOptions } from '../../options/check.js';
import { checkPath } from '../../options/values.js';
import { allocFile, makeFolder, readFixture, writePieces } from './fixture.js';
import type { AllocationBytes, Fixture } from './fixture.js';
import { differenceOf, type Difference, type ElementType, type Tolerance } from './outputs.js';
import { LoadedFixture, type Contender, type Timing } from './loaded-fixture.js';
import { comparePairs, isValid, median } from './comparison.js';
import type { Comparison, Pair, TimedSample, SpeedVerdict } from './comparison.js';

export const DEFAULTS = {
  pairs: 300,
  launches: 1,
  warmup: 3,
  marginPercent: 0.5,
  prepBlocks: 1,
  element: 'f32',
} as const;

/** The flags of `halprof replay`, which docs/replay.md describes. */
export interface ReplayOptions extends Pick<GpuOptions, 'backend' | 'device'> {
  /** The path of the control's code object. */
  module: string;
  candidate?: string | undefined;
  candidateGrid?: Triple | undefined;
  candidateBlock?: Triple | undefined;
  pairs?: number | undefined;
  /** Launches in each sample. */
  launches?: number | undefined;
  /** Untimed pairs. */
  warmup?: number | undefined;
  /** `dispatch` by default on HIP. */
  timing?: Timing | undefined;
  marginPercent?: number | undefined;
  tolerance?: number | undefined;
  element?: ElementType | undefined;
  prepBlocks?: number | undefined;
  outputDir?: string | undefined;
}

export interface ModuleResult {
  module: string;
  /** Whether it had a prep kernel. */
  prepared: boolean;
  /** The time of one launch, over the valid samples. Null if there are none. */
  medianNs: number | null;
  /** Whether its last pass gave the same output as its first. Null after a single pass. */
  repeatable: boolean | null;
}

/** What `replay --json` prints. schemas/replay.json states the same shape. */
export interface ReplayResult extends Omit<Comparison, 'verdict'> {
  /** These two are null without a candidate. */
  verdict: SpeedVerdict | null;
  outputsMatch: boolean | null;
  mismatches: (Difference & { alloc: string })[];
  kernel: string;
  device: string;
  timing: Timing;
  launches: number;
  marginPercent: number;
  control: ModuleResult;
  candidate: ModuleResult | null;
  warnings: string[];
}

/** One run of a contender from restored inputs: its time, and what it left in each allocation. */
interface KernelRun {
  sample: TimedSample;
  outputs: AllocationBytes[];
}

/** HIP numbers its releases as major × 10^7 + minor × 10^5 + patch. */
const [HIP_6, HIP_7] = [60_000_000, 70_000_000];

class Replay {
  readonly #loaded: LoadedFixture;
  readonly #timing: Timing;
  readonly #settings: ReplayOptions & Required<Pick<ReplayOptions, keyof typeof DEFAULTS>>;
  readonly #tolerance: Tolerance | undefined;
  readonly #warnings: string[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly fixture: Fixture,
    options: ReplayOptions,
  ) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    this.#settings = { ...DEFAULTS, ...(Object.fromEntries(given) as unknown as ReplayOptions) };
    const { tolerance: limit, element, launches } = this.#settings;
    this.#tolerance = limit === undefined ? undefined : { limit, element };
    this.#timing = options.timing ?? (gpu.backend === 'hip' ? 'dispatch' : 'events');
    if (this.#timing === 'dispatch' && (gpu.version < HIP_6 || gpu.version >= HIP_7)) {
      this.#warnings.push(
        'except in HIP 6, dispatch timing starts at a packet ahead of the kernel: times are upper bounds',
      );
    }
    this.#loaded = new LoadedFixture(gpu, fixture, this.#timing, launches);
  }

  run(): ReplayResult {
    const { fixture } = this;
    const { module, candidate: other, prepBlocks, marginPercent, outputDir } = this.#settings;
    const { candidateGrid = fixture.grid, candidateBlock = fixture.block } = this.#settings;
    const control = this.#loaded.loadModule(module, fixture.grid, fixture.block, prepBlocks);
    const candidate =
      other && this.#loaded.loadModule(other, candidateGrid, candidateBlock, prepBlocks);
    const first = this.#runKernel(control, 1);
    this.#write(outputDir, first);
    const about = {
      kernel: fixture.kernel,
      device: this.gpu.name,
      timing: this.#timing,
      launches: candidate ? this.#settings.launches : 1,
      marginPercent,
    };
    if (!candidate) {
      return {
        ...comparePairs([], marginPercent),
        invalid: Number(!isValid(first.sample)),
        verdict: null,
        outputsMatch: null,
        mismatches: [],
        ...about,
        control: describe(module, control, [first.sample], 1, null),
        candidate: null,
        warnings: this.#warnings,
      };
    }

    const second = this.#runKernel(candidate, 1);
    this.#write(outputDir && path.join(outputDir, 'candidate'), second);
    const mismatches = this.#mismatches(first, second);
    const { pairs, changing } = this.#timePairs([control, candidate], [first, second]);
    const result = (
      role: 'control' | 'candidate',
      contender: Contender,
      pass: KernelRun,
    ): ModuleResult => {
      // Restored as the timed passes were, so that this also checks what they were given.
      const repeatable =
        this.#mismatches(pass, this.#runKernel(contender, 1, changing)).length === 0;
      if (!repeatable) this.#warnings.push(`the ${role}'s output changes from pass to pass`);
      const samples = pairs.map((pair) => pair[role]);
      const file = role === 'control' ? module : other;
      return describe(file, contender, samples, about.launches, repeatable);
    };
    return {
      ...comparePairs(pairs, marginPercent),
      outputsMatch: mismatches.length === 0,
      mismatches,
      ...about,
      control: result('control', control, first),
      candidate: result('candidate', candidate, second),
      warnings: this.#warnings,
    };
  }

  #runKernel(contender: Contender, launches: number, restored?: number[]): KernelRun {
    this.#loaded.restore(contender.inputs, restored);
    const sample = this.#loaded.time(contender, launches);
    return { sample, outputs: this.#loaded.read(contender.inputs) };
  }

  #timePairs(both: Contender[], passes: KernelRun[]): { pairs: Pair[]; changing: number[] } {
    const { launches, warmup, pairs: count } = this.#settings;
    const [control, candidate] = both;
    // Weights and other inputs that no pass changes are not uploaded again.
    const seen =
      launches > 1 ? [...passes, ...both.map((c) => this.#runKernel(c, launches))] : passes;
    const states = [candidate.inputs, ...seen.map(({ outputs }) => outputs)];
    const changing = [...control.inputs.keys()].filter((index) =>
      states.some((state) => state[index] !== control.inputs[index]),
    );
    const sample = (contender: Contender): TimedSample => {
      this.#loaded.restore(contender.inputs, changing);
      return this.#loaded.time(contender, launches);
    };
    const pairs: Pair[] = [];
    for (let index = -warmup; index < count; index++) {
      const controlFirst = index % 2 === 0;
      const [a, b] = (controlFirst ? both : both.toReversed()).map(sample);
      if (index < 0) continue;
      pairs.push({ control: controlFirst ? a : b, candidate: controlFirst ? b : a, controlFirst });
    }
    return { pairs, changing };
  }

  #mismatches(control: KernelRun, other: KernelRun): ReplayResult['mismatches'] {
    return this.fixture.allocs.flatMap(({ id }, i) => {
      const difference = differenceOf(control.outputs[i], other.outputs[i], this.#tolerance);
      return difference ? { alloc: id, ...difference } : [];
    });
  }

  #write(folder: string | undefined, { outputs }: KernelRun): void {
    if (!folder) return;
    makeFolder(folder);
    this.fixture.allocs.forEach(({ id }, i) => writePieces(allocFile(folder, id), outputs[i]));
  }
}

function describe(
  module: string,
  { prepared }: Contender,
  samples: TimedSample[],
  launches: number,
  repeatable: boolean | null,
): ModuleResult {
  const times = samples.filter(isValid).map(({ deviceNs }) => deviceNs / launches);
  const medianNs = times.length > 0 ? Math.round(median(times)) : null;
  return { module, prepared, medianNs, repeatable };
}

const realPath = (folder: string): string =>
  fs.existsSync(folder) ? fs.realpathSync(folder) : path.resolve(folder);

/** Runs a fixture once or, with a candidate, compares two modules on it. It blocks until done. */
export function replay(folder: string, options: ReplayOptions): ReplayResult {
  checkPath('replay: its first argument', folder);
  checkOptions('replay', 'ReplayOptions', options);
  const { backend, device, timing, outputDir, candidate } = options;
  if (backend === 'cuda' && timing === 'dispatch') {
    throw invalid("CUDA does not give a dispatch's own timestamps: time by events");
  }
  const fixture = readFixture(folder);
  const outputs = outputDir ? [outputDir, ...(candidate ? [`${outputDir}/candidate`] : [])] : [];
  if (outputs.map(realPath).includes(realPath(folder))) {
    throw invalid(`output to ${outputDir} would overwrite the fixture's own allocations`);
  }
  const gpu = openGpu({ backend, device, dispatchTicks: false });
  try {
    return new Replay(gpu, fixture, options).run();
  } finally {
    gpu.close();
  }
}
