// Stores an event's common fields into the claimed slot at `at`, and publishes it. The busy kinds
// take their fields one by one, so that the caller's object need not exist. They are written out
// in full on purpose: past 460 bytes of bytecode V8 keeps them out of the Recorder's methods, which
// then stay small enough to be inlined into their callers. test/session/allocation.test.js checks.
// The clock comes first, because V8 must load the ring's arrays again after that call.
import {
  ENDPOINT_TYPE,
  MEMORY_EVENT_TYPE,
  QUEUE_EVENT_TYPE,
  RANGE_EVENT_TYPE,
  RELATIONSHIP_TYPE,
} from '../../format/generated/layouts.js';
import {
  ClockCorrelationWord as Clock,
  DispatchEventWord as Dispatch,
  EventRelationshipWord as Edge,
  HostExecutionEventWord as Host,
  MemoryEventWord as Memory,
  QueueDeviceEventWord as Span,
  QueueEventWord as Queue,
  RangeEventWord as Range,
} from '../../format/generated/words.js';
import { wrongValue } from '../../options/values.js';
import { RANGE } from './event-shapes.js';
import type * as events from './events.js';
import {
  isInt63,
  put64,
  putEnum,
  putFunction,
  putOptional,
  putTime,
  type EnumNames,
} from './fields.js';
import type { RingWriter } from './ring-writer.js';

const { hrtime } = process;

/** A recorder's device and queue, as stored: -1 is absent. A stream id is device << 32 | queue. */
export interface Place {
  readonly device: number;
  readonly queue: number;
}

/** An event must say what it is. */
const withoutNone = (names: EnumNames): EnumNames =>
  Object.fromEntries(Object.entries(names).filter(([name]) => name !== 'none'));
const OPERATIONS = withoutNone(QUEUE_EVENT_TYPE);
const MEMORY_EVENTS = withoutNone(MEMORY_EVENT_TYPE);
const RELATIONSHIPS = withoutNone(RELATIONSHIP_TYPE);
const ENDPOINTS = withoutNone(ENDPOINT_TYPE);

/** IREE's flags. */
const IN_COMMAND_BUFFER = 1;
const TICK_AND_BRACKET = 1 | 8;

/** As hal/protocol/ring.h allows. */
const MAX_NAME_BYTES = 1 << 16;
const NO_TEXT = new Uint8Array(0);
const nameBytes = Buffer.allocUnsafeSlow(MAX_NAME_BYTES + 4);

const isSmall = (value: unknown): value is number =>
  typeof value === 'number' && value >>> 0 === value;

/** A record's `queue` follows its `device`. */
function putPlace(words: Uint32Array, at: number, place: Place): void {
  words[at] = place.device;
  words[at + 1] = place.queue;
}

function putStream(words: Uint32Array, at: number, place: Place): void {
  words[at] = place.queue;
  words[at + 1] = place.device;
}

export function writeQueueEvent(
  ring: RingWriter,
  at: number,
  place: Place,
  type: unknown,
  submissionId: unknown = 0,
  commandBuffer: unknown = 0,
  allocationId: unknown = 0,
  payloadLength: unknown = 0,
  hostTimeNs: unknown,
): number {
  if (hostTimeNs === undefined) ring.wide[(at + Queue.hostTimeNs) >> 1] = hrtime.bigint();
  else putTime(ring, at + Queue.hostTimeNs, 'hostTimeNs', hostTimeNs);
  const { words } = ring;
  putEnum(ring, at + Queue.type, 'type', OPERATIONS, type);
  words[at + Queue.device] = place.device;
  words[at + Queue.queue] = place.queue;
  words[at + Queue.streamId] = place.queue;
  words[at + Queue.streamId + 1] = place.device;
  if (
    isSmall(submissionId) &&
    isSmall(commandBuffer) &&
    isSmall(allocationId) &&
    isSmall(payloadLength)
  ) {
    words[at + Queue.submissionId] = submissionId;
    words[at + Queue.submissionId + 1] = 0;
    words[at + Queue.commandBufferId] = commandBuffer;
    words[at + Queue.commandBufferId + 1] = 0;
    words[at + Queue.allocationId] = allocationId;
    words[at + Queue.allocationId + 1] = 0;
    words[at + Queue.payloadLength] = payloadLength;
    words[at + Queue.payloadLength + 1] = 0;
  } else {
    put64(ring, at + Queue.submissionId, 'submissionId', submissionId);
    put64(ring, at + Queue.commandBufferId, 'commandBuffer', commandBuffer);
    put64(ring, at + Queue.allocationId, 'allocationId', allocationId);
    put64(ring, at + Queue.payloadLength, 'payloadLength', payloadLength);
  }
  words[at + Queue.threadId] = ring.threadId;
  return ring.publish(at + Queue.eventId, 1);
}

export function writeMemoryEvent(
  ring: RingWriter,
  at: number,
  place: Place,
  type: unknown,
  allocationId: unknown = 0,
  length: unknown = 0,
  poolId: unknown = 0,
  backingId: unknown = 0,
  result: unknown,
  hostTimeNs: unknown,
): number {
  if (hostTimeNs === undefined) ring.wide[(at + Memory.hostTimeNs) >> 1] = hrtime.bigint();
  else putTime(ring, at + Memory.hostTimeNs, 'hostTimeNs', hostTimeNs);
  const { words } = ring;
  putEnum(ring, at + Memory.type, 'type', MEMORY_EVENTS, type);
  words[at + Memory.device] = place.device;
  words[at + Memory.queue] = place.queue;
  if (isSmall(allocationId) && isSmall(poolId) && isSmall(backingId) && isSmall(length)) {
    words[at + Memory.allocationId] = allocationId;
    words[at + Memory.allocationId + 1] = 0;
    words[at + Memory.poolId] = poolId;
    words[at + Memory.poolId + 1] = 0;
    words[at + Memory.backingId] = backingId;
    words[at + Memory.backingId + 1] = 0;
    words[at + Memory.length] = length;
    words[at + Memory.length + 1] = 0;
  } else {
    put64(ring, at + Memory.allocationId, 'allocationId', allocationId);
    put64(ring, at + Memory.poolId, 'poolId', poolId);
    put64(ring, at + Memory.backingId, 'backingId', backingId);
    put64(ring, at + Memory.length, 'length', length);
  }
  putOptional(ring, at + Memory.result, 'result', result);
  words[at + Memory.threadId] = ring.threadId;
  return ring.publish(at + Memory.eventId, 1);
}

function markCommandBuffer(ring: RingWriter, flagsAt: number): void {
  ring.dirty = true;
  ring.words[flagsAt] |= IN_COMMAND_BUFFER;
}

export function writeHostExecution(
  ring: RingWriter,
  at: number,
  place: Place,
  target: events.ExecutableFunction | undefined,
  commandBuffer: unknown = 0,
  commandIndex: unknown,
  submissionId: unknown = 0,
  range: unknown = 0,
  type: unknown,
  startNs: unknown,
  endNs: unknown,
): number {
  if (endNs === undefined) ring.wide[(at + Host.endNs) >> 1] = hrtime.bigint();
  else putTime(ring, at + Host.endNs, 'endNs', endNs);
  const { words } = ring;
  putTime(ring, at + Host.startNs, 'startNs', startNs);
  if (type === undefined) words[at + Host.type] = QUEUE_EVENT_TYPE.dispatch;
  else putEnum(ring, at + Host.type, 'type', OPERATIONS, type);
  words[at + Host.device] = place.device;
  words[at + Host.queue] = place.queue;
  words[at + Host.streamId] = place.queue;
  words[at + Host.streamId + 1] = place.device;
  if (isSmall(submissionId) && isSmall(commandBuffer) && isSmall(range)) {
    words[at + Host.submissionId] = submissionId;
    words[at + Host.submissionId + 1] = 0;
    words[at + Host.commandBufferId] = commandBuffer;
    words[at + Host.commandBufferId + 1] = 0;
    words[at + Host.rangeId] = range;
    words[at + Host.rangeId + 1] = 0;
  } else {
    put64(ring, at + Host.submissionId, 'submissionId', submissionId);
    put64(ring, at + Host.commandBufferId, 'commandBuffer', commandBuffer);
    put64(ring, at + Host.rangeId, 'range', range);
  }
  putFunction(ring, at + Host.executableId, target);
  putOptional(ring, at + Host.commandIndex, 'commandIndex', commandIndex);
  if (commandBuffer) markCommandBuffer(ring, at + Host.flags);
  words[at + Host.threadId] = ring.threadId;
  return ring.publish(at + Host.eventId, 1);
}

export function writeDispatch(
  ring: RingWriter,
  at: number,
  place: Place,
  target: events.ExecutableFunction | undefined,
  commandBuffer: unknown = 0,
  commandIndex: unknown,
  submissionId: unknown = 0,
  range: unknown = 0,
  startTick: unknown,
  endTick: unknown,
): number {
  const { words } = ring;
  if (isInt63(startTick) && isInt63(endTick)) {
    ring.wide[(at + Dispatch.startTick) >> 1] = startTick;
    ring.wide[(at + Dispatch.endTick) >> 1] = endTick;
  } else {
    put64(ring, at + Dispatch.startTick, 'startTick', startTick);
    put64(ring, at + Dispatch.endTick, 'endTick', endTick);
  }
  words[at + Dispatch.device] = place.device;
  words[at + Dispatch.queue] = place.queue;
  if (isSmall(submissionId) && isSmall(commandBuffer) && isSmall(range)) {
    words[at + Dispatch.submissionId] = submissionId;
    words[at + Dispatch.submissionId + 1] = 0;
    words[at + Dispatch.commandBufferId] = commandBuffer;
    words[at + Dispatch.commandBufferId + 1] = 0;
    words[at + Dispatch.rangeId] = range;
    words[at + Dispatch.rangeId + 1] = 0;
  } else {
    put64(ring, at + Dispatch.submissionId, 'submissionId', submissionId);
    put64(ring, at + Dispatch.commandBufferId, 'commandBuffer', commandBuffer);
    put64(ring, at + Dispatch.rangeId, 'range', range);
  }
  putFunction(ring, at + Dispatch.executableId, target);
  putOptional(ring, at + Dispatch.commandIndex, 'commandIndex', commandIndex);
  if (commandBuffer) markCommandBuffer(ring, at + Dispatch.flags);
  words[at + Dispatch.threadId] = ring.threadId;
  return ring.publish(at + Dispatch.eventId, 1);
}

export function writeDeviceQueueEvent(
  ring: RingWriter,
  at: number,
  place: Place,
  event: events.DeviceQueueEventFields,
): number {
  putEnum(ring, at + Span.type, 'type', OPERATIONS, event.type);
  put64(ring, at + Span.startTick, 'startTick', event.startTick);
  put64(ring, at + Span.endTick, 'endTick', event.endTick);
  putPlace(ring.words, at + Span.device, place);
  putStream(ring.words, at + Span.streamId, place);
  ring.words[at + Span.threadId] = ring.threadId;
  return ring.publish(at + Span.eventId, 1);
}

export function writeClockSample(
  ring: RingWriter,
  at: number,
  place: Place,
  sample: events.ClockSampleFields,
): number {
  put64(ring, at + Clock.deviceTick, 'deviceTick', sample.deviceTick);
  putTime(ring, at + Clock.hostTimeBeginNs, 'hostTimeBeginNs', sample.hostTimeBeginNs);
  putTime(ring, at + Clock.hostTimeEndNs, 'hostTimeEndNs', sample.hostTimeEndNs);
  if (sample.hostTimeEndNs < sample.hostTimeBeginNs) {
    const expected = `at least hostTimeBeginNs, ${sample.hostTimeBeginNs}`;
    throw wrongValue('clockSample: hostTimeEndNs', expected, sample.hostTimeEndNs);
  }
  ring.words[at + Clock.flags] = TICK_AND_BRACKET;
  ring.words[at + Clock.device] = place.device;
  return ring.publish(at + Clock.sampleId, 1);
}

export function writeRelationship(
  ring: RingWriter,
  at: number,
  place: Place,
  edge: events.RelationshipFields,
): number {
  putEnum(ring, at + Edge.type, 'type', RELATIONSHIPS, edge.type);
  putEnum(ring, at + Edge.sourceType, 'sourceType', ENDPOINTS, edge.sourceType);
  putEnum(ring, at + Edge.targetType, 'targetType', ENDPOINTS, edge.targetType);
  put64(ring, at + Edge.sourceId, 'sourceId', edge.sourceId);
  put64(ring, at + Edge.targetId, 'targetId', edge.targetId);
  putPlace(ring.words, at + Edge.device, place);
  putStream(ring.words, at + Edge.streamId, place);
  return ring.publish(at + Edge.relationshipId, 1);
}

/** Text passes through these slots too, so every field is written. */
function claimRange(
  ring: RingWriter,
  type: number,
  name: Uint8Array,
  options: events.RangeOptions,
): number {
  const at = ring.claimWithText(name);
  if (at < 0) return at;
  RANGE.walk(ring, at, options);
  put64(ring, at + Range.parentId, 'parent', options.parent ?? 0);
  put64(ring, at + Range.correlationId, 'correlationId', options.correlationId ?? 0);
  ring.words[at + Range.type] = type;
  ring.words[at + Range.threadId] = ring.threadId;
  ring.words[at + Range.name] = 0;
  ring.words[at + Range.name + 1] = name.length;
  ring.wide[(at + Range.hostTimeNs) >> 1] = hrtime.bigint();
  return at;
}

export function writeRangeStart(
  ring: RingWriter,
  type: 'begin' | 'mark',
  name: string,
  options: events.RangeOptions,
): number {
  const length = typeof name === 'string' ? nameBytes.write(name) : Infinity;
  if (length > MAX_NAME_BYTES) throw wrongValue('range: name', 'a string of at most 64 KiB', name);
  const text = nameBytes.subarray(0, length);
  const at = claimRange(ring, RANGE_EVENT_TYPE[type], text, options);
  return at < 0 ? 0 : ring.publish(at + Range.rangeId, ring.slotsWith(text));
}

export function writeRangeEnd(ring: RingWriter, range: number): void {
  const at = claimRange(ring, RANGE_EVENT_TYPE.end, NO_TEXT, {});
  if (at < 0) return;
  put64(ring, at + Range.rangeId, 'id', range);
  ring.commit(1);
}
