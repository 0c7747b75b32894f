// Each kind of event has common fields, which event-writers.ts stores with straight-line code, and
// the rest, which are stored here by walking the object.
import { invalid } from '../../base/errors.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import type { FieldLayout } from '../../format/layout.js';
import { unknownChoice } from '../../base/near-miss.js';
import { shown, wrongValue } from '../../options/values.js';
import type * as events from './events.js';
import { put32, put64, putEnum, putTime, putTriple } from './fields.js';
import type { RingWriter } from './ring-writer.js';

/** Where an event's field has another name than the record's. */
const RECORD_NAMES: Record<string, string | undefined> = {
  commandBuffer: 'commandBufferId',
  range: 'rangeId',
  parent: 'parentId',
};

export class EventShape<Event> {
  /** Null for a common field. */
  readonly #fields = new Map<string, FieldLayout | null>();

  constructor(type: ChunkType, fields: Record<keyof Event, 'common' | 'rare'>) {
    const layout = CHUNK_TYPES[type].layout.fields;
    for (const [name, use] of Object.entries(fields)) {
      const field = layout.find((candidate) => candidate.name === (RECORD_NAMES[name] ?? name));
      this.#fields.set(name, use === 'rare' && field ? field : null);
    }
  }

  /**
   * Refuses unknown fields, and stores the rare ones into the slot at `at`, unless that is -1.
   * Like the writers, it is one function so that it is too large to be inlined.
   */
  walk(ring: RingWriter, at: number, event: Event): void {
    if (typeof event !== 'object' || event === null) {
      throw wrongValue(`${ring.method}: its argument`, 'an object', event);
    }
    for (const name in event) {
      const [field, value] = [this.#fields.get(name), event[name]];
      if (field === undefined) {
        const refusal = unknownChoice('field', name, [...this.#fields.keys()]);
        throw invalid(`${ring.method}: ${refusal} (given ${shown(value)})`);
      }
      if (field === null || value === undefined || at < 0) continue;
      ring.dirty = true;
      const word = at + field.offset / 4;
      if (field.names) putEnum(ring, word, name, field.names, value);
      else if (field.count) putTriple(ring, word, name, value);
      else if (field.kind === 'u64') put64(ring, word, name, value);
      else if (field.kind === 'i64') putTime(ring, word, name, value);
      else put32(ring, word, name, value);
    }
  }
}

const common = 'common';
const rare = 'rare';

// The methods of Recorder that skip the walk test for each rare field by name.

export const QUEUE_EVENT = new EventShape<events.QueueEventFields>('queue-events', {
  type: common,
  submissionId: common,
  commandBuffer: common,
  allocationId: common,
  payloadLength: common,
  hostTimeNs: common,
  readyHostTimeNs: rare,
  flags: rare,
  dependencyStrategy: rare,
  waitCount: rare,
  signalCount: rare,
  barrierCount: rare,
  operationCount: rare,
});

export const MEMORY_EVENT = new EventShape<events.MemoryEventFields>('memory-events', {
  type: common,
  allocationId: common,
  length: common,
  hostTimeNs: common,
  result: common,
  poolId: common,
  backingId: common,
  submissionId: rare,
  offset: rare,
  alignment: rare,
  memoryType: rare,
  bufferUsage: rare,
  frontierEntryCount: rare,
  flags: rare,
  poolBytesReserved: rare,
  poolBytesFree: rare,
  poolBytesCommitted: rare,
  poolBudgetLimit: rare,
  poolReservationCount: rare,
  poolSlabCount: rare,
});

const WORK = {
  function: common,
  commandBuffer: common,
  commandIndex: common,
  submissionId: common,
  range: common,
  correlationId: rare,
  workgroupCount: rare,
  workgroupSize: rare,
  flags: rare,
} as const;

export const HOST_EXECUTION = new EventShape<events.HostExecutionFields>('host-execution-events', {
  ...WORK,
  startNs: common,
  endNs: common,
  type: common,
  statusCode: rare,
  allocationId: rare,
  payloadLength: rare,
  tileCount: rare,
  tileDurationSumNs: rare,
  operationCount: rare,
});

export const DISPATCH = new EventShape<events.DispatchFields>('dispatch-events', {
  ...WORK,
  startTick: common,
  endTick: common,
  submitTimeNs: rare,
  position: rare,
  gridSize: rare,
  groupSegmentBytes: rare,
  privateSegmentBytes: rare,
});

export const DEVICE_QUEUE_EVENT = new EventShape<events.DeviceQueueEventFields>(
  'queue-device-events',
  {
    type: common,
    startTick: common,
    endTick: common,
    submissionId: rare,
    commandBuffer: rare,
    allocationId: rare,
    payloadLength: rare,
    operationCount: rare,
    flags: rare,
  },
);

export const CLOCK_SAMPLE = new EventShape<events.ClockSampleFields>('clock-correlations', {
  deviceTick: common,
  hostTimeBeginNs: common,
  hostTimeEndNs: common,
});

export const RELATIONSHIP = new EventShape<events.RelationshipFields>('event-relationships', {
  type: common,
  sourceType: common,
  sourceId: common,
  targetType: common,
  targetId: common,
  sourceSecondaryId: rare,
  targetSecondaryId: rare,
});

export const RANGE = new EventShape<events.RangeOptions>('range-events', {
  parent: common,
  correlationId: common,
});
