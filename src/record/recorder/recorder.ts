import { invalid } from '../../base/errors.js';
import { unknownChoice } from '../../base/near-miss.js';
import { FAMILY } from '../../format/generated/layouts.js';
import { ChunkId } from '../../format/generated/words.js';
import type { Uint64 } from '../../options/values.js';
import { ALLOCATION_ID_BASE } from '../generated/protocol.js';
import * as writers from '../generated/writers.js';
import type { Channel } from './channel.js';
import type * as events from './events.js';
import { checkFunction, type Place } from './fields.js';
import { GateSlot, type Family, type Gate } from './gate.js';
import { writeRangeEnd, writeRangeStart } from './ranges.js';
import type { RingWriter } from './ring-writer.js';

/**
 * Records one thread's events for one device and queue. It outlives sessions.
 *
 * A method returns the event's id, a positive safe integer that implies no order, or 0 if the event
 * did not enter its ring: no session wants it, the filter rejects it, or the ring is full. While a
 * session wants its kind, an unknown field is an error. Values are checked as they are stored.
 *
 * Times are on the host clock, as `process.hrtime.bigint()` gives it. `flags` are IREE's bits. A
 * field that is left out is zero or absent, unless it says otherwise.
 */
export class Recorder {
  /** @internal */ private readonly gate: Gate;
  /** @internal */ private readonly channel: Channel;
  /** @internal */ private readonly rings: Channel['rings'];
  /** @internal */ private readonly place: Place;

  /** @internal */
  constructor(channel: Channel, device: number | null, queue: number | null) {
    this.gate = channel.gate;
    this.channel = channel;
    this.rings = channel.rings;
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
    const isTarget = typeof target === 'object' && target !== null && !('executableId' in target);
    return this.selects(epoch, isTarget ? target : { function: target });
  }

  /** Records a submission to the recorder's queue. */
  queueEvent(event: events.QueueEventFields): number {
    if (this.gate[ChunkId.QueueEvents] === 0) return 0;
    writers.checkQueueEvent(event);
    return writers.writeQueueEvent(this.rings.queueEvent, this.place, event);
  }

  /** An event whose `allocationId` came from `newAllocationId` in an earlier session is ignored. */
  memoryEvent(event: events.MemoryEventFields): number {
    if (this.gate[ChunkId.MemoryEvents] === 0) return 0;
    writers.checkMemoryEvent(event);
    const { allocationId = 0 } = event;
    if (allocationId > ALLOCATION_ID_BASE && this.isOfEarlierSession(allocationId)) return 0;
    return writers.writeMemoryEvent(this.rings.memoryEvent, this.place, event);
  }

  /** Records a function that ran on the host. */
  hostExecution(event: events.HostExecutionFields): number {
    if (this.gate[ChunkId.HostExecutionEvents] === 0) return 0;
    writers.checkHostExecution(event);
    const ring = this.rings.hostExecution;
    return this.filtersOut(ring, event) ? 0 : writers.writeHostExecution(ring, this.place, event);
  }

  /** Records a finished dispatch, with ticks that the runtime read itself. */
  dispatch(event: events.DispatchFields): number {
    if (this.gate[ChunkId.DispatchEvents] === 0) return 0;
    writers.checkDispatch(event);
    const ring = this.rings.dispatch;
    return this.filtersOut(ring, event) ? 0 : writers.writeDispatch(ring, this.place, event);
  }

  /** Records a submission's span on the device. */
  deviceQueueEvent(event: events.DeviceQueueEventFields): number {
    if (this.gate[ChunkId.QueueDeviceEvents] === 0) return 0;
    writers.checkDeviceQueueEvent(event);
    return writers.writeDeviceQueueEvent(this.rings.deviceQueueEvent, this.place, event);
  }

  /**
   * Records a call into the runtime, as it returns. Give its id to the work that it submitted, as
   * `callId`. The calls of one thread must not overlap, so leave out those made inside another.
   */
  call(call: events.CallFields): number {
    if (this.gate[ChunkId.ApiCalls] === 0) return 0;
    writers.checkCall(call);
    return writers.writeCall(this.rings.call, this.place, call);
  }

  /**
   * Places the ticks of a device from `registerDevice` on the host clock: one tick, read between two
   * host times. Give one before and one after the work, and a few a second between.
   */
  clockSample(sample: events.ClockSampleFields): number {
    if (this.gate[ChunkId.ClockCorrelations] === 0) return 0;
    writers.checkClockSample(sample);
    return writers.writeClockSample(this.rings.clockSample, this.place, sample);
  }

  relationship(edge: events.RelationshipFields): number {
    if (this.gate[ChunkId.EventRelationships] === 0) return 0;
    writers.checkRelationship(edge);
    return writers.writeRelationship(this.rings.relationship, this.place, edge);
  }

  /** Opens a named range. It may overlap others, and end after an `await` or on another thread. */
  beginRange(name: string, options?: events.RangeOptions): number {
    if (this.gate[ChunkId.RangeEvents] === 0) return 0;
    return writeRangeStart(this.rings.range, 'begin', name, options ?? {});
  }

  /** Ignores 0, and a range of an earlier session. */
  endRange(id: number): void {
    const epoch = this.gate[ChunkId.RangeEvents];
    if (epoch === 0 || id === 0 || this.channel.view(epoch)?.predates(id)) return;
    writeRangeEnd(this.rings.range, id);
  }

  /** Records a named instant. */
  mark(name: string, options?: events.RangeOptions): number {
    if (this.gate[ChunkId.RangeEvents] === 0) return 0;
    return writeRangeStart(this.rings.range, 'mark', name, options ?? {});
  }

  /** An allocation id that remembers its session; 0 while memory events are off. */
  newAllocationId(): number {
    const epoch = this.gate[ChunkId.MemoryEvents];
    const view = epoch === 0 ? undefined : this.channel.view(epoch);
    return view ? ALLOCATION_ID_BASE + view.newId() : 0;
  }

  /** @internal */
  private isOfEarlierSession(allocationId: Uint64): boolean {
    const view = this.channel.view(this.gate[ChunkId.MemoryEvents]);
    return view?.predates(Number(allocationId) - ALLOCATION_ID_BASE) ?? false;
  }

  /** @internal */
  private selects(epoch: number, target: events.DispatchTarget): boolean {
    if (target.function !== undefined) checkFunction('recorder', target.function);
    const view = this.channel.view(epoch);
    const { device, queue } = this.place;
    return (
      view !== undefined &&
      view.filter.selectsPlace(
        device >>> 0,
        queue >>> 0,
        target.commandBuffer,
        target.commandIndex,
      ) &&
      view.selectsFunction(target.function)
    );
  }

  /** @internal Whether the filter rejects the event, which is then counted. */
  private filtersOut(ring: RingWriter, event: events.DispatchTarget): boolean {
    if (this.gate[GateSlot.Filtering] === 0 || this.selects(this.gate[ring.type], event))
      return false;
    ring.countFiltered();
    return true;
  }
}
