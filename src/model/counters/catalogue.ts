// The hardware counters that halprof knows by name, and what it knows of the GPUs that have them.
// Event numbers are those of rocprofiler-sdk's counter definitions.

export const GFX_TARGETS = ['gfx90a', 'gfx942', 'gfx1100'] as const;
export type GfxTarget = (typeof GFX_TARGETS)[number];

export const isKnownTarget = (target: string | null): target is GfxTarget =>
  GFX_TARGETS.includes(target as GfxTarget);

export interface Architecture {
  simdsPerUnit: number;
  /** What its compilers choose by default. */
  waveSize: number;
  /** The memory bandwidth of the product that is named in ARCHITECTURES. */
  peakBytesPerSecond: number;
  /** The rest are of the four SIMDs that share an LDS: a compute unit, or on gfx11 a pair of them. */
  wavesPerSimd: number;
  /** A SIMD's vector registers times the work-items of a wave, and how many it hands out at once. */
  registerLanes: number;
  registerLaneGranule: number;
  /** For a SIMD. */
  scalarRegisters: number;
  ldsBytes: number;
  /** How many workgroups of more than one wave can be there at once. */
  barriers: number;
}

const CDNA = {
  ...{ simdsPerUnit: 4, waveSize: 64, wavesPerSimd: 8, ldsBytes: 64 << 10, barriers: 16 },
  ...{ registerLanes: 512 * 64, registerLaneGranule: 8 * 64, scalarRegisters: 800 },
};

/** The products are an MI210 or one die of an MI250, an MI300X, and a Radeon RX 7900 XTX. */
export const ARCHITECTURES: Record<GfxTarget, Architecture> = {
  gfx90a: { ...CDNA, peakBytesPerSecond: 1638e9 },
  gfx942: { ...CDNA, peakBytesPerSecond: 5300e9 },
  gfx1100: {
    ...{ simdsPerUnit: 2, waveSize: 32, wavesPerSimd: 16, ldsBytes: 128 << 10, barriers: 32 },
    ...{ registerLanes: 1536 * 32, registerLaneGranule: 24 * 32, scalarRegisters: Infinity },
    peakBytesPerSecond: 960e9,
  },
};

export interface HardwareCounter {
  name: string;
  block: string;
  event: number;
  unit: 'count' | 'cycles';
  description: string;
}

/** A name, its events in the order of GFX_TARGETS, and what it counts. */
type Entry = [string, [number | null, number | null, number | null], string];

const _ = null;

// prettier-ignore
const ENTRIES: Entry[] = [
  ['GRBM_COUNT', [0, 0, 0], 'Cycles of the GPU, whether or not it had work.'],
  ['GRBM_GUI_ACTIVE', [2, 2, 2], 'Cycles in which the GPU had work.'],
  ['SQ_BUSY_CYCLES', [3, 3, 3], 'Cycles in which a shader engine had waves.'],
  ['SQ_WAVES', [4, 4, 4], 'Waves that were started.'],
  ['SQ_WAVE_CYCLES', [74, 79, 24], 'Cycles that waves were resident, added over waves; on gfx9 in fours.'],
  ['SQ_WAIT_ANY', [85, 90, 35], 'Cycles that waves waited for anything; on gfx9 in fours.'],
  ['SQ_WAIT_INST_ANY', [88, 93, 26], 'Cycles that waves waited to issue an instruction; on gfx9 in fours.'],
  ['SQ_INSTS_VALU', [26, 26, 62], 'Vector arithmetic instructions, counted once for a wave.'],
  ['SQ_INSTS_MFMA', [52, 56, _], 'Matrix instructions.'],
  ['SQ_INSTS_SALU', [56, 60, 58], 'Scalar arithmetic instructions.'],
  ['SQ_INSTS_SMEM', [57, 61, 59], 'Scalar memory instructions.'],
  ['SQ_INSTS_VMEM_RD', [54, 58, _], 'Vector instructions that read memory.'],
  ['SQ_INSTS_VMEM_WR', [53, 57, _], 'Vector instructions that write memory.'],
  ['SQ_INSTS_LDS', [60, 65, 57], 'Instructions that use the LDS, which is shared memory in HIP.'],
  ['SQ_ACTIVE_INST_VALU', [99, 104, _], 'Cycles that SIMDs spent on vector arithmetic, in fours.'],
  ['SQ_VALU_MFMA_BUSY_CYCLES', [72, 77, _], 'Cycles in which the matrix units were busy.'],
  ['SQ_LDS_BANK_CONFLICT', [121, 126, _], 'Cycles that the LDS lost to bank conflicts.'],
  ['SQ_LDS_IDX_ACTIVE', [126, 131, _], 'Cycles in which the LDS was in use.'],
  ['SQC_LDS_BANK_CONFLICT', [_, _, 256], 'Cycles that the LDS lost to bank conflicts.'],
  ['SQC_LDS_IDX_ACTIVE', [_, _, 261], 'Cycles in which the LDS was in use.'],
  ['TA_TA_BUSY', [15, 13, 15], 'Cycles in which a unit that addresses memory was busy.'],
  ['TCC_HIT', [17, 17, _], 'Requests that the L2 cache could answer.'],
  ['TCC_MISS', [19, 19, _], 'Requests that missed the L2 cache.'],
  ['TCC_EA_RDREQ', [38, _, _], 'Reads by the L2 cache from memory, of any size.'],
  ['TCC_EA_RDREQ_32B', [39, _, _], 'Reads of 32 bytes by the L2 cache from memory.'],
  ['TCC_EA_WRREQ', [26, _, _], 'Writes by the L2 cache to memory, of any size.'],
  ['TCC_EA_WRREQ_64B', [27, _, _], 'Writes of 64 bytes by the L2 cache to memory.'],
  ['TCC_EA0_RDREQ', [_, 38, _], 'Reads by the L2 cache from memory, of any size.'],
  ['TCC_EA0_RDREQ_32B', [_, 39, _], 'Reads of 32 bytes by the L2 cache from memory.'],
  ['TCC_BUBBLE', [_, 56, _], 'Reads of 128 bytes by the L2 cache from memory.'],
  ['TCC_EA0_WRREQ', [_, 26, _], 'Writes by the L2 cache to memory, of any size.'],
  ['TCC_EA0_WRREQ_64B', [_, 27, _], 'Writes of 64 bytes by the L2 cache to memory.'],
  ['GL2C_HIT', [_, _, 42], 'Requests that the L2 cache could answer.'],
  ['GL2C_MISS', [_, _, 43], 'Requests that missed the L2 cache.'],
  ['GL2C_EA_RDREQ_32B', [_, _, 99], 'Reads of 32 bytes by the L2 cache from memory.'],
  ['GL2C_EA_RDREQ_64B', [_, _, 100], 'Reads of 64 bytes by the L2 cache from memory.'],
  ['GL2C_EA_RDREQ_96B', [_, _, 101], 'Reads of 96 bytes by the L2 cache from memory.'],
  ['GL2C_EA_RDREQ_128B', [_, _, 102], 'Reads of 128 bytes by the L2 cache from memory.'],
  ['GL2C_MC_WRREQ', [_, _, 83], 'Writes by the L2 cache to memory, of any size.'],
  ['GL2C_EA_WRREQ_64B', [_, _, 85], 'Writes of 64 bytes by the L2 cache to memory.'],
];

export const COUNTER_NAMES = ENTRIES.map(([name]) => name);

/** None for a target that is not one of GFX_TARGETS. */
export function countersOf(target: string | null): HardwareCounter[] {
  const column = GFX_TARGETS.indexOf(target as GfxTarget);
  return ENTRIES.flatMap(([name, events, description]) => {
    const event = column < 0 ? null : events[column];
    if (event === null) return [];
    const block = name.split('_')[0].replace('SQC', 'SQ');
    const unit = description.startsWith('Cycles') ? 'cycles' : 'count';
    return [{ name, block, event, unit, description }];
  });
}

/** The blocks that aqlprofile has a name for. No GPU has them all. */
export const BLOCKS = (
  'ATC ATCL2 CPC CPF GCEA GCR GDS GL1A GL1C GL2A GL2C GRBM GRBM_SE GUS RPB SDMA SPI SQ SX TA TCA ' +
  'TCC TCP TD UMC'
).split(' ');

const SLOTS: Partial<Record<string, number>> = { SQ: 8, TCC: 4, GL2C: 4, TCP: 4, SPI: 4 };

/** How many events a block can count at once. */
export const slotsOf = (block: string): number => SLOTS[block] ?? 2;

/** These blocks' instances count the same cycles side by side, so their sum would mean nothing. */
export const takesMaximum = (block: string): boolean => block === 'GRBM' || block === 'TA';
