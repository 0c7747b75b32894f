// What a memory event's type and flags say of the memory.
import { MEMORY_EVENT_TYPE as TYPE } from '../format/generated/layouts.js';
import { MemoryEventWord as Word, MemoryFlag } from '../format/generated/words.js';
import { isZero, keyAt } from '../format/words.js';

/** One byte can be in a slab, a reservation and a queue allocation at once, so kinds never add up. */
export const KINDS = [
  { kind: 'buffer', opens: TYPE['buffer-allocate'], closes: TYPE['buffer-free'] },
  { kind: 'queue', opens: TYPE['queue-alloca'], closes: TYPE['queue-dealloca'] },
  { kind: 'reservation', opens: TYPE['pool-reserve'], closes: TYPE['pool-release'] },
  { kind: 'slab', opens: TYPE['slab-acquire'], closes: TYPE['slab-release'] },
  { kind: 'import', opens: TYPE['buffer-import'], closes: TYPE['buffer-unimport'] },
] as const;
export type AllocationKind = (typeof KINDS)[number]['kind'];

/** For each event type that begins or ends an allocation, its index in `KINDS`. */
export const KIND_OF_TYPE = new Map<number, number>(
  KINDS.flatMap(({ opens, closes }, index) => [opens, closes].map((type) => [type, index])),
);

/** What joins the memory event at `words[at]` to the other of its pair. 0 if nothing does. */
export const allocationKeyAt = (words: Uint32Array, at: number): number | bigint =>
  keyAt(words, at + (isZero(words, at + Word.allocationId) ? Word.backingId : Word.allocationId));

export type MemoryLocation = 'device' | 'host' | 'pinned' | 'managed';

export function memoryOf(flags: number, device: number | null): MemoryLocation {
  if (flags & MemoryFlag.ManagedMemory) return 'managed';
  if (flags & MemoryFlag.PinnedMemory) return 'pinned';
  return device === null ? 'host' : 'device';
}
