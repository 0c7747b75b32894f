// What is worked out from hardware counters when a capture is read.
import { ARCHITECTURES, countersOf, isKnownTarget, type GfxTarget } from './catalogue.js';

/** Where and for how long counters were counted. */
export interface Counting {
  target: GfxTarget;
  computeUnits: number;
  /** NaN if unknown. */
  seconds: number;
}

/** Gives a counter's value, combined over its instances. */
export type CounterValues = (name: string) => number;

export interface DerivedMetric {
  name: string;
  unit: 'percent' | 'bytes' | 'bytes-per-second' | 'count';
  description: string;
  /** Metrics that it adds up, each of whose counters should be collected together. */
  parts?: string[];
  /** It must ask for the same counters whatever their values. */
  derive: (value: CounterValues, counting: Counting) => number;
}

const percent = (part: number, whole: number): number => (100 * part) / whole;

/** The cycles of all the compute units, or of all their SIMDs, while the GPU had work. */
const unitCycles = (value: CounterValues, { computeUnits }: Counting): number =>
  value('GRBM_GUI_ACTIVE') * computeUnits;
const simdCycles = (value: CounterValues, counting: Counting): number =>
  unitCycles(value, counting) * ARCHITECTURES[counting.target].simdsPerUnit;

function readBytes(value: CounterValues, { target }: Counting): number {
  if (target === 'gfx1100') {
    return [32, 64, 96, 128].reduce((sum, n) => sum + n * value(`GL2C_EA_RDREQ_${n}B`), 0);
  }
  // A read has 64 bytes unless another counter has it too.
  if (target === 'gfx90a') return 64 * value('TCC_EA_RDREQ') - 32 * value('TCC_EA_RDREQ_32B');
  return 64 * value('TCC_EA0_RDREQ') - 32 * value('TCC_EA0_RDREQ_32B') + 64 * value('TCC_BUBBLE');
}

const WRITES: Record<GfxTarget, [all: string, of64Bytes: string]> = {
  gfx90a: ['TCC_EA_WRREQ', 'TCC_EA_WRREQ_64B'],
  gfx942: ['TCC_EA0_WRREQ', 'TCC_EA0_WRREQ_64B'],
  gfx1100: ['GL2C_MC_WRREQ', 'GL2C_EA_WRREQ_64B'],
};

const writeBytes = (value: CounterValues, { target }: Counting): number =>
  32 * value(WRITES[target][0]) + 32 * value(WRITES[target][1]);

const memoryBytes = (value: CounterValues, counting: Counting): number =>
  readBytes(value, counting) + writeBytes(value, counting);

export const DERIVED_METRICS: DerivedMetric[] = [
  {
    name: 'gpu_busy',
    unit: 'percent',
    description: 'The share of its cycles in which the GPU had work.',
    derive: (value) => percent(value('GRBM_GUI_ACTIVE'), value('GRBM_COUNT')),
  },
  {
    name: 'occupancy',
    unit: 'percent',
    description: 'The waves that were resident on average, against the most that fit.',
    derive: (value, counting) =>
      percent(
        value('SQ_WAVE_CYCLES') * (counting.target === 'gfx1100' ? 1 : 4),
        simdCycles(value, counting) * ARCHITECTURES[counting.target].wavesPerSimd,
      ),
  },
  {
    name: 'valu_busy',
    unit: 'percent',
    description:
      'The share of cycles spent on vector arithmetic; on gfx1100, at one cycle an instruction.',
    derive: (value, counting) =>
      counting.target === 'gfx1100'
        ? percent(value('SQ_INSTS_VALU'), simdCycles(value, counting))
        : percent(value('SQ_ACTIVE_INST_VALU'), unitCycles(value, counting)),
  },
  {
    name: 'matrix_busy',
    unit: 'percent',
    description: 'The share of cycles in which the matrix units were busy.',
    derive: (value, counting) =>
      percent(value('SQ_VALU_MFMA_BUSY_CYCLES'), simdCycles(value, counting)),
  },
  {
    name: 'valu_per_wave',
    unit: 'count',
    description: 'The vector arithmetic instructions that a wave ran, on average.',
    derive: (value) => value('SQ_INSTS_VALU') / value('SQ_WAVES'),
  },
  {
    name: 'memory_unit_busy',
    unit: 'percent',
    description: 'The share of cycles in which the busiest unit that addresses memory was busy.',
    derive: (value) => percent(value('TA_TA_BUSY'), value('GRBM_GUI_ACTIVE')),
  },
  {
    name: 'l2_hit_rate',
    unit: 'percent',
    description: 'The share of its requests that the L2 cache could answer.',
    derive(value, { target }) {
      const block = target === 'gfx1100' ? 'GL2C' : 'TCC';
      return percent(value(`${block}_HIT`), value(`${block}_HIT`) + value(`${block}_MISS`));
    },
  },
  {
    name: 'read_bytes',
    unit: 'bytes',
    description: 'What the L2 cache read from memory.',
    derive: readBytes,
  },
  {
    name: 'write_bytes',
    unit: 'bytes',
    description: 'What the L2 cache wrote to memory.',
    derive: writeBytes,
  },
  {
    name: 'memory_bytes',
    unit: 'bytes',
    description: 'What the L2 cache read from memory and wrote to it.',
    parts: ['read_bytes', 'write_bytes'],
    derive: memoryBytes,
  },
  {
    name: 'bandwidth',
    unit: 'bytes-per-second',
    description: 'The bytes read from memory and written to it in a second.',
    parts: ['read_bytes', 'write_bytes'],
    derive: (value, counting) => memoryBytes(value, counting) / counting.seconds,
  },
  {
    name: 'lds_conflicts',
    unit: 'percent',
    description: 'The share of its busy cycles that the LDS lost to bank conflicts.',
    derive(value, { target }) {
      const block = target === 'gfx1100' ? 'SQC' : 'SQ';
      return percent(value(`${block}_LDS_BANK_CONFLICT`), value(`${block}_LDS_IDX_ACTIVE`));
    },
  },
];

/** Names that stand for several metrics, of which a GPU gives those that it can. */
export const METRIC_GROUPS = [
  {
    name: 'roofline',
    description: 'What the roofline and the verdict on each kernel need.',
    members: ['valu_per_wave', 'valu_busy', 'matrix_busy', 'occupancy', 'bandwidth'],
  },
  {
    name: 'all',
    description: 'Every derived metric.',
    members: DERIVED_METRICS.map(({ name }) => name),
  },
];

export interface AvailableMetric extends DerivedMetric {
  /** The counters that it needs. */
  inputs: string[];
}

/** The metrics that a target has the counters for. */
export function metricsOf(target: string | null): AvailableMetric[] {
  if (!isKnownTarget(target)) return [];
  const names = new Set(countersOf(target).map(({ name }) => name));
  return DERIVED_METRICS.map((metric) => {
    const inputs = new Set<string>();
    metric.derive((name) => inputs.add(name).size, { target, computeUnits: 1, seconds: 1 });
    return { ...metric, inputs: [...inputs] };
  }).filter(({ inputs }) => inputs.every((name) => names.has(name)));
}
