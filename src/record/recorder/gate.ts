// The words that a device shares with its threads. The session writes them; recorders read them
// with plain loads, which is what makes an event nearly free between sessions.
import { ChunkId, GateWord } from '../../format/generated/words.js';

/** Each family's bit in IREE, and the rings that it opens. */
export const FAMILIES = {
  'queue-events': { bit: 1, rings: [ChunkId.QueueEvents] },
  'host-execution': { bit: 2, rings: [ChunkId.HostExecutionEvents] },
  'device-queue-events': { bit: 4, rings: [ChunkId.QueueDeviceEvents] },
  'dispatch-events': {
    bit: 8,
    rings: [ChunkId.DispatchEvents, ChunkId.LaunchCounts, ChunkId.LaunchSamples],
  },
  counters: { bit: 16, rings: [ChunkId.DispatchEvents] },
  'executable-metadata': { bit: 32, rings: [ChunkId.ExecutableUnloads] },
  'executable-traces': { bit: 64, rings: [ChunkId.DispatchEvents] },
  'memory-events': { bit: 128, rings: [ChunkId.MemoryEvents] },
  'device-metrics': { bit: 256, rings: [] },
} satisfies Record<string, { bit: number; rings: ChunkId[] }>;

export type Family = keyof typeof FAMILIES;

const RINGS_OF_EVERY_SESSION = [
  ChunkId.Threads,
  ChunkId.RangeEvents,
  ChunkId.EventRelationships,
  ChunkId.ClockCorrelations,
];

export const ringsOf = (families: readonly Family[]): ChunkId[] => [
  ...RINGS_OF_EVERY_SESSION,
  ...families.flatMap((family): ChunkId[] => FAMILIES[family].rings),
];

export const bitsOf = (families: readonly Family[]): number =>
  families.reduce((bits, family) => bits | FAMILIES[family].bit, 0);

/** The word at each `ChunkId` is the epoch of the session that wants it, or 0. These follow. */
export const enum GateSlot {
  Families = GateWord.WORDS,
  Filtering,
  // The rest outlive sessions.
  DeviceCount,
  LastExecutableId,
  LastCommandBufferId,
  Closed,
  COUNT,
}

export type Gate = Int32Array;

export const createGate = (): Gate => new Int32Array(new SharedArrayBuffer(GateSlot.COUNT * 4));

export function openGate(
  gate: Gate,
  epoch: number,
  families: readonly Family[],
  filtering: boolean,
): void {
  Atomics.store(gate, GateSlot.Filtering, Number(filtering));
  Atomics.store(gate, GateSlot.Families, bitsOf(families));
  for (const type of ringsOf(families)) Atomics.store(gate, type, epoch);
}

/** `Filtering` stays, for an event that is already past its gate. */
export function closeGate(gate: Gate): void {
  for (let slot = 0; slot <= Number(GateSlot.Families); slot++) Atomics.store(gate, slot, 0);
}
