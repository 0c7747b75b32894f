// Generated from schemas/ by `npm run generate`. Do not edit.
import type { ChunkTypeInfo, StructLayout } from '../layout.js';
import type { ChunkType } from './records.js';

export const CALL_KIND = { 'other': 0, 'launch': 1, 'wait': 2, 'copy': 3, 'allocate': 4, 'free': 5, 'load': 6 } as const;
export const COMMAND_OPERATION_TYPE = { 'none': 0, 'barrier': 1, 'dispatch': 2, 'fill': 3, 'copy': 4, 'update': 5, 'profile-marker': 6, 'branch': 7, 'cond-branch': 8, 'return': 9 } as const;
export const COPY_DIRECTION = { 'none': 0, 'host-to-device': 1, 'device-to-host': 2, 'device-to-device': 3, 'peer': 4, 'host-to-host': 5, 'unknown': 6 } as const;
export const COUNTER_SAMPLE_SCOPE = { 'none': 0, 'dispatch': 1, 'command-operation': 2, 'device-time-range': 3 } as const;
export const COUNTER_UNIT = { 'none': 0, 'count': 1, 'cycles': 2, 'bytes': 3 } as const;
export const DEPENDENCY_STRATEGY = { 'none': 0, 'inline': 1, 'device-barrier': 2, 'software-defer': 3 } as const;
export const DEVICE_CLASS = { 'none': 0, 'cpu': 1, 'gpu': 2, 'npu': 3, 'other': 2147483647 } as const;
export const ENDPOINT_TYPE = { 'none': 0, 'queue-submission': 1, 'queue-event': 2, 'dispatch-event': 3, 'command-operation': 4, 'memory-event': 5, 'artifact': 6, 'queue-device-event': 7, 'host-execution-event': 8 } as const;
export const FAMILY = { 'queue-events': 1, 'host-execution': 2, 'device-queue-events': 4, 'dispatch-events': 8, 'counters': 16, 'executable-metadata': 32, 'executable-traces': 64, 'memory-events': 128, 'device-metrics': 256, 'api-calls': 65536 } as const;
export const LAUNCH_FLAW = { 'none': 0, 'not-finite': 1 } as const;
export const LAUNCH_MODE = { 'deferred': 0, 'serial': 1 } as const;
export const MEMORY_EVENT_TYPE = { 'none': 0, 'slab-acquire': 1, 'slab-release': 2, 'pool-reserve': 3, 'pool-materialize': 4, 'pool-release': 5, 'pool-wait': 6, 'queue-alloca': 7, 'queue-dealloca': 8, 'buffer-allocate': 9, 'buffer-free': 10, 'buffer-import': 11, 'buffer-unimport': 12 } as const;
export const METRIC_PLOT_HINT = { 'none': 0, 'number': 1, 'memory': 2, 'percentage': 3, 'frequency': 4, 'temperature': 5, 'power': 6, 'energy': 7, 'bandwidth': 8 } as const;
export const METRIC_SEMANTIC = { 'none': 0, 'instant': 1, 'average': 2, 'cumulative': 3, 'delta': 4, 'state': 5 } as const;
export const METRIC_UNIT = { 'none': 0, 'count': 1, 'hertz': 2, 'bytes': 3, 'bytes-per-second': 4, 'millipercent': 5, 'millidegrees-celsius': 6, 'microwatts': 7, 'microjoules': 8, 'bitfield': 9, 'enum': 10 } as const;
export const METRIC_VALUE_KIND = { 'none': 0, 'i64': 1, 'u64': 2, 'f64': 3 } as const;
export const QUEUE_EVENT_TYPE = { 'none': 0, 'barrier': 1, 'dispatch': 2, 'execute': 3, 'copy': 4, 'fill': 5, 'update': 6, 'read': 7, 'write': 8, 'alloca': 9, 'dealloca': 10, 'host-call': 11 } as const;
export const RANGE_EVENT_TYPE = { 'none': 0, 'begin': 1, 'end': 2, 'mark': 3, 'reparent': 4 } as const;
export const RANGE_ROLE = { 'none': 0, 'step': 1, 'operator': 2 } as const;
export const RELATIONSHIP_TYPE = { 'none': 0, 'queue-submission-dispatch': 1, 'queue-submission-queue-device-event': 2, 'queue-event-host-execution-event': 3, 'queue-submission-host-execution-event': 4 } as const;
export const SESSION_PART_REASON = { 'none': 0, 'rotation': 1, 'flight-recorder': 2 } as const;
export const TIMING_FLAW = { 'none': 0, 'shared-signal': 1, 'stale': 2, 'unfinished': 3, 'untimed': 4 } as const;
export const TIMING_SOURCE = { 'dispatch': 0, 'events': 1 } as const;
export const TRACE_FORMAT = { 'none': 0, 'amdgpu-att': 1 } as const;

export const API_CALL: StructLayout = {
  size: 80,
  fields: [
    { name: 'callId', kind: 'u64', offset: 0 },
    { name: 'startNs', kind: 'i64', offset: 8 },
    { name: 'endNs', kind: 'i64', offset: 16 },
    { name: 'rangeId', kind: 'u64', offset: 24 },
    { name: 'bytes', kind: 'u64', offset: 32 },
    { name: 'nameId', kind: 'u32', offset: 40 },
    { name: 'kind', kind: 'u32', offset: 44, names: CALL_KIND },
    { name: 'flags', kind: 'u32', offset: 48 },
    { name: 'result', kind: 'i32', offset: 52 },
    { name: 'threadId', kind: 'u32', offset: 56 },
    { name: 'stackId', kind: 'u32', offset: 60 },
    { name: 'streamKey', kind: 'u32', offset: 64 },
    { name: 'device', kind: 'optional', offset: 68 },
    { name: 'direction', kind: 'u32', offset: 72, names: COPY_DIRECTION },
  ],
};

export const CALL_NAME: StructLayout = {
  size: 12,
  fields: [
    { name: 'nameId', kind: 'u32', offset: 0 },
    { name: 'name', kind: 'text', offset: 4 },
  ],
};

export const CLOCK_CORRELATION: StructLayout = {
  size: 64,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'device', kind: 'optional', offset: 4 },
    { name: 'sampleId', kind: 'u64', offset: 8 },
    { name: 'deviceTick', kind: 'u64', offset: 16 },
    { name: 'hostCpuTimestampNs', kind: 'u64', offset: 24 },
    { name: 'hostSystemTimestamp', kind: 'u64', offset: 32 },
    { name: 'hostSystemFrequencyHz', kind: 'u64', offset: 40 },
    { name: 'hostTimeBeginNs', kind: 'i64', offset: 48 },
    { name: 'hostTimeEndNs', kind: 'i64', offset: 56 },
  ],
};

export const CODE_OBJECT_LOAD_RECORD: StructLayout = {
  size: 40,
  fields: [
    { name: 'device', kind: 'optional', offset: 0 },
    { name: 'executableId', kind: 'u64', offset: 8 },
    { name: 'codeObjectId', kind: 'u64', offset: 16 },
    { name: 'loadDelta', kind: 'i64', offset: 24 },
    { name: 'loadSize', kind: 'u64', offset: 32 },
  ],
};

export const CODE_OBJECT_RECORD: StructLayout = {
  size: 48,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'executableId', kind: 'u64', offset: 8 },
    { name: 'codeObjectId', kind: 'u64', offset: 16 },
    { name: 'codeObjectHash', kind: 'u64', offset: 24, count: 2 },
    { name: 'data', kind: 'bytes', offset: 40 },
  ],
};

export const COMMAND_BUFFER_RECORD: StructLayout = {
  size: 40,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'device', kind: 'optional', offset: 4 },
    { name: 'commandBufferId', kind: 'u64', offset: 8 },
    { name: 'mode', kind: 'u64', offset: 16 },
    { name: 'commandCategories', kind: 'u64', offset: 24 },
    { name: 'queueAffinity', kind: 'u64', offset: 32 },
  ],
};

export const COMMAND_OPERATION_RECORD: StructLayout = {
  size: 112,
  fields: [
    { name: 'type', kind: 'u32', offset: 0, names: COMMAND_OPERATION_TYPE },
    { name: 'flags', kind: 'u32', offset: 4 },
    { name: 'commandIndex', kind: 'optional', offset: 8 },
    { name: 'functionOrdinal', kind: 'optional', offset: 12 },
    { name: 'commandBufferId', kind: 'u64', offset: 16 },
    { name: 'executableId', kind: 'u64', offset: 24 },
    { name: 'blockOrdinal', kind: 'optional', offset: 32 },
    { name: 'blockCommandOrdinal', kind: 'optional', offset: 36 },
    { name: 'sourceOffset', kind: 'u64', offset: 40 },
    { name: 'targetOffset', kind: 'u64', offset: 48 },
    { name: 'length', kind: 'u64', offset: 56 },
    { name: 'bindingCount', kind: 'u32', offset: 64 },
    { name: 'workgroupCount', kind: 'u32', offset: 68, count: 3 },
    { name: 'workgroupSize', kind: 'u32', offset: 80, count: 3 },
    { name: 'sourceOrdinal', kind: 'optional', offset: 92 },
    { name: 'targetOrdinal', kind: 'optional', offset: 96 },
    { name: 'targetBlockOrdinal', kind: 'optional', offset: 100 },
    { name: 'alternateBlockOrdinal', kind: 'optional', offset: 104 },
  ],
};

export const COMMAND_REGION_EVENT: StructLayout = {
  size: 232,
  fields: [
    { name: 'eventId', kind: 'u64', offset: 0 },
    { name: 'submissionId', kind: 'u64', offset: 8 },
    { name: 'commandBufferId', kind: 'u64', offset: 16 },
    { name: 'streamId', kind: 'u64', offset: 24 },
    { name: 'startNs', kind: 'i64', offset: 32 },
    { name: 'endNs', kind: 'i64', offset: 40 },
    { name: 'firstUsefulDrainStartHostTimeNs', kind: 'i64', offset: 48 },
    { name: 'lastUsefulDrainEndHostTimeNs', kind: 'i64', offset: 56 },
    { name: 'tailFirstStartHostTimeNs', kind: 'i64', offset: 64 },
    { name: 'tailLastEndHostTimeNs', kind: 'i64', offset: 72 },
    { name: 'tailStartOffsetSumNs', kind: 'i64', offset: 80 },
    { name: 'tailDrainDurationSumNs', kind: 'i64', offset: 88 },
    { name: 'flags', kind: 'u32', offset: 96 },
    { name: 'device', kind: 'optional', offset: 100 },
    { name: 'queue', kind: 'optional', offset: 104 },
    { name: 'blockSequence', kind: 'u32', offset: 108 },
    { name: 'epoch', kind: 'u32', offset: 112 },
    { name: 'index', kind: 'i32', offset: 116 },
    { name: 'dispatchCount', kind: 'u32', offset: 120 },
    { name: 'tileCount', kind: 'u32', offset: 124 },
    { name: 'widthBucket', kind: 'u32', offset: 128 },
    { name: 'lookaheadWidthBucket', kind: 'u32', offset: 132 },
    { name: 'usefulDrainCount', kind: 'u32', offset: 136 },
    { name: 'noWorkDrainCount', kind: 'u32', offset: 140 },
    { name: 'tailCount', kind: 'u32', offset: 144 },
    { name: 'tailRemainingTilesMin', kind: 'u32', offset: 148 },
    { name: 'tailRemainingTilesMax', kind: 'u32', offset: 152 },
    { name: 'tailRemainingTilesBucketCounts', kind: 'u32', offset: 156, count: 8 },
    { name: 'nextIndex', kind: 'i32', offset: 188 },
    { name: 'nextTileCount', kind: 'u32', offset: 192 },
    { name: 'nextWidthBucket', kind: 'u32', offset: 196 },
    { name: 'nextLookaheadWidthBucket', kind: 'u32', offset: 200 },
    { name: 'workerCount', kind: 'u32', offset: 204 },
    { name: 'oldWakeBudget', kind: 'i32', offset: 208 },
    { name: 'newWakeBudget', kind: 'i32', offset: 212 },
    { name: 'wakeDelta', kind: 'i32', offset: 216 },
    { name: 'keepActiveCount', kind: 'u32', offset: 220 },
    { name: 'publishKeepActiveCount', kind: 'u32', offset: 224 },
    { name: 'keepWarmCount', kind: 'u32', offset: 228 },
  ],
};

export const COUNTER_RECORD: StructLayout = {
  size: 56,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'unit', kind: 'u32', offset: 4, names: COUNTER_UNIT },
    { name: 'device', kind: 'optional', offset: 8 },
    { name: 'counterOrdinal', kind: 'u32', offset: 12 },
    { name: 'counterSetId', kind: 'u64', offset: 16 },
    { name: 'sampleValueOffset', kind: 'u32', offset: 24 },
    { name: 'sampleValueCount', kind: 'u32', offset: 28 },
    { name: 'blockName', kind: 'text', offset: 32 },
    { name: 'name', kind: 'text', offset: 40 },
    { name: 'description', kind: 'text', offset: 48 },
  ],
};

export const COUNTER_SAMPLE: StructLayout = {
  size: 112,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'scope', kind: 'u32', offset: 4, names: COUNTER_SAMPLE_SCOPE },
    { name: 'sampleId', kind: 'u64', offset: 8 },
    { name: 'counterSetId', kind: 'u64', offset: 16 },
    { name: 'dispatchEventId', kind: 'u64', offset: 24 },
    { name: 'submissionId', kind: 'u64', offset: 32 },
    { name: 'commandBufferId', kind: 'u64', offset: 40 },
    { name: 'executableId', kind: 'u64', offset: 48 },
    { name: 'streamId', kind: 'u64', offset: 56 },
    { name: 'startTick', kind: 'u64', offset: 64 },
    { name: 'endTick', kind: 'u64', offset: 72 },
    { name: 'commandIndex', kind: 'optional', offset: 80 },
    { name: 'functionOrdinal', kind: 'optional', offset: 84 },
    { name: 'device', kind: 'optional', offset: 88 },
    { name: 'queue', kind: 'optional', offset: 92 },
    { name: 'values', kind: 'ulongs', offset: 96 },
    { name: 'rangeId', kind: 'u64', offset: 104 },
  ],
};

export const COUNTER_SET_RECORD: StructLayout = {
  size: 40,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'device', kind: 'optional', offset: 4 },
    { name: 'counterSetId', kind: 'u64', offset: 8 },
    { name: 'counterCount', kind: 'u32', offset: 16 },
    { name: 'sampleValueCount', kind: 'u32', offset: 20 },
    { name: 'name', kind: 'text', offset: 24 },
    { name: 'computeUnits', kind: 'u32', offset: 32 },
    { name: 'clockMhz', kind: 'u32', offset: 36 },
  ],
};

export const DEVICE_RECORD: StructLayout = {
  size: 64,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'device', kind: 'optional', offset: 4 },
    { name: 'queueCount', kind: 'u32', offset: 8 },
    { name: 'uuid', kind: 'u8', offset: 12, count: 16 },
    { name: 'tickFrequencyHz', kind: 'u64', offset: 32 },
    { name: 'name', kind: 'text', offset: 40 },
    { name: 'pciAddress', kind: 'text', offset: 48 },
    { name: 'gfxTarget', kind: 'text', offset: 56 },
  ],
};

export const DISPATCH_COUNTS: StructLayout = {
  size: 32,
  fields: [
    { name: 'filtered', kind: 'u64', offset: 0 },
    { name: 'skipped', kind: 'u64', offset: 8 },
    { name: 'sampled', kind: 'u64', offset: 16 },
    { name: 'droppedSamples', kind: 'u64', offset: 24 },
  ],
};

export const DISPATCH_EVENT: StructLayout = {
  size: 176,
  fields: [
    { name: 'startTick', kind: 'u64', offset: 0 },
    { name: 'endTick', kind: 'u64', offset: 8 },
    { name: 'executableId', kind: 'u64', offset: 16 },
    { name: 'functionOrdinal', kind: 'optional', offset: 24 },
    { name: 'device', kind: 'optional', offset: 28 },
    { name: 'queue', kind: 'optional', offset: 32 },
    { name: 'source', kind: 'u16', offset: 36, names: TIMING_SOURCE },
    { name: 'flaw', kind: 'u16', offset: 38, names: TIMING_FLAW },
    { name: 'eventId', kind: 'u64', offset: 40 },
    { name: 'submitTimeNs', kind: 'i64', offset: 48 },
    { name: 'submissionId', kind: 'u64', offset: 56 },
    { name: 'commandBufferId', kind: 'u64', offset: 64 },
    { name: 'rangeId', kind: 'u64', offset: 72 },
    { name: 'correlationId', kind: 'u64', offset: 80 },
    { name: 'flags', kind: 'u32', offset: 88 },
    { name: 'threadId', kind: 'u32', offset: 92 },
    { name: 'commandIndex', kind: 'optional', offset: 96 },
    { name: 'position', kind: 'u32', offset: 100 },
    { name: 'workgroupCount', kind: 'u32', offset: 104, count: 3 },
    { name: 'workgroupSize', kind: 'u32', offset: 116, count: 3 },
    { name: 'gridSize', kind: 'u32', offset: 128, count: 3 },
    { name: 'groupSegmentBytes', kind: 'u32', offset: 140 },
    { name: 'privateSegmentBytes', kind: 'u32', offset: 144 },
    { name: 'callId', kind: 'u64', offset: 152 },
    { name: 'streamKey', kind: 'u32', offset: 160 },
    { name: 'graph', kind: 'u32', offset: 164 },
    { name: 'graphNode', kind: 'u32', offset: 168 },
    { name: 'direction', kind: 'u32', offset: 172, names: COPY_DIRECTION },
  ],
};

export const EVENT_RELATIONSHIP: StructLayout = {
  size: 72,
  fields: [
    { name: 'relationshipId', kind: 'u64', offset: 0 },
    { name: 'streamId', kind: 'u64', offset: 8 },
    { name: 'sourceId', kind: 'u64', offset: 16 },
    { name: 'sourceSecondaryId', kind: 'u64', offset: 24 },
    { name: 'targetId', kind: 'u64', offset: 32 },
    { name: 'targetSecondaryId', kind: 'u64', offset: 40 },
    { name: 'type', kind: 'u32', offset: 48, names: RELATIONSHIP_TYPE },
    { name: 'sourceType', kind: 'u32', offset: 52, names: ENDPOINT_TYPE },
    { name: 'targetType', kind: 'u32', offset: 56, names: ENDPOINT_TYPE },
    { name: 'device', kind: 'optional', offset: 60 },
    { name: 'queue', kind: 'optional', offset: 64 },
  ],
};

export const EXECUTABLE_RECORD: StructLayout = {
  size: 48,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'functionCount', kind: 'u32', offset: 4 },
    { name: 'executableId', kind: 'u64', offset: 8 },
    { name: 'codeObjectHash', kind: 'u64', offset: 16, count: 2 },
    { name: 'hostTimeNs', kind: 'i64', offset: 32 },
    { name: 'name', kind: 'text', offset: 40 },
  ],
};

export const EXECUTABLE_TRACE: StructLayout = {
  size: 88,
  fields: [
    { name: 'format', kind: 'u32', offset: 0, names: TRACE_FORMAT },
    { name: 'flags', kind: 'u32', offset: 4 },
    { name: 'traceId', kind: 'u64', offset: 8 },
    { name: 'dispatchEventId', kind: 'u64', offset: 16 },
    { name: 'submissionId', kind: 'u64', offset: 24 },
    { name: 'commandBufferId', kind: 'u64', offset: 32 },
    { name: 'executableId', kind: 'u64', offset: 40 },
    { name: 'streamId', kind: 'u64', offset: 48 },
    { name: 'shaderEngine', kind: 'u32', offset: 56 },
    { name: 'commandIndex', kind: 'optional', offset: 60 },
    { name: 'functionOrdinal', kind: 'optional', offset: 64 },
    { name: 'device', kind: 'optional', offset: 68 },
    { name: 'queue', kind: 'optional', offset: 72 },
    { name: 'data', kind: 'bytes', offset: 76 },
  ],
};

export const EXECUTABLE_UNLOAD: StructLayout = {
  size: 16,
  fields: [
    { name: 'executableId', kind: 'u64', offset: 0 },
    { name: 'hostTimeNs', kind: 'i64', offset: 8 },
  ],
};

export const FUNCTION_RECORD: StructLayout = {
  size: 72,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'functionOrdinal', kind: 'optional', offset: 4 },
    { name: 'executableId', kind: 'u64', offset: 8 },
    { name: 'constantCount', kind: 'u32', offset: 16 },
    { name: 'bindingCount', kind: 'u32', offset: 20 },
    { name: 'parameterCount', kind: 'u32', offset: 24 },
    { name: 'workgroupSize', kind: 'u32', offset: 28, count: 3 },
    { name: 'functionHash', kind: 'u64', offset: 40, count: 2 },
    { name: 'name', kind: 'text', offset: 56 },
    { name: 'vectorRegisters', kind: 'u16', offset: 64 },
    { name: 'accumulatorRegisters', kind: 'u16', offset: 66 },
    { name: 'scalarRegisters', kind: 'u16', offset: 68 },
    { name: 'waveSize', kind: 'u16', offset: 70 },
  ],
};

export const HOST_EXECUTION_EVENT: StructLayout = {
  size: 168,
  fields: [
    { name: 'eventId', kind: 'u64', offset: 0 },
    { name: 'startNs', kind: 'i64', offset: 8 },
    { name: 'endNs', kind: 'i64', offset: 16 },
    { name: 'executableId', kind: 'u64', offset: 24 },
    { name: 'functionOrdinal', kind: 'optional', offset: 32 },
    { name: 'type', kind: 'u32', offset: 36, names: QUEUE_EVENT_TYPE },
    { name: 'device', kind: 'optional', offset: 40 },
    { name: 'queue', kind: 'optional', offset: 44 },
    { name: 'streamId', kind: 'u64', offset: 48 },
    { name: 'submissionId', kind: 'u64', offset: 56 },
    { name: 'commandBufferId', kind: 'u64', offset: 64 },
    { name: 'allocationId', kind: 'u64', offset: 72 },
    { name: 'rangeId', kind: 'u64', offset: 80 },
    { name: 'correlationId', kind: 'u64', offset: 88 },
    { name: 'payloadLength', kind: 'u64', offset: 96 },
    { name: 'tileCount', kind: 'u64', offset: 104 },
    { name: 'tileDurationSumNs', kind: 'i64', offset: 112 },
    { name: 'flags', kind: 'u32', offset: 120 },
    { name: 'threadId', kind: 'u32', offset: 124 },
    { name: 'statusCode', kind: 'optional', offset: 128 },
    { name: 'commandIndex', kind: 'optional', offset: 132 },
    { name: 'workgroupCount', kind: 'u32', offset: 136, count: 3 },
    { name: 'workgroupSize', kind: 'u32', offset: 148, count: 3 },
    { name: 'operationCount', kind: 'u32', offset: 160 },
  ],
};

export const LAUNCH_COUNTS: StructLayout = {
  size: 80,
  fields: [
    { name: 'executableId', kind: 'u64', offset: 0 },
    { name: 'functionOrdinal', kind: 'optional', offset: 8 },
    { name: 'sampled', kind: 'u64', offset: 16 },
    { name: 'unsampled', kind: 'u64', offset: 24 },
    { name: 'defaultStream', kind: 'u64', offset: 32 },
    { name: 'capturing', kind: 'u64', offset: 40 },
    { name: 'poolFull', kind: 'u64', offset: 48 },
    { name: 'failed', kind: 'u64', offset: 56 },
    { name: 'unfinished', kind: 'u64', offset: 64 },
    { name: 'filtered', kind: 'u64', offset: 72 },
  ],
};

export const LAUNCH_SAMPLE: StructLayout = {
  size: 160,
  fields: [
    { name: 'enqueueNs', kind: 'i64', offset: 0 },
    { name: 'completionNs', kind: 'i64', offset: 8 },
    { name: 'durationNs', kind: 'i64', offset: 16 },
    { name: 'executableId', kind: 'u64', offset: 24 },
    { name: 'functionOrdinal', kind: 'optional', offset: 32 },
    { name: 'device', kind: 'optional', offset: 36 },
    { name: 'queue', kind: 'optional', offset: 40 },
    { name: 'threadId', kind: 'u32', offset: 44 },
    { name: 'eventId', kind: 'u64', offset: 48 },
    { name: 'rangeId', kind: 'u64', offset: 56 },
    { name: 'correlationId', kind: 'u64', offset: 64 },
    { name: 'streamHandle', kind: 'u64', offset: 72 },
    { name: 'mode', kind: 'u32', offset: 80, names: LAUNCH_MODE },
    { name: 'flaw', kind: 'u32', offset: 84, names: LAUNCH_FLAW },
    { name: 'emptyPairNs', kind: 'u32', offset: 88 },
    { name: 'workgroupCount', kind: 'u32', offset: 92, count: 3 },
    { name: 'workgroupSize', kind: 'u32', offset: 104, count: 3 },
    { name: 'dynamicSharedBytes', kind: 'u32', offset: 116 },
    { name: 'staticSharedBytes', kind: 'optional', offset: 120 },
    { name: 'registers', kind: 'optional', offset: 124 },
    { name: 'privateBytes', kind: 'optional', offset: 128 },
    { name: 'maxThreads', kind: 'optional', offset: 132 },
    { name: 'occupancyBlocks', kind: 'optional', offset: 136 },
    { name: 'backend', kind: 'text', offset: 140 },
    { name: 'phase', kind: 'text', offset: 148 },
  ],
};

export const LIBRARY_RECORD: StructLayout = {
  size: 8,
  fields: [
    { name: 'path', kind: 'text', offset: 0 },
  ],
};

export const MEMORY_EVENT: StructLayout = {
  size: 160,
  fields: [
    { name: 'eventId', kind: 'u64', offset: 0 },
    { name: 'hostTimeNs', kind: 'i64', offset: 8 },
    { name: 'type', kind: 'u32', offset: 16, names: MEMORY_EVENT_TYPE },
    { name: 'flags', kind: 'u32', offset: 20 },
    { name: 'device', kind: 'optional', offset: 24 },
    { name: 'queue', kind: 'optional', offset: 28 },
    { name: 'allocationId', kind: 'u64', offset: 32 },
    { name: 'poolId', kind: 'u64', offset: 40 },
    { name: 'backingId', kind: 'u64', offset: 48 },
    { name: 'submissionId', kind: 'u64', offset: 56 },
    { name: 'memoryType', kind: 'u64', offset: 64 },
    { name: 'bufferUsage', kind: 'u64', offset: 72 },
    { name: 'offset', kind: 'u64', offset: 80 },
    { name: 'length', kind: 'u64', offset: 88 },
    { name: 'alignment', kind: 'u64', offset: 96 },
    { name: 'poolBytesReserved', kind: 'u64', offset: 104 },
    { name: 'poolBytesFree', kind: 'u64', offset: 112 },
    { name: 'poolBytesCommitted', kind: 'u64', offset: 120 },
    { name: 'poolBudgetLimit', kind: 'u64', offset: 128 },
    { name: 'poolReservationCount', kind: 'u32', offset: 136 },
    { name: 'poolSlabCount', kind: 'u32', offset: 140 },
    { name: 'threadId', kind: 'u32', offset: 144 },
    { name: 'result', kind: 'optional', offset: 148 },
    { name: 'frontierEntryCount', kind: 'u32', offset: 152 },
    { name: 'stackId', kind: 'u32', offset: 156 },
  ],
};

export const METRIC_DESCRIPTOR_RECORD: StructLayout = {
  size: 56,
  fields: [
    { name: 'sourceId', kind: 'u64', offset: 0 },
    { name: 'metricId', kind: 'u64', offset: 8 },
    { name: 'flags', kind: 'u32', offset: 16 },
    { name: 'unit', kind: 'u32', offset: 20, names: METRIC_UNIT },
    { name: 'valueKind', kind: 'u32', offset: 24, names: METRIC_VALUE_KIND },
    { name: 'semantic', kind: 'u32', offset: 28, names: METRIC_SEMANTIC },
    { name: 'plotHint', kind: 'u32', offset: 32, names: METRIC_PLOT_HINT },
    { name: 'name', kind: 'text', offset: 36 },
    { name: 'description', kind: 'text', offset: 44 },
  ],
};

export const METRIC_SAMPLE: StructLayout = {
  size: 64,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'device', kind: 'optional', offset: 4 },
    { name: 'sampleId', kind: 'u64', offset: 8 },
    { name: 'sourceId', kind: 'u64', offset: 16 },
    { name: 'hostTimeBeginNs', kind: 'i64', offset: 24 },
    { name: 'hostTimeEndNs', kind: 'i64', offset: 32 },
    { name: 'sourceTimestamp', kind: 'u64', offset: 40 },
    { name: 'sourceTimestampFrequencyHz', kind: 'u64', offset: 48 },
    { name: 'values', kind: 'metric-values', offset: 56 },
  ],
};

export const METRIC_SOURCE_RECORD: StructLayout = {
  size: 40,
  fields: [
    { name: 'flags', kind: 'u32', offset: 0 },
    { name: 'device', kind: 'optional', offset: 4 },
    { name: 'sourceId', kind: 'u64', offset: 8 },
    { name: 'deviceClass', kind: 'u32', offset: 16, names: DEVICE_CLASS },
    { name: 'sourceKind', kind: 'u32', offset: 20 },
    { name: 'sourceRevision', kind: 'u32', offset: 24 },
    { name: 'metricCount', kind: 'u32', offset: 28 },
    { name: 'name', kind: 'text', offset: 32 },
  ],
};

export const METRIC_VALUE: StructLayout = {
  size: 24,
  fields: [
    { name: 'metricId', kind: 'u64', offset: 0 },
    { name: 'valueBits', kind: 'u64', offset: 8 },
    { name: 'flags', kind: 'u32', offset: 16 },
  ],
};

export const PROBLEM_RECORD: StructLayout = {
  size: 16,
  fields: [
    { name: 'code', kind: 'text', offset: 0 },
    { name: 'message', kind: 'text', offset: 8 },
  ],
};

export const PROCESS_RECORD: StructLayout = {
  size: 16,
  fields: [
    { name: 'pid', kind: 'u32', offset: 0 },
    { name: 'rank', kind: 'optional', offset: 4 },
    { name: 'title', kind: 'text', offset: 8 },
  ],
};

export const QUEUE_DEVICE_EVENT: StructLayout = {
  size: 104,
  fields: [
    { name: 'eventId', kind: 'u64', offset: 0 },
    { name: 'startTick', kind: 'u64', offset: 8 },
    { name: 'endTick', kind: 'u64', offset: 16 },
    { name: 'type', kind: 'u32', offset: 24, names: QUEUE_EVENT_TYPE },
    { name: 'flags', kind: 'u32', offset: 28 },
    { name: 'device', kind: 'optional', offset: 32 },
    { name: 'queue', kind: 'optional', offset: 36 },
    { name: 'streamId', kind: 'u64', offset: 40 },
    { name: 'submissionId', kind: 'u64', offset: 48 },
    { name: 'commandBufferId', kind: 'u64', offset: 56 },
    { name: 'allocationId', kind: 'u64', offset: 64 },
    { name: 'payloadLength', kind: 'u64', offset: 72 },
    { name: 'threadId', kind: 'u32', offset: 80 },
    { name: 'operationCount', kind: 'u32', offset: 84 },
    { name: 'callId', kind: 'u64', offset: 88 },
    { name: 'streamKey', kind: 'u32', offset: 96 },
    { name: 'direction', kind: 'u32', offset: 100, names: COPY_DIRECTION },
  ],
};

export const QUEUE_EVENT: StructLayout = {
  size: 104,
  fields: [
    { name: 'eventId', kind: 'u64', offset: 0 },
    { name: 'hostTimeNs', kind: 'i64', offset: 8 },
    { name: 'type', kind: 'u32', offset: 16, names: QUEUE_EVENT_TYPE },
    { name: 'flags', kind: 'u32', offset: 20 },
    { name: 'device', kind: 'optional', offset: 24 },
    { name: 'queue', kind: 'optional', offset: 28 },
    { name: 'streamId', kind: 'u64', offset: 32 },
    { name: 'submissionId', kind: 'u64', offset: 40 },
    { name: 'commandBufferId', kind: 'u64', offset: 48 },
    { name: 'allocationId', kind: 'u64', offset: 56 },
    { name: 'payloadLength', kind: 'u64', offset: 64 },
    { name: 'readyHostTimeNs', kind: 'i64', offset: 72 },
    { name: 'threadId', kind: 'u32', offset: 80 },
    { name: 'dependencyStrategy', kind: 'u32', offset: 84, names: DEPENDENCY_STRATEGY },
    { name: 'waitCount', kind: 'u32', offset: 88 },
    { name: 'signalCount', kind: 'u32', offset: 92 },
    { name: 'barrierCount', kind: 'u32', offset: 96 },
    { name: 'operationCount', kind: 'u32', offset: 100 },
  ],
};

export const QUEUE_RECORD: StructLayout = {
  size: 16,
  fields: [
    { name: 'device', kind: 'optional', offset: 0 },
    { name: 'queue', kind: 'optional', offset: 4 },
    { name: 'streamId', kind: 'u64', offset: 8 },
  ],
};

export const RANGE_EVENT: StructLayout = {
  size: 64,
  fields: [
    { name: 'rangeId', kind: 'u64', offset: 0 },
    { name: 'hostTimeNs', kind: 'i64', offset: 8 },
    { name: 'parentId', kind: 'u64', offset: 16 },
    { name: 'correlationId', kind: 'u64', offset: 24 },
    { name: 'type', kind: 'u32', offset: 32, names: RANGE_EVENT_TYPE },
    { name: 'threadId', kind: 'u32', offset: 36 },
    { name: 'name', kind: 'text', offset: 40 },
    { name: 'role', kind: 'u32', offset: 48, names: RANGE_ROLE },
    { name: 'shapes', kind: 'text', offset: 52 },
  ],
};

export const SESSION_BEGIN: StructLayout = {
  size: 80,
  fields: [
    { name: 'families', kind: 'u64', offset: 0 },
    { name: 'hostTimeNs', kind: 'i64', offset: 8 },
    { name: 'wallTimeNs', kind: 'i64', offset: 16 },
    { name: 'name', kind: 'text', offset: 24 },
    { name: 'hostName', kind: 'text', offset: 32 },
    { name: 'bootId', kind: 'text', offset: 40 },
    { name: 'writer', kind: 'text', offset: 48 },
    { name: 'attributes', kind: 'text', offset: 56 },
    { name: 'filter', kind: 'text', offset: 64 },
    { name: 'collection', kind: 'u32', offset: 72 },
  ],
};

export const SESSION_END: StructLayout = {
  size: 24,
  fields: [
    { name: 'statusCode', kind: 'u32', offset: 0 },
    { name: 'hostTimeNs', kind: 'i64', offset: 8 },
    { name: 'submittedDispatches', kind: 'u64', offset: 16 },
  ],
};

export const SESSION_PART: StructLayout = {
  size: 4,
  fields: [
    { name: 'reason', kind: 'u32', offset: 0, names: SESSION_PART_REASON },
  ],
};

export const STACK_FRAME: StructLayout = {
  size: 40,
  fields: [
    { name: 'offset', kind: 'u64', offset: 0 },
    { name: 'stackId', kind: 'u32', offset: 8 },
    { name: 'depth', kind: 'u32', offset: 12 },
    { name: 'symbol', kind: 'text', offset: 16 },
    { name: 'library', kind: 'text', offset: 24 },
    { name: 'libraryHash', kind: 'u32', offset: 32 },
  ],
};

export const THREAD_RECORD: StructLayout = {
  size: 12,
  fields: [
    { name: 'threadId', kind: 'u32', offset: 0 },
    { name: 'name', kind: 'text', offset: 4 },
  ],
};

export const CHUNK_TYPES: Record<ChunkType, ChunkTypeInfo> = {
  'session-begin': { id: 1, metadata: true, layout: SESSION_BEGIN },
  'session-end': { id: 2, metadata: false, layout: SESSION_END },
  'session-part': { id: 3, metadata: false, layout: SESSION_PART },
  'problems': { id: 4, metadata: true, layout: PROBLEM_RECORD },
  'processes': { id: 5, metadata: true, layout: PROCESS_RECORD },
  'threads': { id: 6, metadata: false, layout: THREAD_RECORD },
  'libraries': { id: 7, metadata: true, layout: LIBRARY_RECORD },
  'devices': { id: 8, metadata: true, layout: DEVICE_RECORD },
  'queues': { id: 9, metadata: true, layout: QUEUE_RECORD },
  'executables': { id: 10, metadata: true, layout: EXECUTABLE_RECORD },
  'executable-code-objects': { id: 11, metadata: true, layout: CODE_OBJECT_RECORD },
  'executable-code-object-loads': { id: 12, metadata: true, layout: CODE_OBJECT_LOAD_RECORD },
  'executable-functions': { id: 13, metadata: true, layout: FUNCTION_RECORD },
  'command-buffers': { id: 14, metadata: true, layout: COMMAND_BUFFER_RECORD },
  'command-operations': { id: 15, metadata: true, layout: COMMAND_OPERATION_RECORD },
  'range-events': { id: 16, metadata: false, layout: RANGE_EVENT },
  'queue-events': { id: 17, metadata: false, layout: QUEUE_EVENT },
  'memory-events': { id: 18, metadata: false, layout: MEMORY_EVENT },
  'host-execution-events': { id: 19, metadata: false, layout: HOST_EXECUTION_EVENT },
  'command-region-events': { id: 20, metadata: false, layout: COMMAND_REGION_EVENT },
  'dispatch-events': { id: 21, metadata: false, layout: DISPATCH_EVENT },
  'queue-device-events': { id: 22, metadata: false, layout: QUEUE_DEVICE_EVENT },
  'event-relationships': { id: 23, metadata: false, layout: EVENT_RELATIONSHIP },
  'clock-correlations': { id: 24, metadata: false, layout: CLOCK_CORRELATION },
  'dispatch-counts': { id: 25, metadata: false, layout: DISPATCH_COUNTS },
  'unfinished-dispatches': { id: 26, metadata: false, layout: DISPATCH_EVENT },
  'counter-sets': { id: 27, metadata: true, layout: COUNTER_SET_RECORD },
  'counters': { id: 28, metadata: true, layout: COUNTER_RECORD },
  'counter-samples': { id: 29, metadata: false, layout: COUNTER_SAMPLE },
  'device-metric-sources': { id: 30, metadata: true, layout: METRIC_SOURCE_RECORD },
  'device-metric-descriptors': { id: 31, metadata: true, layout: METRIC_DESCRIPTOR_RECORD },
  'device-metric-samples': { id: 32, metadata: false, layout: METRIC_SAMPLE },
  'executable-traces': { id: 33, metadata: false, layout: EXECUTABLE_TRACE },
  'executable-unloads': { id: 34, metadata: false, layout: EXECUTABLE_UNLOAD },
  'launch-samples': { id: 35, metadata: false, layout: LAUNCH_SAMPLE },
  'launch-counts': { id: 36, metadata: false, layout: LAUNCH_COUNTS },
  'call-names': { id: 37, metadata: true, layout: CALL_NAME },
  'api-calls': { id: 38, metadata: false, layout: API_CALL },
  'stack-frames': { id: 39, metadata: true, layout: STACK_FRAME },
  'earlier-memory': { id: 40, metadata: false, layout: MEMORY_EVENT },
};
