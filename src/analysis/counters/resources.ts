// What each kernel takes of a compute unit, and so how many of its waves fit. This needs no counter.
import { DispatchEventWord as Word } from '../../format/generated/words.js';
import { unsignedAt } from '../../format/words.js';
import { ARCHITECTURES, isKnownTarget, type Architecture } from '../../model/counters/catalogue.js';
import { registersKey, type Process, type Scopes } from '../../model/scopes.js';
import type { Spans } from '../../model/spans.js';
import { kernelOf } from '../../model/symbols.js';
import type { DecodedChunk } from '../../model/timeline.js';
import type { Analysis, Pass } from '../pass.js';
import type { Renumbering } from '../slices/renumbering.js';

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

type ResourcesSubtotal = { kernel: number; longestNs: number; row: KernelResources }[];

export class Resources implements Pass<ResourcesSubtotal> {
  readonly types = ['dispatch-events'] as const;
  /** By kernel id. */
  private readonly longestNs: number[] = [];
  private readonly rows = new Map<number, KernelResources>();

  constructor(private readonly scopes: Scopes) {}

  add({ kernels: spans, process }: DecodedChunk): void {
    if (!spans || !process.registers) return;
    const { longestNs } = this;
    const { count, kernel, durationNs } = spans;
    /** By kernel id: its longest launch so far, if that is in this chunk. */
    const records = new Map<number, number>();
    for (let i = 0; i < count; i++) {
      // A launch with no duration stands in until one has it.
      const ns = durationNs[i] || 0;
      if (ns <= (longestNs[kernel[i]] ?? -1)) continue;
      const longest = records.get(kernel[i]);
      if (longest === undefined || ns > (durationNs[longest] || 0)) records.set(kernel[i], i);
    }
    for (const i of records.values()) this.describe(spans, i, process);
  }

  private describe(spans: Spans, i: number, process: Process): void {
    const wordAt = (word: number): number => spans.wordOf(i, word);
    const executableId = unsignedAt(
      Uint32Array.of(Word.executableId, Word.executableId + 1).map(wordAt),
      0,
    );
    const registers = process.registers?.get(
      registersKey(executableId, wordAt(Word.functionOrdinal)),
    );
    if (!registers) return;
    this.longestNs[spans.kernel[i]] = spans.durationNs[i] || 0;
    const demands = {
      vectorRegisters: registers.vectorRegisters,
      accumulatorRegisters: registers.accumulatorRegisters,
      scalarRegisters: registers.scalarRegisters || null,
      ldsBytes: wordAt(Word.groupSegmentBytes),
      scratchBytes: wordAt(Word.privateSegmentBytes),
      waveSize: registers.waveSize,
    };
    const [x, y, z] = [0, 1, 2].map((axis) => wordAt(Word.workgroupSize + axis));
    const target = this.scopes.queues[spans.queue[i]].device.identity.gfxTarget;
    this.rows.set(spans.kernel[i], {
      ...demands,
      ...(isKnownTarget(target)
        ? occupancyOf(demands, x * y * z, ARCHITECTURES[target])
        : { theoreticalOccupancy: null, limitedBy: null }),
    });
  }

  takeSubtotal(): ResourcesSubtotal {
    const subtotal = [...this.rows].map(([kernel, row]) => ({
      kernel,
      longestNs: this.longestNs[kernel],
      row,
    }));
    this.rows.clear();
    return subtotal;
  }

  merge(subtotal: ResourcesSubtotal, { kernels }: Renumbering): void {
    for (const { kernel: theirs, longestNs, row } of subtotal) {
      const kernel = kernels[theirs];
      if (longestNs <= (this.longestNs[kernel] ?? -1)) continue;
      this.longestNs[kernel] = longestNs;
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
