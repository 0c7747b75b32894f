import { invalid } from '../../base/errors.js';
import { FAMILY } from '../../format/generated/layouts.js';
import { ALLOCATION_ID_BASE } from '../generated/protocol.js';
import { ChunkId } from '../../format/generated/words.js';
import { unknownChoice } from '../../base/near-miss.js';
import { type Uint64 } from '../../options/values.js';
import type { Channel } from './channel.js';
import * as shapes from './event-shapes.js';
import * as write from './event-writers.js';
import type * as events from './events.js';
import { checkFunction } from './fields.js';
import { GateSlot, type Family, type Gate } from './gate.js';
import type { RingWriter } from './ring-writer.js';

/** How many events of each busy kind a thread searches for misspelt fields, after opening a device. */
const EVENTS_TO_SEARCH = 10_000;

type Kinds = Partial<Record<'queueEvent' | 'memoryEvent' | 'hostExecution' | 'dispatch', true>>;

/**
 * The kinds that have had that many. Walking an event forces V8 to allocate it, for as long as the
 * walk is in the compiled code at all. A property that is added once, to a constant that is not
 * exported, is a constant to the compiler. So the walk then drops out, and with it the allocation.
 * The properties are on its prototype, because replacing that is the only way to take them back.
 */
const searched: Kinds = {};
const channelsSeen = new WeakSet<Channel>();

function searchAfresh(channel: Channel): void {
  if (channelsSeen.has(channel)) return;
  channelsSeen.add(channel);
  Object.setPrototypeOf(searched, {});
}

function walk<Event>(
  kind: keyof Kinds,
  shape: shapes.EventShape<Event>,
  ring: RingWriter,
  at: number,
  event: Event,
): void {
  shape.walk(ring, at, event);
  if (searched[kind] || ++ring.walks % EVENTS_TO_SEARCH !== 0) return;
  (Object.getPrototypeOf(searched) as Kinds)[kind] = true;
}

/**
 * Records one thread's events for one device and queue. It outlives sessions.
 *
 * A method returns the event's id, a positive safe integer that implies no order, or 0 if the event
 * did not enter its ring: no session wants it, the filter rejects it, or the ring is full. Fields
 * are checked only while a session wants the event.
 */
export class Recorder {
  // The four busy methods stay under V8's limit for inlining, 460 bytes of bytecode, and never let
  // the event object out unless it has a rare field. So the caller's literal is never allocated.
  /** @internal */ private readonly gate: Gate;
  /** @internal */ private readonly channel: Channel;
  /** @internal */ private readonly place: write.Place;

  /** @internal */
  constructor(channel: Channel, device: number | null, queue: number | null) {
    searchAfresh(channel);
    this.gate = channel.gate;
    this.channel = channel;
    this.place = { device: (device ?? -1) | 0, queue: (queue ?? -1) | 0 };
  }

  /** Whether a session that asked for `family` is active. */
  enabled(family: Family): boolean {
    const bit = FAMILY[family];
    if (typeof bit === 'number') return (this.gate[GateSlot.Families] & bit) !== 0;
    throw invalid(`enabled: ${unknownChoice('family', String(family), Object.keys(FAMILY))}`);
  }

  /** Whether `dispatch` or `hostExecution` would record this, so that timing it is worthwhile. */
  shouldProfileDispatch(target: events.DispatchTarget | events.ExecutableFunction = {}): boolean {
    const epoch = this.gate[ChunkId.DispatchEvents] || this.gate[ChunkId.HostExecutionEvents];
    if (epoch === 0 || this.gate[GateSlot.Filtering] === 0) return epoch !== 0;
    if (typeof target !== 'object' || target === null || 'executableId' in target)
      return this.selects(epoch, target, undefined, undefined);
    return this.selects(epoch, target.function, target.commandBuffer, target.commandIndex);
  }

  queueEvent(event: events.QueueEventFields): number {
    if (this.gate[ChunkId.QueueEvents] === 0) return 0;
    const ring = this.channel.queueEvents;
    const at = ring.claim();
    if (at < 0) return 0;
    if (
      searched.queueEvent === undefined ||
      (event.flags ??
        event.operationCount ??
        event.waitCount ??
        event.signalCount ??
        event.barrierCount ??
        event.dependencyStrategy ??
        event.readyHostTimeNs) !== undefined
    ) {
      walk('queueEvent', shapes.QUEUE_EVENT, ring, at, event);
    }
    return write.writeQueueEvent(
      ring,
      at,
      this.place,
      event.type,
      event.submissionId,
      event.commandBuffer,
      event.allocationId,
      event.payloadLength,
      event.hostTimeNs,
    );
  }

  /** An event whose `allocationId` came from `newAllocationId` in an earlier session is ignored. */
  memoryEvent(event: events.MemoryEventFields): number {
    if (this.gate[ChunkId.MemoryEvents] === 0) return 0;
    const ring = this.channel.memoryEvents;
    const at = ring.claim();
    if (at < 0) return 0;
    if (
      searched.memoryEvent === undefined ||
      (event.flags ??
        event.submissionId ??
        event.offset ??
        event.alignment ??
        event.memoryType ??
        event.bufferUsage ??
        event.frontierEntryCount ??
        event.poolBytesReserved ??
        event.poolBytesFree ??
        event.poolBytesCommitted ??
        event.poolBudgetLimit ??
        event.poolReservationCount ??
        event.poolSlabCount) !== undefined
    ) {
      walk('memoryEvent', shapes.MEMORY_EVENT, ring, at, event);
    }
    const { allocationId = 0 } = event;
    if (allocationId > ALLOCATION_ID_BASE && this.isStale(allocationId)) return 0;
    return write.writeMemoryEvent(
      ring,
      at,
      this.place,
      event.type,
      allocationId,
      event.length,
      event.poolId,
      event.backingId,
      event.result,
      event.hostTimeNs,
    );
  }

  hostExecution(event: events.HostExecutionFields): number {
    if (this.gate[ChunkId.HostExecutionEvents] === 0) return 0;
    const ring = this.channel.hostExecutions;
    if (
      this.gate[GateSlot.Filtering] !== 0 &&
      this.filtersOut(
        ring,
        ChunkId.HostExecutionEvents,
        event.function,
        event.commandBuffer,
        event.commandIndex,
      )
    ) {
      // A misspelt `function` would otherwise pass for one that the filter rejects.
      if (searched.hostExecution === undefined)
        walk('hostExecution', shapes.HOST_EXECUTION, ring, -1, event);
      return 0;
    }
    const at = ring.claim();
    if (at < 0) return 0;
    if (
      searched.hostExecution === undefined ||
      (event.flags ??
        event.correlationId ??
        event.workgroupCount ??
        event.workgroupSize ??
        event.statusCode ??
        event.allocationId ??
        event.payloadLength ??
        event.tileCount ??
        event.tileDurationSumNs ??
        event.operationCount) !== undefined
    ) {
      walk('hostExecution', shapes.HOST_EXECUTION, ring, at, event);
    }
    return write.writeHostExecution(
      ring,
      at,
      this.place,
      event.function,
      event.commandBuffer,
      event.commandIndex,
      event.submissionId,
      event.range,
      event.type,
      event.startNs,
      event.endNs,
    );
  }

  dispatch(event: events.DispatchFields): number {
    if (this.gate[ChunkId.DispatchEvents] === 0) return 0;
    const ring = this.channel.dispatches;
    if (
      this.gate[GateSlot.Filtering] !== 0 &&
      this.filtersOut(
        ring,
        ChunkId.DispatchEvents,
        event.function,
        event.commandBuffer,
        event.commandIndex,
      )
    ) {
      if (searched.dispatch === undefined) walk('dispatch', shapes.DISPATCH, ring, -1, event);
      return 0;
    }
    const at = ring.claim();
    if (at < 0) return 0;
    if (
      searched.dispatch === undefined ||
      (event.flags ??
        event.correlationId ??
        event.workgroupCount ??
        event.workgroupSize ??
        event.submitTimeNs ??
        event.position ??
        event.gridSize ??
        event.groupSegmentBytes ??
        event.privateSegmentBytes) !== undefined
    ) {
      walk('dispatch', shapes.DISPATCH, ring, at, event);
    }
    return write.writeDispatch(
      ring,
      at,
      this.place,
      event.function,
      event.commandBuffer,
      event.commandIndex,
      event.submissionId,
      event.range,
      event.startTick,
      event.endTick,
    );
  }

  deviceQueueEvent(event: events.DeviceQueueEventFields): number {
    if (this.gate[ChunkId.QueueDeviceEvents] === 0) return 0;
    return this.record(
      this.channel.deviceQueueEvents,
      shapes.DEVICE_QUEUE_EVENT,
      write.writeDeviceQueueEvent,
      event,
    );
  }

  /**
   * Places the ticks of a device from `registerDevice` on the host clock. Give one before and one
   * after the work, and a few a second between.
   */
  clockSample(sample: events.ClockSampleFields): number {
    if (this.gate[ChunkId.ClockCorrelations] === 0) return 0;
    return this.record(
      this.channel.clockSamples,
      shapes.CLOCK_SAMPLE,
      write.writeClockSample,
      sample,
    );
  }

  relationship(edge: events.RelationshipFields): number {
    if (this.gate[ChunkId.EventRelationships] === 0) return 0;
    return this.record(
      this.channel.relationships,
      shapes.RELATIONSHIP,
      write.writeRelationship,
      edge,
    );
  }

  /** Opens a named range. It may overlap others, and end after an `await` or on another thread. */
  beginRange(name: string, options?: events.RangeOptions): number {
    if (this.gate[ChunkId.RangeEvents] === 0) return 0;
    return write.writeRangeStart(this.channel.ranges, 'begin', name, options ?? {});
  }

  /** Ignores 0, and a range of an earlier session. */
  endRange(id: number): void {
    const epoch = this.gate[ChunkId.RangeEvents];
    if (epoch === 0 || id === 0 || this.channel.view(epoch)?.predates(id)) return;
    write.writeRangeEnd(this.channel.ranges, id);
  }

  /** Records a named instant. */
  mark(name: string, options?: events.RangeOptions): number {
    if (this.gate[ChunkId.RangeEvents] === 0) return 0;
    return write.writeRangeStart(this.channel.ranges, 'mark', name, options ?? {});
  }

  /** An allocation id that remembers its session; 0 while memory events are off. */
  newAllocationId(): number {
    const epoch = this.gate[ChunkId.MemoryEvents];
    const view = epoch === 0 ? undefined : this.channel.view(epoch);
    return view ? ALLOCATION_ID_BASE + view.newId() : 0;
  }

  /** @internal */
  private isStale(allocationId: Uint64): boolean {
    const view = this.channel.view(this.gate[ChunkId.MemoryEvents]);
    return view?.predates(Number(allocationId) - ALLOCATION_ID_BASE) ?? false;
  }

  /** @internal */
  private selects(
    epoch: number,
    target: events.ExecutableFunction | undefined,
    commandBuffer: Uint64 | undefined,
    commandIndex: number | undefined,
  ): boolean {
    if (target !== undefined) checkFunction('recorder', target);
    const view = this.channel.view(epoch);
    const { device, queue } = this.place;
    return (
      view !== undefined &&
      view.filter.selectsPlace(device >>> 0, queue >>> 0, commandBuffer, commandIndex) &&
      view.selectsFunction(target)
    );
  }

  /** @internal */
  private filtersOut(
    ring: RingWriter,
    type: ChunkId,
    target: events.ExecutableFunction | undefined,
    commandBuffer: Uint64 | undefined,
    commandIndex: number | undefined,
  ): boolean {
    if (this.selects(this.gate[type], target, commandBuffer, commandIndex)) return false;
    ring.countFiltered();
    return true;
  }

  /** @internal */
  private record<Event>(
    ring: RingWriter,
    shape: shapes.EventShape<Event>,
    finish: (ring: RingWriter, at: number, place: write.Place, event: Event) => number,
    event: Event,
  ): number {
    const at = ring.claim();
    if (at < 0) return 0;
    shape.walk(ring, at, event);
    return finish(ring, at, this.place, event);
  }
}
