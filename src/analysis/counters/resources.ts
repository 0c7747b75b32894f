// What each kernel takes of a compute unit, and so how many of its waves fit. This needs no counter.
import { DispatchEventWord as Word } from '../../format/generated/words.js';
import { unsignedAt } from '../../format/words.js';
import { ARCHITECTURES, isKnownTarget, type Architecture } from '../../model/counters/catalogue.js';
import { registersKey, type Scopes } from '../../model/scopes.js';
import { kernelOf } from '../../model/symbols.js';
import type { DecodedChunk } from '../../model/timeline.js';
import type { Analysis, Pass } from '../pass.js';

type Limit = 'vector-registers' | 'scalar-registers' | 'lds' | 'workgroup-size';

/** Of the kernel's longest launch. Registers are as the hardware allocates them, for each work-item. */
export interface KernelResources {
  /** Includes `accumulatorRegisters`. */
  vectorRegisters: number;
  accumulatorRegisters: number;
  /** For each wave. Null where all waves get the same number. */
  scalarRegisters: number | null;
  /** For each workgroup, with what the launch asked for besides. */
  ldsBytes: number;
  /** For each work-item. Spilled registers are here. */
  scratchBytes: number;
  waveSize: number;
  /** The share of a compute unit's waves that can be resident, in percent. Null on an unknown GPU. */
  theoreticalOccupancy: number | null;
  /** What keeps that under 100. */
  limitedBy: Limit | null;
}

type Demands = Omit<KernelResources, 'theoreticalOccupancy' | 'limitedBy'>;

const SIMDS = 4;
const roundUp = (n: number, granule: number): number => Math.ceil(n / granule) * granule;

export function occupancyOf(
  { vectorRegisters, scalarRegisters, ldsBytes, waveSize }: Demands,
  workgroupSize: number,
  gpu: Architecture,
): Pick<KernelResources, 'theoreticalOccupancy' | 'limitedBy'> {
  const wavesPerWorkgroup = Math.max(1, Math.ceil(workgroupSize / waveSize));
  const workgroupsOf = (wavesPerSimd: number): number =>
    Math.floor((SIMDS * Math.floor(wavesPerSimd)) / wavesPerWorkgroup);
  const lanes = roundUp(vectorRegisters * waveSize, gpu.registerLaneGranule);
  const room: [Limit, number][] = [
    ['workgroup-size', workgroupsOf(gpu.wavesPerSimd)],
    ['workgroup-size', wavesPerWorkgroup > 1 ? gpu.barriers : Infinity],
    ['vector-registers', workgroupsOf(gpu.registerLanes / lanes)],
    ['scalar-registers', workgroupsOf(gpu.scalarRegisters / roundUp(scalarRegisters ?? 1, 16))],
    ['lds', Math.floor(gpu.ldsBytes / roundUp(ldsBytes, 512))],
  ];
  const [limit, workgroups] = room.reduce((least, next) => (next[1] < least[1] ? next : least));
  const percent = (100 * workgroups * wavesPerWorkgroup) / (SIMDS * gpu.wavesPerSimd);
  return { theoreticalOccupancy: percent, limitedBy: percent < 100 ? limit : null };
}

export class Resources implements Pass {
  readonly types = ['dispatch-events'] as const;
  /** By kernel id. */
  private readonly longestNs: number[] = [];
  private readonly rows = new Map<number, KernelResources>();

  constructor(private readonly scopes: Scopes) {}

  add({ kernels: spans, process }: DecodedChunk): void {
    if (!spans || !process.registers) return;
    const { longestNs } = this;
    const { count, kernel, durationNs } = spans;
    for (let i = 0; i < count; i++) {
      // A launch with no duration stands in until one has it.
      const ns = durationNs[i] || 0;
      if (ns <= (longestNs[kernel[i]] ?? -1)) continue;
      longestNs[kernel[i]] = ns;
      const { words } = spans;
      const at = spans.record[i];
      const key = registersKey(
        unsignedAt(words, at + Word.executableId),
        words[at + Word.functionOrdinal],
      );
      const registers = process.registers.get(key);
      if (!registers) continue;
      const demands = {
        vectorRegisters: registers.vectorRegisters,
        accumulatorRegisters: registers.accumulatorRegisters,
        scalarRegisters: registers.scalarRegisters || null,
        ldsBytes: words[at + Word.groupSegmentBytes],
        scratchBytes: words[at + Word.privateSegmentBytes],
        waveSize: registers.waveSize,
      };
      const [x, y, z] = words.subarray(at + Word.workgroupSize);
      const target = this.scopes.queues[spans.queue[i]].device.identity.gfxTarget;
      this.rows.set(kernel[i], {
        ...demands,
        ...(isKnownTarget(target)
          ? occupancyOf(demands, x * y * z, ARCHITECTURES[target])
          : { theoreticalOccupancy: null, limitedBy: null }),
      });
    }
  }

  merge(later: this): void {
    for (const [kernel, row] of later.rows) {
      if (later.longestNs[kernel] <= (this.longestNs[kernel] ?? -1)) continue;
      this.longestNs[kernel] = later.longestNs[kernel];
      this.rows.set(kernel, row);
    }
  }

  finish({ summary }: Analysis): void {
    const { symbols } = this.scopes;
    const bySymbol = new Map(
      [...this.rows].map(([id, row]) => [kernelOf(symbols, id).symbol, row]),
    );
    for (const kernel of summary.kernels) {
      const resources = bySymbol.get(kernel.symbol);
      if (resources) kernel.resources = resources;
    }
  }
}
