// What limits a kernel: its place under the device's two roofs, and the verdict that follows.
import { ARCHITECTURES } from '../../model/counters/catalogue.js';
import type { DetailedKernel } from '../shapes.js';
import {
  deriveMetrics,
  meanOf,
  meanSeconds,
  type MetricValue,
  type SetTotals,
} from './kernel-metrics.js';

/** An operation is one work-item's part of a vector instruction, whatever that computes. */
export interface Roofline {
  operationsPerByte: number;
  operationsPerSecond: number;
  peakOperationsPerSecond: number;
  peakBytesPerSecond: number;
}

export interface Verdict {
  bound: 'memory' | 'compute' | 'too-small';
  message: string;
}

/** Every compute unit of these GPUs starts this many operations in a cycle. */
const OPERATIONS_PER_CYCLE = 64;
/** A kernel that reaches this much of a roof is bound by it, whatever its size. */
const NEAR_PERCENT = 50;

const valueOf = (metrics: MetricValue[], name: string): number =>
  metrics.find((metric) => metric.name === name)?.value ?? NaN;

/** Null unless the kernel's instructions and bytes were counted, and it has some of both. */
export function rooflineOf(parts: SetTotals[], { resources }: DetailedKernel): Roofline | null {
  const { gpu } = parts[0].set;
  if (!gpu) return null;
  const { waveSize, peakBytesPerSecond } = ARCHITECTURES[gpu.target];
  const operations = meanOf(parts, 'SQ_INSTS_VALU') * (resources?.waveSize ?? waveSize);
  const roofline = {
    operationsPerByte: operations / valueOf(deriveMetrics(parts), 'memory_bytes'),
    operationsPerSecond: operations / meanSeconds(parts),
    peakOperationsPerSecond: gpu.computeUnits * OPERATIONS_PER_CYCLE * gpu.clockHz,
    peakBytesPerSecond,
  };
  return Object.values(roofline).every((n) => n > 0 && n < Infinity) ? roofline : null;
}

/** Null if too little was counted to tell. */
export function verdictOn(
  parts: SetTotals[],
  metrics: MetricValue[],
  { shapes }: DetailedKernel,
): Verdict | null {
  const { gpu } = parts[0].set;
  if (!gpu) return null;
  const { simdsPerUnit, peakBytesPerSecond } = ARCHITECTURES[gpu.target];
  const memory = (100 * valueOf(metrics, 'bandwidth')) / peakBytesPerSecond;
  const [vector, matrix] = ['valu_busy', 'matrix_busy'].map((name) => valueOf(metrics, name));
  const compute = matrix > vector ? matrix : vector;
  const units = matrix > vector ? 'matrix' : 'vector';
  const uses = {
    memory: `${memory.toFixed(0)}% of peak bandwidth`,
    compute: `${units} units ${compute.toFixed(0)}% busy`,
  };
  const bound = memory > compute || Number.isNaN(compute) ? 'memory' : 'compute';
  if ({ memory, compute }[bound] >= NEAR_PERCENT)
    return { bound, message: `bound by ${bound}: ${uses[bound]}` };

  const tooSmall = (has: string): Verdict => ({
    bound: 'too-small',
    message: `too small to fill the device: ${has}`,
  });
  const [waves, simds] = [meanOf(parts, 'SQ_WAVES'), gpu.computeUnits * simdsPerUnit];
  if (waves < simds) return tooSmall(`${Math.round(waves)} waves for ${simds} SIMDs`);
  // The shape that took most time.
  const workgroups = shapes.at(0)?.grid?.reduce((a, b) => a * b) ?? NaN;
  if (workgroups < simds / 4)
    return tooSmall(`${workgroups} workgroups for ${gpu.computeUnits} compute units`);
  if (Number.isNaN(memory + compute)) return null;
  const message = `bound by ${bound} or latency: ${uses[bound]}`;
  return { bound, message };
}
