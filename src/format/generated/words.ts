// Generated from schemas/ by `npm run generate`. Do not edit.
export const enum ChunkId {
  SessionBegin = 1,
  SessionEnd = 2,
  SessionPart = 3,
  Problems = 4,
  Processes = 5,
  Threads = 6,
  Libraries = 7,
  Devices = 8,
  Queues = 9,
  Executables = 10,
  ExecutableCodeObjects = 11,
  ExecutableCodeObjectLoads = 12,
  ExecutableFunctions = 13,
  CommandBuffers = 14,
  CommandOperations = 15,
  RangeEvents = 16,
  QueueEvents = 17,
  MemoryEvents = 18,
  HostExecutionEvents = 19,
  CommandRegionEvents = 20,
  DispatchEvents = 21,
  QueueDeviceEvents = 22,
  EventRelationships = 23,
  ClockCorrelations = 24,
  DispatchCounts = 25,
  UnfinishedDispatches = 26,
  CounterSets = 27,
  Counters = 28,
  CounterSamples = 29,
  DeviceMetricSources = 30,
  DeviceMetricDescriptors = 31,
  DeviceMetricSamples = 32,
  ExecutableTraces = 33,
  ExecutableUnloads = 34,
  LaunchSamples = 35,
  LaunchCounts = 36,
  CallNames = 37,
  ApiCalls = 38,
  StackFrames = 39,
  EarlierMemory = 40,
}

/** The bits of a call's `flags`. */
export const enum CallFlag {
  /** It returns only when earlier work on the device has ended, as hipMemcpy does. */
  Waits = 1,
  /** The runtime started, or loaded a code object, inside it. */
  LoadedCode = 2,
  /** Its copy has no queue device event. Dispatches with a `direction` made it, or else the CPU. */
  CopiedByKernel = 4,
  CopiedByHost = 8,
}

/** The bits of a clock sample's `flags`. */
export const enum ClockFlag {
  HasDeviceTick = 1,
  HasCpuTimestamp = 2,
  HasSystemTimestamp = 4,
  HasHostBracket = 8,
  /** The tick is not on the clock that the device's events use. */
  DeviceTickUnaligned = 16,
}

/** The bits of a session's `collection`. */
export const enum CollectionFlag {
  /** Dispatches ran one at a time, to be counted or traced, so their timing is not the program's own. */
  Serialized = 1,
  /** Every dispatch that the filter selects is to have one counter sample. */
  CountsDispatches = 2,
}

/** The bits of a counter's `flags`. */
export const enum CounterFlag {
  Raw = 1,
  /** Its instances are combined by taking the largest, and not by adding them up. */
  Maximum = 65536,
  /** Its values are the bits of IEEE 754 doubles, as another tool's derived metrics may be. */
  Fractional = 131072,
}

/** The bits of a device's `flags`. */
export const enum DeviceFlag {
  HasUuid = 1,
}

/** The bits of a memory event's `flags` above IREE's. A free has those of its allocation. */
export const enum MemoryFlag {
  /** Its producer follows memory from the start of its process, so its totals are whole. */
  FollowedThroughout = 65536,
  /** The runtime took it for itself, or for a pool. */
  RuntimeOwned = 131072,
  /** The program got it from such a pool, so other events have the same bytes. */
  PartOfPool = 262144,
  /** Host memory that is locked, so that a device can reach it. */
  PinnedMemory = 524288,
  /** It moves between the host and the devices. */
  ManagedMemory = 1048576,
}

/** The bits of a counter sample's `flags`. */
export const enum SampleFlag {
  SampleOfDispatch = 1,
  SampleOfCommand = 2,
  SampleHasTicks = 4,
  /** Other work ran at the same time, or reset the counters, so the values are not the dispatch's own. */
  SampleOverlapped = 65536,
}

/** The bits of a trace's `flags`. */
export const enum TraceFlag {
  TraceOfDispatch = 1,
  TraceOfCommand = 2,
  /** Other work ran at the same time, and may be in the trace. */
  TraceOverlapped = 65536,
  /** The buffer filled, so the trace lacks its end. */
  TraceTruncated = 131072,
}

/** The bits of a dispatch's or a host execution's `flags`. */
export const enum WorkFlag {
  InCommandBuffer = 1,
}

// Offsets in 32-bit words. A 16-bit field in the upper half of a word has no entry.

export const enum ApiCallWord {
  callId = 0,
  startNs = 2,
  endNs = 4,
  rangeId = 6,
  bytes = 8,
  nameId = 10,
  kind = 11,
  flags = 12,
  result = 13,
  threadId = 14,
  stackId = 15,
  streamKey = 16,
  device = 17,
  direction = 18,
  WORDS = 20,
}

export const enum CallNameWord {
  nameId = 0,
  name = 1,
  WORDS = 3,
}

export const enum ClockCorrelationWord {
  flags = 0,
  device = 1,
  sampleId = 2,
  deviceTick = 4,
  hostCpuTimestampNs = 6,
  hostSystemTimestamp = 8,
  hostSystemFrequencyHz = 10,
  hostTimeBeginNs = 12,
  hostTimeEndNs = 14,
  WORDS = 16,
}

export const enum CodeObjectLoadRecordWord {
  device = 0,
  executableId = 2,
  codeObjectId = 4,
  loadDelta = 6,
  loadSize = 8,
  WORDS = 10,
}

export const enum CodeObjectRecordWord {
  flags = 0,
  executableId = 2,
  codeObjectId = 4,
  codeObjectHash = 6,
  data = 10,
  WORDS = 12,
}

export const enum CommandBufferRecordWord {
  flags = 0,
  device = 1,
  commandBufferId = 2,
  mode = 4,
  commandCategories = 6,
  queueAffinity = 8,
  WORDS = 10,
}

export const enum CommandOperationRecordWord {
  type = 0,
  flags = 1,
  commandIndex = 2,
  functionOrdinal = 3,
  commandBufferId = 4,
  executableId = 6,
  blockOrdinal = 8,
  blockCommandOrdinal = 9,
  sourceOffset = 10,
  targetOffset = 12,
  length = 14,
  bindingCount = 16,
  workgroupCount = 17,
  workgroupSize = 20,
  sourceOrdinal = 23,
  targetOrdinal = 24,
  targetBlockOrdinal = 25,
  alternateBlockOrdinal = 26,
  WORDS = 28,
}

export const enum CommandRegionEventWord {
  eventId = 0,
  submissionId = 2,
  commandBufferId = 4,
  streamId = 6,
  startNs = 8,
  endNs = 10,
  firstUsefulDrainStartHostTimeNs = 12,
  lastUsefulDrainEndHostTimeNs = 14,
  tailFirstStartHostTimeNs = 16,
  tailLastEndHostTimeNs = 18,
  tailStartOffsetSumNs = 20,
  tailDrainDurationSumNs = 22,
  flags = 24,
  device = 25,
  queue = 26,
  blockSequence = 27,
  epoch = 28,
  index = 29,
  dispatchCount = 30,
  tileCount = 31,
  widthBucket = 32,
  lookaheadWidthBucket = 33,
  usefulDrainCount = 34,
  noWorkDrainCount = 35,
  tailCount = 36,
  tailRemainingTilesMin = 37,
  tailRemainingTilesMax = 38,
  tailRemainingTilesBucketCounts = 39,
  nextIndex = 47,
  nextTileCount = 48,
  nextWidthBucket = 49,
  nextLookaheadWidthBucket = 50,
  workerCount = 51,
  oldWakeBudget = 52,
  newWakeBudget = 53,
  wakeDelta = 54,
  keepActiveCount = 55,
  publishKeepActiveCount = 56,
  keepWarmCount = 57,
  WORDS = 58,
}

export const enum CounterRecordWord {
  flags = 0,
  unit = 1,
  device = 2,
  counterOrdinal = 3,
  counterSetId = 4,
  sampleValueOffset = 6,
  sampleValueCount = 7,
  blockName = 8,
  name = 10,
  description = 12,
  WORDS = 14,
}

export const enum CounterSampleWord {
  flags = 0,
  scope = 1,
  sampleId = 2,
  counterSetId = 4,
  dispatchEventId = 6,
  submissionId = 8,
  commandBufferId = 10,
  executableId = 12,
  streamId = 14,
  startTick = 16,
  endTick = 18,
  commandIndex = 20,
  functionOrdinal = 21,
  device = 22,
  queue = 23,
  values = 24,
  rangeId = 26,
  WORDS = 28,
}

export const enum CounterSetRecordWord {
  flags = 0,
  device = 1,
  counterSetId = 2,
  counterCount = 4,
  sampleValueCount = 5,
  name = 6,
  computeUnits = 8,
  clockMhz = 9,
  WORDS = 10,
}

export const enum DeviceRecordWord {
  flags = 0,
  device = 1,
  queueCount = 2,
  uuid = 3,
  tickFrequencyHz = 8,
  name = 10,
  pciAddress = 12,
  gfxTarget = 14,
  WORDS = 16,
}

export const enum DispatchCountsWord {
  filtered = 0,
  skipped = 2,
  sampled = 4,
  droppedSamples = 6,
  WORDS = 8,
}

export const enum DispatchEventWord {
  startTick = 0,
  endTick = 2,
  executableId = 4,
  functionOrdinal = 6,
  device = 7,
  queue = 8,
  source = 9,
  eventId = 10,
  submitTimeNs = 12,
  submissionId = 14,
  commandBufferId = 16,
  rangeId = 18,
  correlationId = 20,
  flags = 22,
  threadId = 23,
  commandIndex = 24,
  position = 25,
  workgroupCount = 26,
  workgroupSize = 29,
  gridSize = 32,
  groupSegmentBytes = 35,
  privateSegmentBytes = 36,
  callId = 38,
  streamKey = 40,
  graph = 41,
  graphNode = 42,
  direction = 43,
  WORDS = 44,
}

export const enum EventRelationshipWord {
  relationshipId = 0,
  streamId = 2,
  sourceId = 4,
  sourceSecondaryId = 6,
  targetId = 8,
  targetSecondaryId = 10,
  type = 12,
  sourceType = 13,
  targetType = 14,
  device = 15,
  queue = 16,
  WORDS = 18,
}

export const enum ExecutableRecordWord {
  flags = 0,
  functionCount = 1,
  executableId = 2,
  codeObjectHash = 4,
  hostTimeNs = 8,
  name = 10,
  WORDS = 12,
}

export const enum ExecutableTraceWord {
  format = 0,
  flags = 1,
  traceId = 2,
  dispatchEventId = 4,
  submissionId = 6,
  commandBufferId = 8,
  executableId = 10,
  streamId = 12,
  shaderEngine = 14,
  commandIndex = 15,
  functionOrdinal = 16,
  device = 17,
  queue = 18,
  data = 19,
  WORDS = 22,
}

export const enum ExecutableUnloadWord {
  executableId = 0,
  hostTimeNs = 2,
  WORDS = 4,
}

export const enum FunctionRecordWord {
  flags = 0,
  functionOrdinal = 1,
  executableId = 2,
  constantCount = 4,
  bindingCount = 5,
  parameterCount = 6,
  workgroupSize = 7,
  functionHash = 10,
  name = 14,
  vectorRegisters = 16,
  scalarRegisters = 17,
  WORDS = 18,
}

export const enum GateWord {
  epochs = 0,
  WORDS = 64,
}

export const enum HostExecutionEventWord {
  eventId = 0,
  startNs = 2,
  endNs = 4,
  executableId = 6,
  functionOrdinal = 8,
  type = 9,
  device = 10,
  queue = 11,
  streamId = 12,
  submissionId = 14,
  commandBufferId = 16,
  allocationId = 18,
  rangeId = 20,
  correlationId = 22,
  payloadLength = 24,
  tileCount = 26,
  tileDurationSumNs = 28,
  flags = 30,
  threadId = 31,
  statusCode = 32,
  commandIndex = 33,
  workgroupCount = 34,
  workgroupSize = 37,
  operationCount = 40,
  WORDS = 42,
}

export const enum LaunchCountsWord {
  executableId = 0,
  functionOrdinal = 2,
  sampled = 4,
  unsampled = 6,
  defaultStream = 8,
  capturing = 10,
  poolFull = 12,
  failed = 14,
  unfinished = 16,
  filtered = 18,
  WORDS = 20,
}

export const enum LaunchSampleWord {
  enqueueNs = 0,
  completionNs = 2,
  durationNs = 4,
  executableId = 6,
  functionOrdinal = 8,
  device = 9,
  queue = 10,
  threadId = 11,
  eventId = 12,
  rangeId = 14,
  correlationId = 16,
  streamHandle = 18,
  mode = 20,
  flaw = 21,
  emptyPairNs = 22,
  workgroupCount = 23,
  workgroupSize = 26,
  dynamicSharedBytes = 29,
  staticSharedBytes = 30,
  registers = 31,
  privateBytes = 32,
  maxThreads = 33,
  occupancyBlocks = 34,
  backend = 35,
  phase = 37,
  WORDS = 40,
}

export const enum LibraryRecordWord {
  path = 0,
  WORDS = 2,
}

export const enum LogEntryWord {
  type = 0,
  length = 1,
  WORDS = 2,
}

export const enum MemoryEventWord {
  eventId = 0,
  hostTimeNs = 2,
  type = 4,
  flags = 5,
  device = 6,
  queue = 7,
  allocationId = 8,
  poolId = 10,
  backingId = 12,
  submissionId = 14,
  memoryType = 16,
  bufferUsage = 18,
  offset = 20,
  length = 22,
  alignment = 24,
  poolBytesReserved = 26,
  poolBytesFree = 28,
  poolBytesCommitted = 30,
  poolBudgetLimit = 32,
  poolReservationCount = 34,
  poolSlabCount = 35,
  threadId = 36,
  result = 37,
  frontierEntryCount = 38,
  stackId = 39,
  WORDS = 40,
}

export const enum MetricDescriptorRecordWord {
  sourceId = 0,
  metricId = 2,
  flags = 4,
  unit = 5,
  valueKind = 6,
  semantic = 7,
  plotHint = 8,
  name = 9,
  description = 11,
  WORDS = 14,
}

export const enum MetricSampleWord {
  flags = 0,
  device = 1,
  sampleId = 2,
  sourceId = 4,
  hostTimeBeginNs = 6,
  hostTimeEndNs = 8,
  sourceTimestamp = 10,
  sourceTimestampFrequencyHz = 12,
  values = 14,
  WORDS = 16,
}

export const enum MetricSourceRecordWord {
  flags = 0,
  device = 1,
  sourceId = 2,
  deviceClass = 4,
  sourceKind = 5,
  sourceRevision = 6,
  metricCount = 7,
  name = 8,
  WORDS = 10,
}

export const enum MetricValueWord {
  metricId = 0,
  valueBits = 2,
  flags = 4,
  WORDS = 6,
}

export const enum ProblemRecordWord {
  code = 0,
  message = 2,
  WORDS = 4,
}

export const enum ProcessRecordWord {
  pid = 0,
  rank = 1,
  title = 2,
  WORDS = 4,
}

export const enum QueueDeviceEventWord {
  eventId = 0,
  startTick = 2,
  endTick = 4,
  type = 6,
  flags = 7,
  device = 8,
  queue = 9,
  streamId = 10,
  submissionId = 12,
  commandBufferId = 14,
  allocationId = 16,
  payloadLength = 18,
  threadId = 20,
  operationCount = 21,
  callId = 22,
  streamKey = 24,
  direction = 25,
  WORDS = 26,
}

export const enum QueueEventWord {
  eventId = 0,
  hostTimeNs = 2,
  type = 4,
  flags = 5,
  device = 6,
  queue = 7,
  streamId = 8,
  submissionId = 10,
  commandBufferId = 12,
  allocationId = 14,
  payloadLength = 16,
  readyHostTimeNs = 18,
  threadId = 20,
  dependencyStrategy = 21,
  waitCount = 22,
  signalCount = 23,
  barrierCount = 24,
  operationCount = 25,
  WORDS = 26,
}

export const enum QueueRecordWord {
  device = 0,
  queue = 1,
  streamId = 2,
  WORDS = 4,
}

export const enum RangeEventWord {
  rangeId = 0,
  hostTimeNs = 2,
  parentId = 4,
  correlationId = 6,
  type = 8,
  threadId = 9,
  name = 10,
  role = 12,
  shapes = 13,
  WORDS = 16,
}

export const enum RingHeaderWord {
  writePosition = 0,
  dropped = 1,
  filtered = 2,
  closed = 3,
  claimedPosition = 4,
  producerPadding = 5,
  readPosition = 32,
  finalPosition = 33,
  retired = 34,
  collectorPadding = 35,
  WORDS = 64,
}

export const enum SessionBeginWord {
  families = 0,
  hostTimeNs = 2,
  wallTimeNs = 4,
  name = 6,
  hostName = 8,
  bootId = 10,
  writer = 12,
  attributes = 14,
  filter = 16,
  collection = 18,
  WORDS = 20,
}

export const enum SessionEndWord {
  statusCode = 0,
  hostTimeNs = 2,
  submittedDispatches = 4,
  WORDS = 6,
}

export const enum SessionPartWord {
  reason = 0,
  WORDS = 1,
}

export const enum StackFrameWord {
  offset = 0,
  stackId = 2,
  depth = 3,
  symbol = 4,
  library = 6,
  libraryHash = 8,
  WORDS = 10,
}

export const enum ThreadRecordWord {
  threadId = 0,
  name = 1,
  WORDS = 3,
}
