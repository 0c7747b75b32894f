// What rocprofv3's three formats have in common: the names of its domains and operations.
import { ensure } from '../../base/maps.js';
import { COPY_DIRECTION, MEMORY_EVENT_TYPE } from '../../format/generated/layouts.js';
import { directionIn } from './call-kinds.js';
import type { Timed, Trace, TraceProcess } from './trace.js';

/** Calls of ROCTx that are traced beside its ranges, and are none. */
const NOT_A_RANGE = /^roctx(RangePop|RangeStop|GetThreadId)$/;

/** Adds a HIP call or a ROCTx range. Other libraries' calls, such as HSA's, are left out. */
export function addRegion(trace: Trace, event: Timed, domain: string, name: string): void {
  if (/^HIP_RUNTIME/i.test(domain)) trace.call(event, trace.texts.id(name));
  else if (/^MARKER_CORE/i.test(domain) && !NOT_A_RANGE.test(name)) trace.marker(event, name);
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
