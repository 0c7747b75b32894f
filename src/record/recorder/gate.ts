// The gate: words that a device shares with its threads, to say which record types are wanted.
// Recorders look with plain loads, so that an event is nearly free between sessions. That is only a
// first test: RingWriter decides with atomics which session a record is in.
import { CHUNK_TYPES, FAMILY } from '../../format/generated/layouts.js';
import type { ChunkType, Family } from '../../format/generated/records.js';
import { GateWord } from '../../format/generated/words.js';
import { TRAITS } from '../../model/generated/traits.js';

export type { Family };

/** Whether a session with these families takes records of this type from its producers. */
export function isWanted(type: ChunkType, families: readonly Family[]): boolean {
  const wanting = TRAITS[type].families;
  return wanting.length === 0 || wanting.some((family) => families.includes(family));
}

/** The `ChunkId` of each type for which such a session has rings. */
export const ringsOf = (families: readonly Family[]): number[] =>
  (Object.keys(TRAITS) as ChunkType[])
    .filter((type) => TRAITS[type].ring && isWanted(type, families))
    .map((type) => CHUNK_TYPES[type].id);

export const bitsOf = (families: readonly Family[]): number =>
  families.reduce((bits, family) => bits | FAMILY[family], 0);

/** The word at each `ChunkId` is the epoch of the session that wants it, or 0. These words follow. */
export const enum GateSlot {
  /** The bits of the session's families. */
  Families = GateWord.WORDS,
  /** 1 if the session has a filter. */
  Filtering,
  // The rest outlive sessions.
  DeviceCount,
  LastExecutableId,
  LastCommandBufferId,
  LastCallNameId,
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

/** Leaves `Filtering` set, so that an event which another thread has begun is still filtered. */
export function closeGate(gate: Gate): void {
  for (let slot = 0; slot <= Number(GateSlot.Families); slot++) Atomics.store(gate, slot, 0);
}
