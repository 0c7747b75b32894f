// Generated from schemas/ by `npm run generate`. Do not edit.
/** A `Copy` may also be a fill, which has no direction. */
export type CallKind = 'other' | 'launch' | 'wait' | 'copy' | 'allocate' | 'free' | 'load';

export type CommandOperationType = 'none' | 'barrier' | 'dispatch' | 'fill' | 'copy' | 'update' | 'profile-marker' | 'branch' | 'cond-branch' | 'return';

/** `Peer` is from one GPU to another. `Unknown` marks a kernel that made a copy which no call describes, such as a graph's. */
export type CopyDirection = 'none' | 'host-to-device' | 'device-to-host' | 'device-to-device' | 'peer' | 'host-to-host' | 'unknown';

export type CounterSampleScope = 'none' | 'dispatch' | 'command-operation' | 'device-time-range';

export type CounterUnit = 'none' | 'count' | 'cycles' | 'bytes';

export type DependencyStrategy = 'none' | 'inline' | 'device-barrier' | 'software-defer';

export type DeviceClass = 'none' | 'cpu' | 'gpu' | 'npu' | 'other';

export type EndpointType = 'none' | 'queue-submission' | 'queue-event' | 'dispatch-event' | 'command-operation' | 'memory-event' | 'artifact' | 'queue-device-event' | 'host-execution-event';

/** What a session may ask for. The values below 65536 are IREE's bits. */
export type Family = 'queue-events' | 'host-execution' | 'device-queue-events' | 'dispatch-events' | 'counters' | 'executable-metadata' | 'executable-traces' | 'memory-events' | 'device-metrics' | 'api-calls';

export type LaunchFlaw = 'none' | 'not-finite';

export type LaunchMode = 'deferred' | 'serial';

export type MemoryEventType = 'none' | 'slab-acquire' | 'slab-release' | 'pool-reserve' | 'pool-materialize' | 'pool-release' | 'pool-wait' | 'queue-alloca' | 'queue-dealloca' | 'buffer-allocate' | 'buffer-free' | 'buffer-import' | 'buffer-unimport';

export type MetricPlotHint = 'none' | 'number' | 'memory' | 'percentage' | 'frequency' | 'temperature' | 'power' | 'energy' | 'bandwidth';

export type MetricSemantic = 'none' | 'instant' | 'average' | 'cumulative' | 'delta' | 'state';

export type MetricUnit = 'none' | 'count' | 'hertz' | 'bytes' | 'bytes-per-second' | 'millipercent' | 'millidegrees-celsius' | 'microwatts' | 'microjoules' | 'bitfield' | 'enum';

export type MetricValueKind = 'none' | 'i64' | 'u64' | 'f64';

export type QueueEventType = 'none' | 'barrier' | 'dispatch' | 'execute' | 'copy' | 'fill' | 'update' | 'read' | 'write' | 'alloca' | 'dealloca' | 'host-call';

export type RangeEventType = 'none' | 'begin' | 'end' | 'mark' | 'reparent';

/** A `Step` is one turn of the program's main loop. An `Operator` is a framework's, such as aten::mm. */
export type RangeRole = 'none' | 'step' | 'operator';

export type RelationshipType = 'none' | 'queue-submission-dispatch' | 'queue-submission-queue-device-event' | 'queue-event-host-execution-event' | 'queue-submission-host-execution-event';

export type SessionPartReason = 'none' | 'rotation' | 'flight-recorder';

/** Why the producer knows that a dispatch's ticks are not its own. They are kept as read. */
export type TimingFlaw = 'none' | 'shared-signal' | 'stale' | 'unfinished' | 'untimed';

/** Where a dispatch's ticks came from: its own timestamps, or stream events around it. */
export type TimingSource = 'dispatch' | 'events';

export type TraceFormat = 'none' | 'amdgpu-att';

/** A call into the GPU's runtime. The calls of one thread do not overlap. */
export interface ApiCall {
  callId: bigint;
  startNs: bigint;
  endNs: bigint;
  /** The innermost range that was open on its thread. */
  rangeId: bigint;
  /** What it copied, filled or allocated; 0 if unknown. */
  bytes: bigint;
  nameId: number;
  kind: CallKind | number;
  /** 1: it waited for the device; 2: it loaded code; 4: a kernel made its copy; 8: the CPU did. */
  flags: number;
  /** The runtime's own code, where 0 is success. */
  result: number;
  threadId: number;
  /** Where the program made it; 0 if no stack was taken. */
  stackId: number;
  /** 0 if unknown, and otherwise 1 more than the number of the runtime's stream. */
  streamKey: number;
  device: number | null;
  direction: CopyDirection | number;
}

/** Names the calls of the chunk's process that have this `name_id`. */
export interface CallName {
  nameId: number;
  name: string;
}

/** One device tick, read between `host_time_begin_ns` and `host_time_end_ns`. */
export interface ClockCorrelation {
  flags: number;
  device: number | null;
  sampleId: bigint;
  deviceTick: bigint;
  /** The driver's own readings. KFD gives CLOCK_MONOTONIC_RAW and CLOCK_BOOTTIME. */
  hostCpuTimestampNs: bigint;
  hostSystemTimestamp: bigint;
  hostSystemFrequencyHz: bigint;
  hostTimeBeginNs: bigint;
  hostTimeEndNs: bigint;
}

export interface CodeObjectLoadRecord {
  device: number | null;
  executableId: bigint;
  codeObjectId: bigint;
  loadDelta: bigint;
  loadSize: bigint;
}

export interface CodeObjectRecord {
  flags: number;
  executableId: bigint;
  codeObjectId: bigint;
  codeObjectHash: bigint[];
  data: Uint8Array;
}

export interface CommandBufferRecord {
  flags: number;
  device: number | null;
  commandBufferId: bigint;
  mode: bigint;
  commandCategories: bigint;
  queueAffinity: bigint;
}

export interface CommandOperationRecord {
  type: CommandOperationType | number;
  flags: number;
  commandIndex: number | null;
  functionOrdinal: number | null;
  commandBufferId: bigint;
  executableId: bigint;
  blockOrdinal: number | null;
  blockCommandOrdinal: number | null;
  sourceOffset: bigint;
  targetOffset: bigint;
  length: bigint;
  bindingCount: number;
  workgroupCount: number[];
  workgroupSize: number[];
  sourceOrdinal: number | null;
  targetOrdinal: number | null;
  targetBlockOrdinal: number | null;
  alternateBlockOrdinal: number | null;
}

/** A scheduler region of IREE's CPU driver. Its nested structs are flattened. */
export interface CommandRegionEvent {
  eventId: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  streamId: bigint;
  startNs: bigint;
  endNs: bigint;
  firstUsefulDrainStartHostTimeNs: bigint;
  lastUsefulDrainEndHostTimeNs: bigint;
  tailFirstStartHostTimeNs: bigint;
  tailLastEndHostTimeNs: bigint;
  tailStartOffsetSumNs: bigint;
  tailDrainDurationSumNs: bigint;
  flags: number;
  device: number | null;
  queue: number | null;
  blockSequence: number;
  epoch: number;
  index: number;
  dispatchCount: number;
  tileCount: number;
  widthBucket: number;
  lookaheadWidthBucket: number;
  usefulDrainCount: number;
  noWorkDrainCount: number;
  tailCount: number;
  tailRemainingTilesMin: number;
  tailRemainingTilesMax: number;
  tailRemainingTilesBucketCounts: number[];
  nextIndex: number;
  nextTileCount: number;
  nextWidthBucket: number;
  nextLookaheadWidthBucket: number;
  workerCount: number;
  oldWakeBudget: number;
  newWakeBudget: number;
  wakeDelta: number;
  keepActiveCount: number;
  publishKeepActiveCount: number;
  keepWarmCount: number;
}

export interface CounterRecord {
  flags: number;
  unit: CounterUnit | number;
  device: number | null;
  counterOrdinal: number;
  counterSetId: bigint;
  /** This counter's slice of a sample's values. */
  sampleValueOffset: number;
  sampleValueCount: number;
  blockName: string;
  name: string;
  description: string;
}

export interface CounterSample {
  flags: number;
  scope: CounterSampleScope | number;
  sampleId: bigint;
  counterSetId: bigint;
  dispatchEventId: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  executableId: bigint;
  streamId: bigint;
  startTick: bigint;
  endTick: bigint;
  commandIndex: number | null;
  functionOrdinal: number | null;
  device: number | null;
  queue: number | null;
  values: bigint[];
  /** As in its dispatch's event. */
  rangeId: bigint;
}

export interface CounterSetRecord {
  flags: number;
  device: number | null;
  counterSetId: bigint;
  counterCount: number;
  sampleValueCount: number;
  name: string;
  /** Of the device, for derived metrics; 0 if unknown. The clock is the highest that it can run at. */
  computeUnits: number;
  clockMhz: number;
}

export interface DeviceRecord {
  flags: number;
  device: number | null;
  queueCount: number;
  uuid: number[];
  /** Nominal; 0 if unknown. Clock samples give the true rate. A later record replaces an earlier. */
  tickFrequencyHz: bigint;
  name: string;
  /** Such as 0000:c3:00.0. */
  pciAddress: string;
  /** Such as gfx90a. */
  gfxTarget: string;
}

/** Dispatches of the chunk's process that were left out on purpose since the previous such chunk. */
export interface DispatchCounts {
  filtered: bigint;
  /** By sampling. */
  skipped: bigint;
  /** Launches that have a launch sample in place of a dispatch event, and those whose sample was dropped. Both are 0 for a process whose queues are intercepted. */
  sampled: bigint;
  droppedSamples: bigint;
}

export interface DispatchEvent {
  startTick: bigint;
  endTick: bigint;
  executableId: bigint;
  functionOrdinal: number | null;
  device: number | null;
  queue: number | null;
  source: TimingSource | number;
  flaw: TimingFlaw | number;
  eventId: bigint;
  /** When the host submitted it; 0 if unknown. */
  submitTimeNs: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  /** The innermost range that was open on the submitting thread. */
  rangeId: bigint;
  /** The program's own, such as a request id or the id that its framework gave to the range. */
  correlationId: bigint;
  flags: number;
  threadId: number;
  commandIndex: number | null;
  /** Its place among the dispatches of its submission, from 0. */
  position: number;
  workgroupCount: number[];
  workgroupSize: number[];
  /** In work-items, where the producer knows it. It need not be a whole number of workgroups. */
  gridSize: number[];
  groupSegmentBytes: number;
  privateSegmentBytes: number;
  /** The call that launched it. */
  callId: bigint;
  /** 0 if unknown, and otherwise 1 more than the number of the runtime's stream. */
  streamKey: number;
  /** The graph that it is a node of, numbered from 1 in its process; 0 if there is none. */
  graph: number;
  /** Which of that graph's kernels it is, from 0. It is the same in every launch of the graph. */
  graphNode: number;
  /** Set if the runtime ran this kernel to make a copy. */
  direction: CopyDirection | number;
}

export interface EventRelationship {
  relationshipId: bigint;
  streamId: bigint;
  sourceId: bigint;
  sourceSecondaryId: bigint;
  targetId: bigint;
  targetSecondaryId: bigint;
  type: RelationshipType | number;
  sourceType: EndpointType | number;
  targetType: EndpointType | number;
  device: number | null;
  queue: number | null;
}

export interface ExecutableRecord {
  flags: number;
  functionCount: number;
  executableId: bigint;
  codeObjectHash: bigint[];
  /** When it was loaded or registered; 0 if unknown. */
  hostTimeNs: bigint;
  name: string;
}

export interface ExecutableTrace {
  format: TraceFormat | number;
  flags: number;
  traceId: bigint;
  dispatchEventId: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  executableId: bigint;
  streamId: bigint;
  shaderEngine: number;
  commandIndex: number | null;
  functionOrdinal: number | null;
  device: number | null;
  queue: number | null;
  data: Uint8Array;
}

export interface ExecutableUnload {
  executableId: bigint;
  hostTimeNs: bigint;
}

export interface FunctionRecord {
  flags: number;
  functionOrdinal: number | null;
  executableId: bigint;
  constantCount: number;
  bindingCount: number;
  parameterCount: number;
  workgroupSize: number[];
  functionHash: bigint[];
  /** The raw symbol, as the runtime gave it. */
  name: string;
  /** What the hardware allocates for each wave, where 0 is unknown. `vector_registers` includes `accumulator_registers`. */
  vectorRegisters: number;
  accumulatorRegisters: number;
  scalarRegisters: number;
  /** In work-items. */
  waveSize: number;
}

export interface HostExecutionEvent {
  eventId: bigint;
  startNs: bigint;
  endNs: bigint;
  executableId: bigint;
  functionOrdinal: number | null;
  type: QueueEventType | number;
  device: number | null;
  queue: number | null;
  streamId: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  allocationId: bigint;
  rangeId: bigint;
  /** The program's own, such as a request id. */
  correlationId: bigint;
  payloadLength: bigint;
  tileCount: bigint;
  tileDurationSumNs: bigint;
  flags: number;
  threadId: number;
  /** An IREE status number. */
  statusCode: number | null;
  commandIndex: number | null;
  workgroupCount: number[];
  workgroupSize: number[];
  operationCount: number;
}

/** What became of one function's launches since the previous such record. halprof.h has the reasons. */
export interface LaunchCounts {
  executableId: bigint;
  functionOrdinal: number | null;
  sampled: bigint;
  unsampled: bigint;
  defaultStream: bigint;
  capturing: bigint;
  poolFull: bigint;
  failed: bigint;
  unfinished: bigint;
  filtered: bigint;
}

/** A launch that the launch timer put between two stream events. It ran at some time between `enqueue_ns` and `completion_ns`, when the host saw that it was done. */
export interface LaunchSample {
  enqueueNs: bigint;
  completionNs: bigint;
  /** What the events measured, which is an upper bound. It is kept even if it is negative. */
  durationNs: bigint;
  executableId: bigint;
  functionOrdinal: number | null;
  device: number | null;
  /** Absent: a stream is not a queue. */
  queue: number | null;
  threadId: number;
  eventId: bigint;
  rangeId: bigint;
  correlationId: bigint;
  streamHandle: bigint;
  mode: LaunchMode | number;
  flaw: LaunchFlaw | number;
  /** The median of the latest pairs with nothing between them; 0 if there is none. */
  emptyPairNs: number;
  workgroupCount: number[];
  workgroupSize: number[];
  dynamicSharedBytes: number;
  staticSharedBytes: number | null;
  /** For each thread, as are `private_bytes`. */
  registers: number | null;
  privateBytes: number | null;
  maxThreads: number | null;
  /** How many such blocks the runtime predicts that a compute unit runs at once. */
  occupancyBlocks: number | null;
  backend: string;
  phase: string;
}

/** A ROCm library that was mapped into the process. */
export interface LibraryRecord {
  path: string;
}

export interface MemoryEvent {
  eventId: bigint;
  hostTimeNs: bigint;
  type: MemoryEventType | number;
  flags: number;
  device: number | null;
  queue: number | null;
  allocationId: bigint;
  poolId: bigint;
  backingId: bigint;
  submissionId: bigint;
  memoryType: bigint;
  bufferUsage: bigint;
  offset: bigint;
  length: bigint;
  alignment: bigint;
  poolBytesReserved: bigint;
  poolBytesFree: bigint;
  poolBytesCommitted: bigint;
  poolBudgetLimit: bigint;
  poolReservationCount: number;
  poolSlabCount: number;
  threadId: number;
  /** A pool's own result code. */
  result: number | null;
  frontierEntryCount: number;
  /** Where it was allocated, also in a free; 0 if no stack was taken. */
  stackId: number;
}

export interface MetricDescriptorRecord {
  sourceId: bigint;
  metricId: bigint;
  flags: number;
  unit: MetricUnit | number;
  valueKind: MetricValueKind | number;
  semantic: MetricSemantic | number;
  plotHint: MetricPlotHint | number;
  name: string;
  description: string;
}

export interface MetricSample {
  flags: number;
  device: number | null;
  sampleId: bigint;
  sourceId: bigint;
  hostTimeBeginNs: bigint;
  hostTimeEndNs: bigint;
  sourceTimestamp: bigint;
  sourceTimestampFrequencyHz: bigint;
  values: MetricValue[];
}

export interface MetricSourceRecord {
  flags: number;
  device: number | null;
  sourceId: bigint;
  deviceClass: DeviceClass | number;
  sourceKind: number;
  sourceRevision: number;
  metricCount: number;
  name: string;
}

export interface MetricValue {
  metricId: bigint;
  /** To be read as the descriptor's `value_kind`. */
  valueBits: bigint;
  flags: number;
}

/** A reason why the session is incomplete that its other records do not show. */
export interface ProblemRecord {
  code: string;
  message: string;
}

/** Describes the chunk's process. A later record replaces an earlier one. */
export interface ProcessRecord {
  pid: number;
  rank: number | null;
  title: string;
}

export interface QueueDeviceEvent {
  eventId: bigint;
  startTick: bigint;
  endTick: bigint;
  type: QueueEventType | number;
  flags: number;
  device: number | null;
  queue: number | null;
  streamId: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  allocationId: bigint;
  payloadLength: bigint;
  threadId: number;
  operationCount: number;
  /** These three are as in a DispatchEvent. */
  callId: bigint;
  streamKey: number;
  direction: CopyDirection | number;
}

export interface QueueEvent {
  eventId: bigint;
  hostTimeNs: bigint;
  type: QueueEventType | number;
  flags: number;
  device: number | null;
  queue: number | null;
  streamId: bigint;
  submissionId: bigint;
  commandBufferId: bigint;
  allocationId: bigint;
  payloadLength: bigint;
  readyHostTimeNs: bigint;
  threadId: number;
  dependencyStrategy: DependencyStrategy | number;
  waitCount: number;
  signalCount: number;
  barrierCount: number;
  operationCount: number;
}

export interface QueueRecord {
  device: number | null;
  queue: number | null;
  streamId: bigint;
}

/** One end of a named range, or an instant. An end repeats its begin's `range_id` and has no name. So does a reparent, which says that from its time on the range is inside `parent_id`: a range around it ended first. */
export interface RangeEvent {
  rangeId: bigint;
  hostTimeNs: bigint;
  parentId: bigint;
  correlationId: bigint;
  type: RangeEventType | number;
  threadId: number;
  name: string;
  role: RangeRole | number;
  /** An operator's input shapes, as JSON. */
  shapes: string;
}

export interface SessionBegin {
  /** IREE's profiling data family bits. */
  families: bigint;
  /** `host_time_ns` and `wall_time_ns` (since 1970) are the same instant. */
  hostTimeNs: bigint;
  wallTimeNs: bigint;
  /** The driver, or IREE's device name. */
  name: string;
  hostName: string;
  bootId: string;
  /** The library that wrote the capture, and its version. */
  writer: string;
  /** A JSON object: the user's own notes. */
  attributes: string;
  /** A JSON object: the capture filter. */
  filter: string;
  /** How counters and traces were collected. */
  collection: number;
}

export interface SessionEnd {
  /** An IREE status number. */
  statusCode: number;
  hostTimeNs: bigint;
  /** Over the whole session. Those that no chunk accounts for were lost. */
  submittedDispatches: bigint;
}

/** Says that this file holds only part of the session on purpose. Its sequence number is unused. */
export interface SessionPart {
  reason: SessionPartReason | number;
}

/** One frame of a call stack. Each stack is stored once for its process, innermost frame first. */
export interface StackFrame {
  /** Of the return address, in the library's own addresses. */
  offset: bigint;
  stackId: number;
  depth: number;
  /** The raw symbol of its function; empty in stripped code. */
  symbol: string;
  /** The path of the program or shared library; empty for code that is in no file. */
  library: string;
  /** The 32-bit FNV-1a hash of that file's first 4,096 bytes, which tells its builds apart. */
  libraryHash: number;
}

export interface ThreadRecord {
  threadId: number;
  name: string;
}

/** The record of each chunk type. */
export interface Records {
  'session-begin': SessionBegin;
  'session-end': SessionEnd;
  'session-part': SessionPart;
  'problems': ProblemRecord;
  'processes': ProcessRecord;
  'threads': ThreadRecord;
  'libraries': LibraryRecord;
  'devices': DeviceRecord;
  'queues': QueueRecord;
  'executables': ExecutableRecord;
  'executable-code-objects': CodeObjectRecord;
  'executable-code-object-loads': CodeObjectLoadRecord;
  'executable-functions': FunctionRecord;
  'command-buffers': CommandBufferRecord;
  'command-operations': CommandOperationRecord;
  'range-events': RangeEvent;
  'queue-events': QueueEvent;
  'memory-events': MemoryEvent;
  'host-execution-events': HostExecutionEvent;
  'command-region-events': CommandRegionEvent;
  'dispatch-events': DispatchEvent;
  'queue-device-events': QueueDeviceEvent;
  'event-relationships': EventRelationship;
  'clock-correlations': ClockCorrelation;
  'dispatch-counts': DispatchCounts;
  /** Dispatches that were submitted and have not finished. Each such chunk replaces the previous one of its session and process. Until its process or session ends it lists only the oldest. */
  'unfinished-dispatches': DispatchEvent;
  'counter-sets': CounterSetRecord;
  'counters': CounterRecord;
  'counter-samples': CounterSample;
  'device-metric-sources': MetricSourceRecord;
  'device-metric-descriptors': MetricDescriptorRecord;
  'device-metric-samples': MetricSample;
  'executable-traces': ExecutableTrace;
  'executable-unloads': ExecutableUnload;
  'launch-samples': LaunchSample;
  'launch-counts': LaunchCounts;
  'call-names': CallName;
  'api-calls': ApiCall;
  'stack-frames': StackFrame;
  /** Memory that was allocated before its session or file began. Each allocation has an event at the time when it was found live, and one more if it is freed in a session that found it so. */
  'earlier-memory': MemoryEvent;
}

export type ChunkType = keyof Records;
