// What rocprofv3's three formats have in common: the names of its domains and operations.
import { ensure } from '../../base/maps.js';
import { COPY_DIRECTION, MEMORY_EVENT_TYPE } from '../../format/generated/layouts.js';
import { MemoryFlag } from '../../format/generated/words.js';
import { ABSENT } from '../../format/layout.js';
import { directionIn } from './call-kinds.js';
import type { CallDetails, Timed, Trace, TraceProcess } from './trace.js';

/** Calls of ROCTx that are traced beside its ranges, and are none. */
const NOT_A_RANGE = /^roctx(RangePop|RangeStop|GetThreadId)$/;

/** Work cites the innermost call that is traced, so where HSA is, it cites one of these. */
const SUBMITS_WORK = /^hsa_(signal_store_|amd_memory_(async_copy|fill))/;
/** The calls of RCCL that launch its kernels. */
const COMMUNICATES = /^nccl(All|Reduce|Broadcast|Bcast|Gather|Scatter|Send|Recv|GroupEnd)/;

/** What HIP's functions call the bytes that they copy, fill or allocate, and a copy's direction. */
export const CALL_ARGUMENTS = { bytes: ['sizeBytes', 'size'], direction: 'kind' };

/** Adds a call or a ROCTx range. Calls that neither are HIP's nor submit work are left out. */
export function addRegion(
  trace: Trace,
  event: Timed,
  domain: string,
  name: string,
  details?: CallDetails,
): void {
  if (/^MARKER_CORE/i.test(domain)) {
    if (!NOT_A_RANGE.test(name)) trace.marker(event, name);
  } else if (/^HIP_RUNTIME/i.test(domain) || SUBMITS_WORK.test(name)) {
    trace.call(event, trace.texts.id(name), details);
  } else if (COMMUNICATES.test(name)) trace.operator(event, trace.texts.id(name), 0);
}

/** A copy's direction, and which of its two agents is the GPU that it counts for. */
export function routeOf<T>(operation: string, source: T, target: T): [number, T | undefined] {
  const direction = directionIn(operation);
  if (direction === COPY_DIRECTION['host-to-device']) return [direction, target];
  if (direction === COPY_DIRECTION['host-to-host']) return [direction, undefined];
  const crosses = direction === COPY_DIRECTION['device-to-device'] && source !== target;
  return [crosses ? COPY_DIRECTION.peer : direction, source];
}

/** Adds an allocation or a free. */
export function addAllocation(
  trace: Trace,
  event: Timed,
  operation: string,
  details: { device: number; address: number; bytes: number },
): void {
  const frees = /FREE$/i.test(operation);
  // The runtime frees null pointers, and scratch memory has no address to pair its events by.
  if (!details.address || /SCRATCH/i.test(operation) || !(frees || /ALLOC(ATE)?$/i.test(operation)))
    return;
  trace.memory(event, {
    ...details,
    // What the runtime allocates on a CPU is pinned.
    flags: !frees && details.device === ABSENT ? MemoryFlag.PinnedMemory : 0,
    type: MEMORY_EVENT_TYPE[frees ? 'buffer-free' : 'buffer-allocate'],
  });
}

/**
 * A run with counters may list each dispatch twice: in its kernel trace and with its counters.
 * This adds each once, and remembers where its counters belong.
 */
export class CountedDispatches {
  private readonly places = new Map<TraceProcess, Map<number, number>>();

  /** `add` calls `Trace.kernel`, and is called only for a dispatch that is new. */
  placeOf(process: TraceProcess, dispatchId: number, add: () => number): number {
    return ensure(
      ensure(this.places, process, () => new Map<number, number>()),
      dispatchId,
      add,
    );
  }
}
