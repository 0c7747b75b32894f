// Generated from schemas/ by `npm run generate`. Do not edit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof {

constexpr uint32_t kAbsent = 0xFFFFFFFF;

struct HeapSpan {
  uint32_t offset;
  uint32_t length;
};

enum CallFlag : uint32_t {
  kWaits = 1,
  kLoadedCode = 2,
  kCopiedByKernel = 4,
  kCopiedByHost = 8,
};

enum class CallKind : uint32_t {
  kOther = 0,
  kLaunch = 1,
  kWait = 2,
  kCopy = 3,
  kAllocate = 4,
  kFree = 5,
  kLoad = 6,
};

enum class ChunkType : uint16_t {
  kSessionBegin = 1,
  kSessionEnd = 2,
  kSessionPart = 3,
  kProblems = 4,
  kProcesses = 5,
  kThreads = 6,
  kLibraries = 7,
  kDevices = 8,
  kQueues = 9,
  kExecutables = 10,
  kExecutableCodeObjects = 11,
  kExecutableCodeObjectLoads = 12,
  kExecutableFunctions = 13,
  kCommandBuffers = 14,
  kCommandOperations = 15,
  kRangeEvents = 16,
  kQueueEvents = 17,
  kMemoryEvents = 18,
  kHostExecutionEvents = 19,
  kCommandRegionEvents = 20,
  kDispatchEvents = 21,
  kQueueDeviceEvents = 22,
  kEventRelationships = 23,
  kClockCorrelations = 24,
  kDispatchCounts = 25,
  kUnfinishedDispatches = 26,
  kCounterSets = 27,
  kCounters = 28,
  kCounterSamples = 29,
  kDeviceMetricSources = 30,
  kDeviceMetricDescriptors = 31,
  kDeviceMetricSamples = 32,
  kExecutableTraces = 33,
  kExecutableUnloads = 34,
  kLaunchSamples = 35,
  kLaunchCounts = 36,
  kCallNames = 37,
  kApiCalls = 38,
  kStackFrames = 39,
  kEarlierMemory = 40,
};

enum ClockFlag : uint32_t {
  kHasDeviceTick = 1,
  kHasCpuTimestamp = 2,
  kHasSystemTimestamp = 4,
  kHasHostBracket = 8,
  kDeviceTickUnaligned = 16,
};

enum CollectionFlag : uint32_t {
  kSerialized = 1,
  kCountsDispatches = 2,
};

enum class CommandOperationType : uint32_t {
  kNone = 0,
  kBarrier = 1,
  kDispatch = 2,
  kFill = 3,
  kCopy = 4,
  kUpdate = 5,
  kProfileMarker = 6,
  kBranch = 7,
  kCondBranch = 8,
  kReturn = 9,
};

enum class CopyDirection : uint32_t {
  kNone = 0,
  kHostToDevice = 1,
  kDeviceToHost = 2,
  kDeviceToDevice = 3,
  kPeer = 4,
  kHostToHost = 5,
  kUnknown = 6,
};

enum CounterFlag : uint32_t {
  kRaw = 1,
  kMaximum = 65536,
  kFractional = 131072,
};

enum class CounterSampleScope : uint32_t {
  kNone = 0,
  kDispatch = 1,
  kCommandOperation = 2,
  kDeviceTimeRange = 3,
};

enum class CounterUnit : uint32_t {
  kNone = 0,
  kCount = 1,
  kCycles = 2,
  kBytes = 3,
};

enum class DependencyStrategy : uint32_t {
  kNone = 0,
  kInline = 1,
  kDeviceBarrier = 2,
  kSoftwareDefer = 3,
};

enum class DeviceClass : uint32_t {
  kNone = 0,
  kCpu = 1,
  kGpu = 2,
  kNpu = 3,
  kOther = 2147483647,
};

enum DeviceFlag : uint32_t {
  kHasUuid = 1,
};

enum class EndpointType : uint32_t {
  kNone = 0,
  kQueueSubmission = 1,
  kQueueEvent = 2,
  kDispatchEvent = 3,
  kCommandOperation = 4,
  kMemoryEvent = 5,
  kArtifact = 6,
  kQueueDeviceEvent = 7,
  kHostExecutionEvent = 8,
};

enum class Family : uint32_t {
  kQueueEvents = 1,
  kHostExecution = 2,
  kDeviceQueueEvents = 4,
  kDispatchEvents = 8,
  kCounters = 16,
  kExecutableMetadata = 32,
  kExecutableTraces = 64,
  kMemoryEvents = 128,
  kDeviceMetrics = 256,
  kApiCalls = 65536,
};

enum class LaunchFlaw : uint32_t {
  kNone = 0,
  kNotFinite = 1,
};

enum class LaunchMode : uint32_t {
  kDeferred = 0,
  kSerial = 1,
};

enum class MemoryEventType : uint32_t {
  kNone = 0,
  kSlabAcquire = 1,
  kSlabRelease = 2,
  kPoolReserve = 3,
  kPoolMaterialize = 4,
  kPoolRelease = 5,
  kPoolWait = 6,
  kQueueAlloca = 7,
  kQueueDealloca = 8,
  kBufferAllocate = 9,
  kBufferFree = 10,
  kBufferImport = 11,
  kBufferUnimport = 12,
};

enum MemoryFlag : uint32_t {
  kFollowedThroughout = 65536,
  kRuntimeOwned = 131072,
  kPartOfPool = 262144,
  kPinnedMemory = 524288,
  kManagedMemory = 1048576,
};

enum class MetricPlotHint : uint32_t {
  kNone = 0,
  kNumber = 1,
  kMemory = 2,
  kPercentage = 3,
  kFrequency = 4,
  kTemperature = 5,
  kPower = 6,
  kEnergy = 7,
  kBandwidth = 8,
};

enum class MetricSemantic : uint32_t {
  kNone = 0,
  kInstant = 1,
  kAverage = 2,
  kCumulative = 3,
  kDelta = 4,
  kState = 5,
};

enum class MetricUnit : uint32_t {
  kNone = 0,
  kCount = 1,
  kHertz = 2,
  kBytes = 3,
  kBytesPerSecond = 4,
  kMillipercent = 5,
  kMillidegreesCelsius = 6,
  kMicrowatts = 7,
  kMicrojoules = 8,
  kBitfield = 9,
  kEnum = 10,
};

enum class MetricValueKind : uint32_t {
  kNone = 0,
  kI64 = 1,
  kU64 = 2,
  kF64 = 3,
};

enum class QueueEventType : uint32_t {
  kNone = 0,
  kBarrier = 1,
  kDispatch = 2,
  kExecute = 3,
  kCopy = 4,
  kFill = 5,
  kUpdate = 6,
  kRead = 7,
  kWrite = 8,
  kAlloca = 9,
  kDealloca = 10,
  kHostCall = 11,
};

enum class RangeEventType : uint32_t {
  kNone = 0,
  kBegin = 1,
  kEnd = 2,
  kMark = 3,
  kReparent = 4,
};

enum class RangeRole : uint32_t {
  kNone = 0,
  kStep = 1,
  kOperator = 2,
};

enum class RelationshipType : uint32_t {
  kNone = 0,
  kQueueSubmissionDispatch = 1,
  kQueueSubmissionQueueDeviceEvent = 2,
  kQueueEventHostExecutionEvent = 3,
  kQueueSubmissionHostExecutionEvent = 4,
};

enum SampleFlag : uint32_t {
  kSampleOfDispatch = 1,
  kSampleOfCommand = 2,
  kSampleHasTicks = 4,
  kSampleOverlapped = 65536,
};

enum class SessionPartReason : uint32_t {
  kNone = 0,
  kRotation = 1,
  kFlightRecorder = 2,
};

enum class TimingFlaw : uint16_t {
  kNone = 0,
  kSharedSignal = 1,
  kStale = 2,
  kUnfinished = 3,
  kUntimed = 4,
};

enum class TimingSource : uint16_t {
  kDispatch = 0,
  kEvents = 1,
};

enum TraceFlag : uint32_t {
  kTraceOfDispatch = 1,
  kTraceOfCommand = 2,
  kTraceOverlapped = 65536,
  kTraceTruncated = 131072,
};

enum class TraceFormat : uint32_t {
  kNone = 0,
  kAmdgpuAtt = 1,
};

enum WorkFlag : uint32_t {
  kInCommandBuffer = 1,
};

struct ApiCall {
  uint64_t call_id = {};
  int64_t start_ns = {};
  int64_t end_ns = {};
  uint64_t range_id = {};
  uint64_t bytes = {};
  uint32_t name_id = {};
  CallKind kind = {};
  uint32_t flags = {};
  int32_t result = {};
  uint32_t thread_id = {};
  uint32_t stack_id = {};
  uint32_t stream_key = {};
  uint32_t device = kAbsent;
  CopyDirection direction = {};
  uint8_t padding13[4] = {};
};
static_assert(sizeof(ApiCall) == 80);
static_assert(offsetof(ApiCall, call_id) == 0);
static_assert(offsetof(ApiCall, start_ns) == 8);
static_assert(offsetof(ApiCall, end_ns) == 16);
static_assert(offsetof(ApiCall, range_id) == 24);
static_assert(offsetof(ApiCall, bytes) == 32);
static_assert(offsetof(ApiCall, name_id) == 40);
static_assert(offsetof(ApiCall, kind) == 44);
static_assert(offsetof(ApiCall, flags) == 48);
static_assert(offsetof(ApiCall, result) == 52);
static_assert(offsetof(ApiCall, thread_id) == 56);
static_assert(offsetof(ApiCall, stack_id) == 60);
static_assert(offsetof(ApiCall, stream_key) == 64);
static_assert(offsetof(ApiCall, device) == 68);
static_assert(offsetof(ApiCall, direction) == 72);

struct CallName {
  uint32_t name_id = {};
  HeapSpan name = {};
};
static_assert(sizeof(CallName) == 12);
static_assert(offsetof(CallName, name_id) == 0);
static_assert(offsetof(CallName, name) == 4);

struct ClockCorrelation {
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint64_t sample_id = {};
  uint64_t device_tick = {};
  uint64_t host_cpu_timestamp_ns = {};
  uint64_t host_system_timestamp = {};
  uint64_t host_system_frequency_hz = {};
  int64_t host_time_begin_ns = {};
  int64_t host_time_end_ns = {};
};
static_assert(sizeof(ClockCorrelation) == 64);
static_assert(offsetof(ClockCorrelation, flags) == 0);
static_assert(offsetof(ClockCorrelation, device) == 4);
static_assert(offsetof(ClockCorrelation, sample_id) == 8);
static_assert(offsetof(ClockCorrelation, device_tick) == 16);
static_assert(offsetof(ClockCorrelation, host_cpu_timestamp_ns) == 24);
static_assert(offsetof(ClockCorrelation, host_system_timestamp) == 32);
static_assert(offsetof(ClockCorrelation, host_system_frequency_hz) == 40);
static_assert(offsetof(ClockCorrelation, host_time_begin_ns) == 48);
static_assert(offsetof(ClockCorrelation, host_time_end_ns) == 56);

struct CodeObjectLoadRecord {
  uint32_t device = kAbsent;
  uint8_t padding0[4] = {};
  uint64_t executable_id = {};
  uint64_t code_object_id = {};
  int64_t load_delta = {};
  uint64_t load_size = {};
};
static_assert(sizeof(CodeObjectLoadRecord) == 40);
static_assert(offsetof(CodeObjectLoadRecord, device) == 0);
static_assert(offsetof(CodeObjectLoadRecord, executable_id) == 8);
static_assert(offsetof(CodeObjectLoadRecord, code_object_id) == 16);
static_assert(offsetof(CodeObjectLoadRecord, load_delta) == 24);
static_assert(offsetof(CodeObjectLoadRecord, load_size) == 32);

struct CodeObjectRecord {
  uint32_t flags = {};
  uint8_t padding0[4] = {};
  uint64_t executable_id = {};
  uint64_t code_object_id = {};
  uint64_t code_object_hash[2] = {};
  HeapSpan data = {};
};
static_assert(sizeof(CodeObjectRecord) == 48);
static_assert(offsetof(CodeObjectRecord, flags) == 0);
static_assert(offsetof(CodeObjectRecord, executable_id) == 8);
static_assert(offsetof(CodeObjectRecord, code_object_id) == 16);
static_assert(offsetof(CodeObjectRecord, code_object_hash) == 24);
static_assert(offsetof(CodeObjectRecord, data) == 40);

struct CommandBufferRecord {
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint64_t command_buffer_id = {};
  uint64_t mode = {};
  uint64_t command_categories = {};
  uint64_t queue_affinity = {};
};
static_assert(sizeof(CommandBufferRecord) == 40);
static_assert(offsetof(CommandBufferRecord, flags) == 0);
static_assert(offsetof(CommandBufferRecord, device) == 4);
static_assert(offsetof(CommandBufferRecord, command_buffer_id) == 8);
static_assert(offsetof(CommandBufferRecord, mode) == 16);
static_assert(offsetof(CommandBufferRecord, command_categories) == 24);
static_assert(offsetof(CommandBufferRecord, queue_affinity) == 32);

struct CommandOperationRecord {
  CommandOperationType type = {};
  uint32_t flags = {};
  uint32_t command_index = kAbsent;
  uint32_t function_ordinal = kAbsent;
  uint64_t command_buffer_id = {};
  uint64_t executable_id = {};
  uint32_t block_ordinal = kAbsent;
  uint32_t block_command_ordinal = kAbsent;
  uint64_t source_offset = {};
  uint64_t target_offset = {};
  uint64_t length = {};
  uint32_t binding_count = {};
  uint32_t workgroup_count[3] = {};
  uint32_t workgroup_size[3] = {};
  uint32_t source_ordinal = kAbsent;
  uint32_t target_ordinal = kAbsent;
  uint32_t target_block_ordinal = kAbsent;
  uint32_t alternate_block_ordinal = kAbsent;
  uint8_t padding17[4] = {};
};
static_assert(sizeof(CommandOperationRecord) == 112);
static_assert(offsetof(CommandOperationRecord, type) == 0);
static_assert(offsetof(CommandOperationRecord, flags) == 4);
static_assert(offsetof(CommandOperationRecord, command_index) == 8);
static_assert(offsetof(CommandOperationRecord, function_ordinal) == 12);
static_assert(offsetof(CommandOperationRecord, command_buffer_id) == 16);
static_assert(offsetof(CommandOperationRecord, executable_id) == 24);
static_assert(offsetof(CommandOperationRecord, block_ordinal) == 32);
static_assert(offsetof(CommandOperationRecord, block_command_ordinal) == 36);
static_assert(offsetof(CommandOperationRecord, source_offset) == 40);
static_assert(offsetof(CommandOperationRecord, target_offset) == 48);
static_assert(offsetof(CommandOperationRecord, length) == 56);
static_assert(offsetof(CommandOperationRecord, binding_count) == 64);
static_assert(offsetof(CommandOperationRecord, workgroup_count) == 68);
static_assert(offsetof(CommandOperationRecord, workgroup_size) == 80);
static_assert(offsetof(CommandOperationRecord, source_ordinal) == 92);
static_assert(offsetof(CommandOperationRecord, target_ordinal) == 96);
static_assert(offsetof(CommandOperationRecord, target_block_ordinal) == 100);
static_assert(offsetof(CommandOperationRecord, alternate_block_ordinal) == 104);

struct CommandRegionEvent {
  uint64_t event_id = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t stream_id = {};
  int64_t start_ns = {};
  int64_t end_ns = {};
  int64_t first_useful_drain_start_host_time_ns = {};
  int64_t last_useful_drain_end_host_time_ns = {};
  int64_t tail_first_start_host_time_ns = {};
  int64_t tail_last_end_host_time_ns = {};
  int64_t tail_start_offset_sum_ns = {};
  int64_t tail_drain_duration_sum_ns = {};
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint32_t block_sequence = {};
  uint32_t epoch = {};
  int32_t index = {};
  uint32_t dispatch_count = {};
  uint32_t tile_count = {};
  uint32_t width_bucket = {};
  uint32_t lookahead_width_bucket = {};
  uint32_t useful_drain_count = {};
  uint32_t no_work_drain_count = {};
  uint32_t tail_count = {};
  uint32_t tail_remaining_tiles_min = {};
  uint32_t tail_remaining_tiles_max = {};
  uint32_t tail_remaining_tiles_bucket_counts[8] = {};
  int32_t next_index = {};
  uint32_t next_tile_count = {};
  uint32_t next_width_bucket = {};
  uint32_t next_lookahead_width_bucket = {};
  uint32_t worker_count = {};
  int32_t old_wake_budget = {};
  int32_t new_wake_budget = {};
  int32_t wake_delta = {};
  uint32_t keep_active_count = {};
  uint32_t publish_keep_active_count = {};
  uint32_t keep_warm_count = {};
};
static_assert(sizeof(CommandRegionEvent) == 232);
static_assert(offsetof(CommandRegionEvent, event_id) == 0);
static_assert(offsetof(CommandRegionEvent, submission_id) == 8);
static_assert(offsetof(CommandRegionEvent, command_buffer_id) == 16);
static_assert(offsetof(CommandRegionEvent, stream_id) == 24);
static_assert(offsetof(CommandRegionEvent, start_ns) == 32);
static_assert(offsetof(CommandRegionEvent, end_ns) == 40);
static_assert(offsetof(CommandRegionEvent, first_useful_drain_start_host_time_ns) == 48);
static_assert(offsetof(CommandRegionEvent, last_useful_drain_end_host_time_ns) == 56);
static_assert(offsetof(CommandRegionEvent, tail_first_start_host_time_ns) == 64);
static_assert(offsetof(CommandRegionEvent, tail_last_end_host_time_ns) == 72);
static_assert(offsetof(CommandRegionEvent, tail_start_offset_sum_ns) == 80);
static_assert(offsetof(CommandRegionEvent, tail_drain_duration_sum_ns) == 88);
static_assert(offsetof(CommandRegionEvent, flags) == 96);
static_assert(offsetof(CommandRegionEvent, device) == 100);
static_assert(offsetof(CommandRegionEvent, queue) == 104);
static_assert(offsetof(CommandRegionEvent, block_sequence) == 108);
static_assert(offsetof(CommandRegionEvent, epoch) == 112);
static_assert(offsetof(CommandRegionEvent, index) == 116);
static_assert(offsetof(CommandRegionEvent, dispatch_count) == 120);
static_assert(offsetof(CommandRegionEvent, tile_count) == 124);
static_assert(offsetof(CommandRegionEvent, width_bucket) == 128);
static_assert(offsetof(CommandRegionEvent, lookahead_width_bucket) == 132);
static_assert(offsetof(CommandRegionEvent, useful_drain_count) == 136);
static_assert(offsetof(CommandRegionEvent, no_work_drain_count) == 140);
static_assert(offsetof(CommandRegionEvent, tail_count) == 144);
static_assert(offsetof(CommandRegionEvent, tail_remaining_tiles_min) == 148);
static_assert(offsetof(CommandRegionEvent, tail_remaining_tiles_max) == 152);
static_assert(offsetof(CommandRegionEvent, tail_remaining_tiles_bucket_counts) == 156);
static_assert(offsetof(CommandRegionEvent, next_index) == 188);
static_assert(offsetof(CommandRegionEvent, next_tile_count) == 192);
static_assert(offsetof(CommandRegionEvent, next_width_bucket) == 196);
static_assert(offsetof(CommandRegionEvent, next_lookahead_width_bucket) == 200);
static_assert(offsetof(CommandRegionEvent, worker_count) == 204);
static_assert(offsetof(CommandRegionEvent, old_wake_budget) == 208);
static_assert(offsetof(CommandRegionEvent, new_wake_budget) == 212);
static_assert(offsetof(CommandRegionEvent, wake_delta) == 216);
static_assert(offsetof(CommandRegionEvent, keep_active_count) == 220);
static_assert(offsetof(CommandRegionEvent, publish_keep_active_count) == 224);
static_assert(offsetof(CommandRegionEvent, keep_warm_count) == 228);

struct CounterRecord {
  uint32_t flags = {};
  CounterUnit unit = {};
  uint32_t device = kAbsent;
  uint32_t counter_ordinal = {};
  uint64_t counter_set_id = {};
  uint32_t sample_value_offset = {};
  uint32_t sample_value_count = {};
  HeapSpan block_name = {};
  HeapSpan name = {};
  HeapSpan description = {};
};
static_assert(sizeof(CounterRecord) == 56);
static_assert(offsetof(CounterRecord, flags) == 0);
static_assert(offsetof(CounterRecord, unit) == 4);
static_assert(offsetof(CounterRecord, device) == 8);
static_assert(offsetof(CounterRecord, counter_ordinal) == 12);
static_assert(offsetof(CounterRecord, counter_set_id) == 16);
static_assert(offsetof(CounterRecord, sample_value_offset) == 24);
static_assert(offsetof(CounterRecord, sample_value_count) == 28);
static_assert(offsetof(CounterRecord, block_name) == 32);
static_assert(offsetof(CounterRecord, name) == 40);
static_assert(offsetof(CounterRecord, description) == 48);

struct CounterSample {
  uint32_t flags = {};
  CounterSampleScope scope = {};
  uint64_t sample_id = {};
  uint64_t counter_set_id = {};
  uint64_t dispatch_event_id = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t executable_id = {};
  uint64_t stream_id = {};
  uint64_t start_tick = {};
  uint64_t end_tick = {};
  uint32_t command_index = kAbsent;
  uint32_t function_ordinal = kAbsent;
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  HeapSpan values = {};
  uint64_t range_id = {};
};
static_assert(sizeof(CounterSample) == 112);
static_assert(offsetof(CounterSample, flags) == 0);
static_assert(offsetof(CounterSample, scope) == 4);
static_assert(offsetof(CounterSample, sample_id) == 8);
static_assert(offsetof(CounterSample, counter_set_id) == 16);
static_assert(offsetof(CounterSample, dispatch_event_id) == 24);
static_assert(offsetof(CounterSample, submission_id) == 32);
static_assert(offsetof(CounterSample, command_buffer_id) == 40);
static_assert(offsetof(CounterSample, executable_id) == 48);
static_assert(offsetof(CounterSample, stream_id) == 56);
static_assert(offsetof(CounterSample, start_tick) == 64);
static_assert(offsetof(CounterSample, end_tick) == 72);
static_assert(offsetof(CounterSample, command_index) == 80);
static_assert(offsetof(CounterSample, function_ordinal) == 84);
static_assert(offsetof(CounterSample, device) == 88);
static_assert(offsetof(CounterSample, queue) == 92);
static_assert(offsetof(CounterSample, values) == 96);
static_assert(offsetof(CounterSample, range_id) == 104);

struct CounterSetRecord {
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint64_t counter_set_id = {};
  uint32_t counter_count = {};
  uint32_t sample_value_count = {};
  HeapSpan name = {};
  uint32_t compute_units = {};
  uint32_t clock_mhz = {};
};
static_assert(sizeof(CounterSetRecord) == 40);
static_assert(offsetof(CounterSetRecord, flags) == 0);
static_assert(offsetof(CounterSetRecord, device) == 4);
static_assert(offsetof(CounterSetRecord, counter_set_id) == 8);
static_assert(offsetof(CounterSetRecord, counter_count) == 16);
static_assert(offsetof(CounterSetRecord, sample_value_count) == 20);
static_assert(offsetof(CounterSetRecord, name) == 24);
static_assert(offsetof(CounterSetRecord, compute_units) == 32);
static_assert(offsetof(CounterSetRecord, clock_mhz) == 36);

struct DeviceRecord {
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint32_t queue_count = {};
  uint8_t uuid[16] = {};
  uint8_t padding3[4] = {};
  uint64_t tick_frequency_hz = {};
  HeapSpan name = {};
  HeapSpan pci_address = {};
  HeapSpan gfx_target = {};
};
static_assert(sizeof(DeviceRecord) == 64);
static_assert(offsetof(DeviceRecord, flags) == 0);
static_assert(offsetof(DeviceRecord, device) == 4);
static_assert(offsetof(DeviceRecord, queue_count) == 8);
static_assert(offsetof(DeviceRecord, uuid) == 12);
static_assert(offsetof(DeviceRecord, tick_frequency_hz) == 32);
static_assert(offsetof(DeviceRecord, name) == 40);
static_assert(offsetof(DeviceRecord, pci_address) == 48);
static_assert(offsetof(DeviceRecord, gfx_target) == 56);

struct DispatchCounts {
  uint64_t filtered = {};
  uint64_t skipped = {};
  uint64_t sampled = {};
  uint64_t dropped_samples = {};
};
static_assert(sizeof(DispatchCounts) == 32);
static_assert(offsetof(DispatchCounts, filtered) == 0);
static_assert(offsetof(DispatchCounts, skipped) == 8);
static_assert(offsetof(DispatchCounts, sampled) == 16);
static_assert(offsetof(DispatchCounts, dropped_samples) == 24);

struct DispatchEvent {
  uint64_t start_tick = {};
  uint64_t end_tick = {};
  uint64_t executable_id = {};
  uint32_t function_ordinal = kAbsent;
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  TimingSource source = {};
  TimingFlaw flaw = {};
  uint64_t event_id = {};
  int64_t submit_time_ns = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t range_id = {};
  uint64_t correlation_id = {};
  uint32_t flags = {};
  uint32_t thread_id = {};
  uint32_t command_index = kAbsent;
  uint32_t position = {};
  uint32_t workgroup_count[3] = {};
  uint32_t workgroup_size[3] = {};
  uint32_t grid_size[3] = {};
  uint32_t group_segment_bytes = {};
  uint32_t private_segment_bytes = {};
  uint8_t padding22[4] = {};
  uint64_t call_id = {};
  uint32_t stream_key = {};
  uint32_t graph = {};
  uint32_t graph_node = {};
  CopyDirection direction = {};
};
static_assert(sizeof(DispatchEvent) == 176);
static_assert(offsetof(DispatchEvent, start_tick) == 0);
static_assert(offsetof(DispatchEvent, end_tick) == 8);
static_assert(offsetof(DispatchEvent, executable_id) == 16);
static_assert(offsetof(DispatchEvent, function_ordinal) == 24);
static_assert(offsetof(DispatchEvent, device) == 28);
static_assert(offsetof(DispatchEvent, queue) == 32);
static_assert(offsetof(DispatchEvent, source) == 36);
static_assert(offsetof(DispatchEvent, flaw) == 38);
static_assert(offsetof(DispatchEvent, event_id) == 40);
static_assert(offsetof(DispatchEvent, submit_time_ns) == 48);
static_assert(offsetof(DispatchEvent, submission_id) == 56);
static_assert(offsetof(DispatchEvent, command_buffer_id) == 64);
static_assert(offsetof(DispatchEvent, range_id) == 72);
static_assert(offsetof(DispatchEvent, correlation_id) == 80);
static_assert(offsetof(DispatchEvent, flags) == 88);
static_assert(offsetof(DispatchEvent, thread_id) == 92);
static_assert(offsetof(DispatchEvent, command_index) == 96);
static_assert(offsetof(DispatchEvent, position) == 100);
static_assert(offsetof(DispatchEvent, workgroup_count) == 104);
static_assert(offsetof(DispatchEvent, workgroup_size) == 116);
static_assert(offsetof(DispatchEvent, grid_size) == 128);
static_assert(offsetof(DispatchEvent, group_segment_bytes) == 140);
static_assert(offsetof(DispatchEvent, private_segment_bytes) == 144);
static_assert(offsetof(DispatchEvent, call_id) == 152);
static_assert(offsetof(DispatchEvent, stream_key) == 160);
static_assert(offsetof(DispatchEvent, graph) == 164);
static_assert(offsetof(DispatchEvent, graph_node) == 168);
static_assert(offsetof(DispatchEvent, direction) == 172);

struct EventRelationship {
  uint64_t relationship_id = {};
  uint64_t stream_id = {};
  uint64_t source_id = {};
  uint64_t source_secondary_id = {};
  uint64_t target_id = {};
  uint64_t target_secondary_id = {};
  RelationshipType type = {};
  EndpointType source_type = {};
  EndpointType target_type = {};
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint8_t padding10[4] = {};
};
static_assert(sizeof(EventRelationship) == 72);
static_assert(offsetof(EventRelationship, relationship_id) == 0);
static_assert(offsetof(EventRelationship, stream_id) == 8);
static_assert(offsetof(EventRelationship, source_id) == 16);
static_assert(offsetof(EventRelationship, source_secondary_id) == 24);
static_assert(offsetof(EventRelationship, target_id) == 32);
static_assert(offsetof(EventRelationship, target_secondary_id) == 40);
static_assert(offsetof(EventRelationship, type) == 48);
static_assert(offsetof(EventRelationship, source_type) == 52);
static_assert(offsetof(EventRelationship, target_type) == 56);
static_assert(offsetof(EventRelationship, device) == 60);
static_assert(offsetof(EventRelationship, queue) == 64);

struct ExecutableRecord {
  uint32_t flags = {};
  uint32_t function_count = {};
  uint64_t executable_id = {};
  uint64_t code_object_hash[2] = {};
  int64_t host_time_ns = {};
  HeapSpan name = {};
};
static_assert(sizeof(ExecutableRecord) == 48);
static_assert(offsetof(ExecutableRecord, flags) == 0);
static_assert(offsetof(ExecutableRecord, function_count) == 4);
static_assert(offsetof(ExecutableRecord, executable_id) == 8);
static_assert(offsetof(ExecutableRecord, code_object_hash) == 16);
static_assert(offsetof(ExecutableRecord, host_time_ns) == 32);
static_assert(offsetof(ExecutableRecord, name) == 40);

struct ExecutableTrace {
  TraceFormat format = {};
  uint32_t flags = {};
  uint64_t trace_id = {};
  uint64_t dispatch_event_id = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t executable_id = {};
  uint64_t stream_id = {};
  uint32_t shader_engine = {};
  uint32_t command_index = kAbsent;
  uint32_t function_ordinal = kAbsent;
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  HeapSpan data = {};
  uint8_t padding13[4] = {};
};
static_assert(sizeof(ExecutableTrace) == 88);
static_assert(offsetof(ExecutableTrace, format) == 0);
static_assert(offsetof(ExecutableTrace, flags) == 4);
static_assert(offsetof(ExecutableTrace, trace_id) == 8);
static_assert(offsetof(ExecutableTrace, dispatch_event_id) == 16);
static_assert(offsetof(ExecutableTrace, submission_id) == 24);
static_assert(offsetof(ExecutableTrace, command_buffer_id) == 32);
static_assert(offsetof(ExecutableTrace, executable_id) == 40);
static_assert(offsetof(ExecutableTrace, stream_id) == 48);
static_assert(offsetof(ExecutableTrace, shader_engine) == 56);
static_assert(offsetof(ExecutableTrace, command_index) == 60);
static_assert(offsetof(ExecutableTrace, function_ordinal) == 64);
static_assert(offsetof(ExecutableTrace, device) == 68);
static_assert(offsetof(ExecutableTrace, queue) == 72);
static_assert(offsetof(ExecutableTrace, data) == 76);

struct ExecutableUnload {
  uint64_t executable_id = {};
  int64_t host_time_ns = {};
};
static_assert(sizeof(ExecutableUnload) == 16);
static_assert(offsetof(ExecutableUnload, executable_id) == 0);
static_assert(offsetof(ExecutableUnload, host_time_ns) == 8);

struct FunctionRecord {
  uint32_t flags = {};
  uint32_t function_ordinal = kAbsent;
  uint64_t executable_id = {};
  uint32_t constant_count = {};
  uint32_t binding_count = {};
  uint32_t parameter_count = {};
  uint32_t workgroup_size[3] = {};
  uint64_t function_hash[2] = {};
  HeapSpan name = {};
  uint16_t vector_registers = {};
  uint16_t accumulator_registers = {};
  uint16_t scalar_registers = {};
  uint16_t wave_size = {};
};
static_assert(sizeof(FunctionRecord) == 72);
static_assert(offsetof(FunctionRecord, flags) == 0);
static_assert(offsetof(FunctionRecord, function_ordinal) == 4);
static_assert(offsetof(FunctionRecord, executable_id) == 8);
static_assert(offsetof(FunctionRecord, constant_count) == 16);
static_assert(offsetof(FunctionRecord, binding_count) == 20);
static_assert(offsetof(FunctionRecord, parameter_count) == 24);
static_assert(offsetof(FunctionRecord, workgroup_size) == 28);
static_assert(offsetof(FunctionRecord, function_hash) == 40);
static_assert(offsetof(FunctionRecord, name) == 56);
static_assert(offsetof(FunctionRecord, vector_registers) == 64);
static_assert(offsetof(FunctionRecord, accumulator_registers) == 66);
static_assert(offsetof(FunctionRecord, scalar_registers) == 68);
static_assert(offsetof(FunctionRecord, wave_size) == 70);

struct Gate {
  uint32_t epochs[64] = {};
};
static_assert(sizeof(Gate) == 256);
static_assert(offsetof(Gate, epochs) == 0);

struct HostExecutionEvent {
  uint64_t event_id = {};
  int64_t start_ns = {};
  int64_t end_ns = {};
  uint64_t executable_id = {};
  uint32_t function_ordinal = kAbsent;
  QueueEventType type = {};
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint64_t stream_id = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t allocation_id = {};
  uint64_t range_id = {};
  uint64_t correlation_id = {};
  uint64_t payload_length = {};
  uint64_t tile_count = {};
  int64_t tile_duration_sum_ns = {};
  uint32_t flags = {};
  uint32_t thread_id = {};
  uint32_t status_code = kAbsent;
  uint32_t command_index = kAbsent;
  uint32_t workgroup_count[3] = {};
  uint32_t workgroup_size[3] = {};
  uint32_t operation_count = {};
  uint8_t padding23[4] = {};
};
static_assert(sizeof(HostExecutionEvent) == 168);
static_assert(offsetof(HostExecutionEvent, event_id) == 0);
static_assert(offsetof(HostExecutionEvent, start_ns) == 8);
static_assert(offsetof(HostExecutionEvent, end_ns) == 16);
static_assert(offsetof(HostExecutionEvent, executable_id) == 24);
static_assert(offsetof(HostExecutionEvent, function_ordinal) == 32);
static_assert(offsetof(HostExecutionEvent, type) == 36);
static_assert(offsetof(HostExecutionEvent, device) == 40);
static_assert(offsetof(HostExecutionEvent, queue) == 44);
static_assert(offsetof(HostExecutionEvent, stream_id) == 48);
static_assert(offsetof(HostExecutionEvent, submission_id) == 56);
static_assert(offsetof(HostExecutionEvent, command_buffer_id) == 64);
static_assert(offsetof(HostExecutionEvent, allocation_id) == 72);
static_assert(offsetof(HostExecutionEvent, range_id) == 80);
static_assert(offsetof(HostExecutionEvent, correlation_id) == 88);
static_assert(offsetof(HostExecutionEvent, payload_length) == 96);
static_assert(offsetof(HostExecutionEvent, tile_count) == 104);
static_assert(offsetof(HostExecutionEvent, tile_duration_sum_ns) == 112);
static_assert(offsetof(HostExecutionEvent, flags) == 120);
static_assert(offsetof(HostExecutionEvent, thread_id) == 124);
static_assert(offsetof(HostExecutionEvent, status_code) == 128);
static_assert(offsetof(HostExecutionEvent, command_index) == 132);
static_assert(offsetof(HostExecutionEvent, workgroup_count) == 136);
static_assert(offsetof(HostExecutionEvent, workgroup_size) == 148);
static_assert(offsetof(HostExecutionEvent, operation_count) == 160);

struct LaunchCounts {
  uint64_t executable_id = {};
  uint32_t function_ordinal = kAbsent;
  uint8_t padding1[4] = {};
  uint64_t sampled = {};
  uint64_t unsampled = {};
  uint64_t default_stream = {};
  uint64_t capturing = {};
  uint64_t pool_full = {};
  uint64_t failed = {};
  uint64_t unfinished = {};
  uint64_t filtered = {};
};
static_assert(sizeof(LaunchCounts) == 80);
static_assert(offsetof(LaunchCounts, executable_id) == 0);
static_assert(offsetof(LaunchCounts, function_ordinal) == 8);
static_assert(offsetof(LaunchCounts, sampled) == 16);
static_assert(offsetof(LaunchCounts, unsampled) == 24);
static_assert(offsetof(LaunchCounts, default_stream) == 32);
static_assert(offsetof(LaunchCounts, capturing) == 40);
static_assert(offsetof(LaunchCounts, pool_full) == 48);
static_assert(offsetof(LaunchCounts, failed) == 56);
static_assert(offsetof(LaunchCounts, unfinished) == 64);
static_assert(offsetof(LaunchCounts, filtered) == 72);

struct LaunchSample {
  int64_t enqueue_ns = {};
  int64_t completion_ns = {};
  int64_t duration_ns = {};
  uint64_t executable_id = {};
  uint32_t function_ordinal = kAbsent;
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint32_t thread_id = {};
  uint64_t event_id = {};
  uint64_t range_id = {};
  uint64_t correlation_id = {};
  uint64_t stream_handle = {};
  LaunchMode mode = {};
  LaunchFlaw flaw = {};
  uint32_t empty_pair_ns = {};
  uint32_t workgroup_count[3] = {};
  uint32_t workgroup_size[3] = {};
  uint32_t dynamic_shared_bytes = {};
  uint32_t static_shared_bytes = kAbsent;
  uint32_t registers = kAbsent;
  uint32_t private_bytes = kAbsent;
  uint32_t max_threads = kAbsent;
  uint32_t occupancy_blocks = kAbsent;
  HeapSpan backend = {};
  HeapSpan phase = {};
  uint8_t padding24[4] = {};
};
static_assert(sizeof(LaunchSample) == 160);
static_assert(offsetof(LaunchSample, enqueue_ns) == 0);
static_assert(offsetof(LaunchSample, completion_ns) == 8);
static_assert(offsetof(LaunchSample, duration_ns) == 16);
static_assert(offsetof(LaunchSample, executable_id) == 24);
static_assert(offsetof(LaunchSample, function_ordinal) == 32);
static_assert(offsetof(LaunchSample, device) == 36);
static_assert(offsetof(LaunchSample, queue) == 40);
static_assert(offsetof(LaunchSample, thread_id) == 44);
static_assert(offsetof(LaunchSample, event_id) == 48);
static_assert(offsetof(LaunchSample, range_id) == 56);
static_assert(offsetof(LaunchSample, correlation_id) == 64);
static_assert(offsetof(LaunchSample, stream_handle) == 72);
static_assert(offsetof(LaunchSample, mode) == 80);
static_assert(offsetof(LaunchSample, flaw) == 84);
static_assert(offsetof(LaunchSample, empty_pair_ns) == 88);
static_assert(offsetof(LaunchSample, workgroup_count) == 92);
static_assert(offsetof(LaunchSample, workgroup_size) == 104);
static_assert(offsetof(LaunchSample, dynamic_shared_bytes) == 116);
static_assert(offsetof(LaunchSample, static_shared_bytes) == 120);
static_assert(offsetof(LaunchSample, registers) == 124);
static_assert(offsetof(LaunchSample, private_bytes) == 128);
static_assert(offsetof(LaunchSample, max_threads) == 132);
static_assert(offsetof(LaunchSample, occupancy_blocks) == 136);
static_assert(offsetof(LaunchSample, backend) == 140);
static_assert(offsetof(LaunchSample, phase) == 148);

struct LibraryRecord {
  HeapSpan path = {};
};
static_assert(sizeof(LibraryRecord) == 8);
static_assert(offsetof(LibraryRecord, path) == 0);

struct LogEntry {
  uint32_t type = {};
  uint32_t length = {};
};
static_assert(sizeof(LogEntry) == 8);
static_assert(offsetof(LogEntry, type) == 0);
static_assert(offsetof(LogEntry, length) == 4);

struct MemoryEvent {
  uint64_t event_id = {};
  int64_t host_time_ns = {};
  MemoryEventType type = {};
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint64_t allocation_id = {};
  uint64_t pool_id = {};
  uint64_t backing_id = {};
  uint64_t submission_id = {};
  uint64_t memory_type = {};
  uint64_t buffer_usage = {};
  uint64_t offset = {};
  uint64_t length = {};
  uint64_t alignment = {};
  uint64_t pool_bytes_reserved = {};
  uint64_t pool_bytes_free = {};
  uint64_t pool_bytes_committed = {};
  uint64_t pool_budget_limit = {};
  uint32_t pool_reservation_count = {};
  uint32_t pool_slab_count = {};
  uint32_t thread_id = {};
  uint32_t result = kAbsent;
  uint32_t frontier_entry_count = {};
  uint32_t stack_id = {};
};
static_assert(sizeof(MemoryEvent) == 160);
static_assert(offsetof(MemoryEvent, event_id) == 0);
static_assert(offsetof(MemoryEvent, host_time_ns) == 8);
static_assert(offsetof(MemoryEvent, type) == 16);
static_assert(offsetof(MemoryEvent, flags) == 20);
static_assert(offsetof(MemoryEvent, device) == 24);
static_assert(offsetof(MemoryEvent, queue) == 28);
static_assert(offsetof(MemoryEvent, allocation_id) == 32);
static_assert(offsetof(MemoryEvent, pool_id) == 40);
static_assert(offsetof(MemoryEvent, backing_id) == 48);
static_assert(offsetof(MemoryEvent, submission_id) == 56);
static_assert(offsetof(MemoryEvent, memory_type) == 64);
static_assert(offsetof(MemoryEvent, buffer_usage) == 72);
static_assert(offsetof(MemoryEvent, offset) == 80);
static_assert(offsetof(MemoryEvent, length) == 88);
static_assert(offsetof(MemoryEvent, alignment) == 96);
static_assert(offsetof(MemoryEvent, pool_bytes_reserved) == 104);
static_assert(offsetof(MemoryEvent, pool_bytes_free) == 112);
static_assert(offsetof(MemoryEvent, pool_bytes_committed) == 120);
static_assert(offsetof(MemoryEvent, pool_budget_limit) == 128);
static_assert(offsetof(MemoryEvent, pool_reservation_count) == 136);
static_assert(offsetof(MemoryEvent, pool_slab_count) == 140);
static_assert(offsetof(MemoryEvent, thread_id) == 144);
static_assert(offsetof(MemoryEvent, result) == 148);
static_assert(offsetof(MemoryEvent, frontier_entry_count) == 152);
static_assert(offsetof(MemoryEvent, stack_id) == 156);

struct MetricDescriptorRecord {
  uint64_t source_id = {};
  uint64_t metric_id = {};
  uint32_t flags = {};
  MetricUnit unit = {};
  MetricValueKind value_kind = {};
  MetricSemantic semantic = {};
  MetricPlotHint plot_hint = {};
  HeapSpan name = {};
  HeapSpan description = {};
  uint8_t padding8[4] = {};
};
static_assert(sizeof(MetricDescriptorRecord) == 56);
static_assert(offsetof(MetricDescriptorRecord, source_id) == 0);
static_assert(offsetof(MetricDescriptorRecord, metric_id) == 8);
static_assert(offsetof(MetricDescriptorRecord, flags) == 16);
static_assert(offsetof(MetricDescriptorRecord, unit) == 20);
static_assert(offsetof(MetricDescriptorRecord, value_kind) == 24);
static_assert(offsetof(MetricDescriptorRecord, semantic) == 28);
static_assert(offsetof(MetricDescriptorRecord, plot_hint) == 32);
static_assert(offsetof(MetricDescriptorRecord, name) == 36);
static_assert(offsetof(MetricDescriptorRecord, description) == 44);

struct MetricSample {
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint64_t sample_id = {};
  uint64_t source_id = {};
  int64_t host_time_begin_ns = {};
  int64_t host_time_end_ns = {};
  uint64_t source_timestamp = {};
  uint64_t source_timestamp_frequency_hz = {};
  HeapSpan values = {};
};
static_assert(sizeof(MetricSample) == 64);
static_assert(offsetof(MetricSample, flags) == 0);
static_assert(offsetof(MetricSample, device) == 4);
static_assert(offsetof(MetricSample, sample_id) == 8);
static_assert(offsetof(MetricSample, source_id) == 16);
static_assert(offsetof(MetricSample, host_time_begin_ns) == 24);
static_assert(offsetof(MetricSample, host_time_end_ns) == 32);
static_assert(offsetof(MetricSample, source_timestamp) == 40);
static_assert(offsetof(MetricSample, source_timestamp_frequency_hz) == 48);
static_assert(offsetof(MetricSample, values) == 56);

struct MetricSourceRecord {
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint64_t source_id = {};
  DeviceClass device_class = {};
  uint32_t source_kind = {};
  uint32_t source_revision = {};
  uint32_t metric_count = {};
  HeapSpan name = {};
};
static_assert(sizeof(MetricSourceRecord) == 40);
static_assert(offsetof(MetricSourceRecord, flags) == 0);
static_assert(offsetof(MetricSourceRecord, device) == 4);
static_assert(offsetof(MetricSourceRecord, source_id) == 8);
static_assert(offsetof(MetricSourceRecord, device_class) == 16);
static_assert(offsetof(MetricSourceRecord, source_kind) == 20);
static_assert(offsetof(MetricSourceRecord, source_revision) == 24);
static_assert(offsetof(MetricSourceRecord, metric_count) == 28);
static_assert(offsetof(MetricSourceRecord, name) == 32);

struct MetricValue {
  uint64_t metric_id = {};
  uint64_t value_bits = {};
  uint32_t flags = {};
  uint8_t padding2[4] = {};
};
static_assert(sizeof(MetricValue) == 24);
static_assert(offsetof(MetricValue, metric_id) == 0);
static_assert(offsetof(MetricValue, value_bits) == 8);
static_assert(offsetof(MetricValue, flags) == 16);

struct ProblemRecord {
  HeapSpan code = {};
  HeapSpan message = {};
};
static_assert(sizeof(ProblemRecord) == 16);
static_assert(offsetof(ProblemRecord, code) == 0);
static_assert(offsetof(ProblemRecord, message) == 8);

struct ProcessRecord {
  uint32_t pid = {};
  uint32_t rank = kAbsent;
  HeapSpan title = {};
};
static_assert(sizeof(ProcessRecord) == 16);
static_assert(offsetof(ProcessRecord, pid) == 0);
static_assert(offsetof(ProcessRecord, rank) == 4);
static_assert(offsetof(ProcessRecord, title) == 8);

struct QueueDeviceEvent {
  uint64_t event_id = {};
  uint64_t start_tick = {};
  uint64_t end_tick = {};
  QueueEventType type = {};
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint64_t stream_id = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t allocation_id = {};
  uint64_t payload_length = {};
  uint32_t thread_id = {};
  uint32_t operation_count = {};
  uint64_t call_id = {};
  uint32_t stream_key = {};
  CopyDirection direction = {};
};
static_assert(sizeof(QueueDeviceEvent) == 104);
static_assert(offsetof(QueueDeviceEvent, event_id) == 0);
static_assert(offsetof(QueueDeviceEvent, start_tick) == 8);
static_assert(offsetof(QueueDeviceEvent, end_tick) == 16);
static_assert(offsetof(QueueDeviceEvent, type) == 24);
static_assert(offsetof(QueueDeviceEvent, flags) == 28);
static_assert(offsetof(QueueDeviceEvent, device) == 32);
static_assert(offsetof(QueueDeviceEvent, queue) == 36);
static_assert(offsetof(QueueDeviceEvent, stream_id) == 40);
static_assert(offsetof(QueueDeviceEvent, submission_id) == 48);
static_assert(offsetof(QueueDeviceEvent, command_buffer_id) == 56);
static_assert(offsetof(QueueDeviceEvent, allocation_id) == 64);
static_assert(offsetof(QueueDeviceEvent, payload_length) == 72);
static_assert(offsetof(QueueDeviceEvent, thread_id) == 80);
static_assert(offsetof(QueueDeviceEvent, operation_count) == 84);
static_assert(offsetof(QueueDeviceEvent, call_id) == 88);
static_assert(offsetof(QueueDeviceEvent, stream_key) == 96);
static_assert(offsetof(QueueDeviceEvent, direction) == 100);

struct QueueEvent {
  uint64_t event_id = {};
  int64_t host_time_ns = {};
  QueueEventType type = {};
  uint32_t flags = {};
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint64_t stream_id = {};
  uint64_t submission_id = {};
  uint64_t command_buffer_id = {};
  uint64_t allocation_id = {};
  uint64_t payload_length = {};
  int64_t ready_host_time_ns = {};
  uint32_t thread_id = {};
  DependencyStrategy dependency_strategy = {};
  uint32_t wait_count = {};
  uint32_t signal_count = {};
  uint32_t barrier_count = {};
  uint32_t operation_count = {};
};
static_assert(sizeof(QueueEvent) == 104);
static_assert(offsetof(QueueEvent, event_id) == 0);
static_assert(offsetof(QueueEvent, host_time_ns) == 8);
static_assert(offsetof(QueueEvent, type) == 16);
static_assert(offsetof(QueueEvent, flags) == 20);
static_assert(offsetof(QueueEvent, device) == 24);
static_assert(offsetof(QueueEvent, queue) == 28);
static_assert(offsetof(QueueEvent, stream_id) == 32);
static_assert(offsetof(QueueEvent, submission_id) == 40);
static_assert(offsetof(QueueEvent, command_buffer_id) == 48);
static_assert(offsetof(QueueEvent, allocation_id) == 56);
static_assert(offsetof(QueueEvent, payload_length) == 64);
static_assert(offsetof(QueueEvent, ready_host_time_ns) == 72);
static_assert(offsetof(QueueEvent, thread_id) == 80);
static_assert(offsetof(QueueEvent, dependency_strategy) == 84);
static_assert(offsetof(QueueEvent, wait_count) == 88);
static_assert(offsetof(QueueEvent, signal_count) == 92);
static_assert(offsetof(QueueEvent, barrier_count) == 96);
static_assert(offsetof(QueueEvent, operation_count) == 100);

struct QueueRecord {
  uint32_t device = kAbsent;
  uint32_t queue = kAbsent;
  uint64_t stream_id = {};
};
static_assert(sizeof(QueueRecord) == 16);
static_assert(offsetof(QueueRecord, device) == 0);
static_assert(offsetof(QueueRecord, queue) == 4);
static_assert(offsetof(QueueRecord, stream_id) == 8);

struct RangeEvent {
  uint64_t range_id = {};
  int64_t host_time_ns = {};
  uint64_t parent_id = {};
  uint64_t correlation_id = {};
  RangeEventType type = {};
  uint32_t thread_id = {};
  HeapSpan name = {};
  RangeRole role = {};
  HeapSpan shapes = {};
  uint8_t padding8[4] = {};
};
static_assert(sizeof(RangeEvent) == 64);
static_assert(offsetof(RangeEvent, range_id) == 0);
static_assert(offsetof(RangeEvent, host_time_ns) == 8);
static_assert(offsetof(RangeEvent, parent_id) == 16);
static_assert(offsetof(RangeEvent, correlation_id) == 24);
static_assert(offsetof(RangeEvent, type) == 32);
static_assert(offsetof(RangeEvent, thread_id) == 36);
static_assert(offsetof(RangeEvent, name) == 40);
static_assert(offsetof(RangeEvent, role) == 48);
static_assert(offsetof(RangeEvent, shapes) == 52);

struct RingHeader {
  uint32_t write_position = {};
  uint32_t dropped = {};
  uint32_t filtered = {};
  uint32_t closed = {};
  uint32_t claimed_position = {};
  uint32_t producer_padding[27] = {};
  uint32_t read_position = {};
  uint32_t final_position = {};
  uint32_t retired = {};
  uint32_t collector_padding[29] = {};
};
static_assert(sizeof(RingHeader) == 256);
static_assert(offsetof(RingHeader, write_position) == 0);
static_assert(offsetof(RingHeader, dropped) == 4);
static_assert(offsetof(RingHeader, filtered) == 8);
static_assert(offsetof(RingHeader, closed) == 12);
static_assert(offsetof(RingHeader, claimed_position) == 16);
static_assert(offsetof(RingHeader, producer_padding) == 20);
static_assert(offsetof(RingHeader, read_position) == 128);
static_assert(offsetof(RingHeader, final_position) == 132);
static_assert(offsetof(RingHeader, retired) == 136);
static_assert(offsetof(RingHeader, collector_padding) == 140);

struct SessionBegin {
  uint64_t families = {};
  int64_t host_time_ns = {};
  int64_t wall_time_ns = {};
  HeapSpan name = {};
  HeapSpan host_name = {};
  HeapSpan boot_id = {};
  HeapSpan writer = {};
  HeapSpan attributes = {};
  HeapSpan filter = {};
  uint32_t collection = {};
  uint8_t padding9[4] = {};
};
static_assert(sizeof(SessionBegin) == 80);
static_assert(offsetof(SessionBegin, families) == 0);
static_assert(offsetof(SessionBegin, host_time_ns) == 8);
static_assert(offsetof(SessionBegin, wall_time_ns) == 16);
static_assert(offsetof(SessionBegin, name) == 24);
static_assert(offsetof(SessionBegin, host_name) == 32);
static_assert(offsetof(SessionBegin, boot_id) == 40);
static_assert(offsetof(SessionBegin, writer) == 48);
static_assert(offsetof(SessionBegin, attributes) == 56);
static_assert(offsetof(SessionBegin, filter) == 64);
static_assert(offsetof(SessionBegin, collection) == 72);

struct SessionEnd {
  uint32_t status_code = {};
  uint8_t padding0[4] = {};
  int64_t host_time_ns = {};
  uint64_t submitted_dispatches = {};
};
static_assert(sizeof(SessionEnd) == 24);
static_assert(offsetof(SessionEnd, status_code) == 0);
static_assert(offsetof(SessionEnd, host_time_ns) == 8);
static_assert(offsetof(SessionEnd, submitted_dispatches) == 16);

struct SessionPart {
  SessionPartReason reason = {};
};
static_assert(sizeof(SessionPart) == 4);
static_assert(offsetof(SessionPart, reason) == 0);

struct StackFrame {
  uint64_t offset = {};
  uint32_t stack_id = {};
  uint32_t depth = {};
  HeapSpan symbol = {};
  HeapSpan library = {};
  uint32_t library_hash = {};
  uint8_t padding5[4] = {};
};
static_assert(sizeof(StackFrame) == 40);
static_assert(offsetof(StackFrame, offset) == 0);
static_assert(offsetof(StackFrame, stack_id) == 8);
static_assert(offsetof(StackFrame, depth) == 12);
static_assert(offsetof(StackFrame, symbol) == 16);
static_assert(offsetof(StackFrame, library) == 24);
static_assert(offsetof(StackFrame, library_hash) == 32);

struct ThreadRecord {
  uint32_t thread_id = {};
  HeapSpan name = {};
};
static_assert(sizeof(ThreadRecord) == 12);
static_assert(offsetof(ThreadRecord, thread_id) == 0);
static_assert(offsetof(ThreadRecord, name) == 4);

// What code that handles any record needs to know of it.
struct RecordShape {
  uint32_t size;  // 0 for an unknown type.
  uint32_t span_count;
  uint32_t span_offsets[8];
  bool cited;  // Other events refer to these records.
};

constexpr RecordShape ShapeOf(ChunkType type) {
  switch (type) {
    case ChunkType::kSessionBegin: return {80, 6, {24, 32, 40, 48, 56, 64}, false};
    case ChunkType::kSessionEnd: return {24, 0, {}, false};
    case ChunkType::kSessionPart: return {4, 0, {}, false};
    case ChunkType::kProblems: return {16, 2, {0, 8}, false};
    case ChunkType::kProcesses: return {16, 1, {8}, false};
    case ChunkType::kThreads: return {12, 1, {4}, true};
    case ChunkType::kLibraries: return {8, 1, {0}, false};
    case ChunkType::kDevices: return {64, 3, {40, 48, 56}, false};
    case ChunkType::kQueues: return {16, 0, {}, false};
    case ChunkType::kExecutables: return {48, 1, {40}, false};
    case ChunkType::kExecutableCodeObjects: return {48, 1, {40}, false};
    case ChunkType::kExecutableCodeObjectLoads: return {40, 0, {}, false};
    case ChunkType::kExecutableFunctions: return {72, 1, {56}, false};
    case ChunkType::kCommandBuffers: return {40, 0, {}, false};
    case ChunkType::kCommandOperations: return {112, 0, {}, false};
    case ChunkType::kRangeEvents: return {64, 2, {40, 52}, true};
    case ChunkType::kQueueEvents: return {104, 0, {}, false};
    case ChunkType::kMemoryEvents: return {160, 0, {}, false};
    case ChunkType::kHostExecutionEvents: return {168, 0, {}, false};
    case ChunkType::kCommandRegionEvents: return {232, 0, {}, false};
    case ChunkType::kDispatchEvents: return {176, 0, {}, false};
    case ChunkType::kQueueDeviceEvents: return {104, 0, {}, false};
    case ChunkType::kEventRelationships: return {72, 0, {}, false};
    case ChunkType::kClockCorrelations: return {64, 0, {}, false};
    case ChunkType::kDispatchCounts: return {32, 0, {}, false};
    case ChunkType::kUnfinishedDispatches: return {176, 0, {}, false};
    case ChunkType::kCounterSets: return {40, 1, {24}, false};
    case ChunkType::kCounters: return {56, 3, {32, 40, 48}, false};
    case ChunkType::kCounterSamples: return {112, 1, {96}, false};
    case ChunkType::kDeviceMetricSources: return {40, 1, {32}, false};
    case ChunkType::kDeviceMetricDescriptors: return {56, 2, {36, 44}, false};
    case ChunkType::kDeviceMetricSamples: return {64, 1, {56}, false};
    case ChunkType::kExecutableTraces: return {88, 1, {76}, false};
    case ChunkType::kExecutableUnloads: return {16, 0, {}, false};
    case ChunkType::kLaunchSamples: return {160, 2, {140, 148}, false};
    case ChunkType::kLaunchCounts: return {80, 0, {}, false};
    case ChunkType::kCallNames: return {12, 1, {4}, false};
    case ChunkType::kApiCalls: return {80, 0, {}, false};
    case ChunkType::kStackFrames: return {40, 2, {16, 24}, false};
    case ChunkType::kEarlierMemory: return {160, 0, {}, false};
  }
  return {};
}

}  // namespace halprof
