// halprof.h: events. Each function inlines the ring's fast path.
#include <algorithm>

#include "base/clock.h"
#include "include/halprof.h"
#include "producer/last_error.h"
#include "producer/registry.h"
#include "producer/sized.h"
#include "producer/thread_context.h"

using namespace halprof;

namespace {

static_assert(HALPROF_RANGES == static_cast<int>(ChunkType::kRangeEvents));
static_assert(HALPROF_QUEUE_EVENTS == static_cast<int>(ChunkType::kQueueEvents));
static_assert(HALPROF_MEMORY_EVENTS == static_cast<int>(ChunkType::kMemoryEvents));
static_assert(HALPROF_HOST_EXECUTION == static_cast<int>(ChunkType::kHostExecutionEvents));
static_assert(HALPROF_DISPATCH_EVENTS == static_cast<int>(ChunkType::kDispatchEvents));
static_assert(HALPROF_DEVICE_QUEUE_EVENTS == static_cast<int>(ChunkType::kQueueDeviceEvents));
static_assert(HALPROF_HOST_CALL == static_cast<int>(QueueEventType::kHostCall));
static_assert(HALPROF_BUFFER_UNIMPORT == static_cast<int>(MemoryEventType::kBufferUnimport));

// The calling thread's context, or null if no session wants the event or it is malformed.
template <typename Event>
inline ThreadContext* Admit(ChunkType type, SizedStruct<Event>& event, const char* function) {
  const uint32_t epoch = ActiveEpoch(type);
  if (epoch == 0) return nullptr;
  if (event.Accept()) return &ThreadContext::In(epoch);
  DropBadEvent(type, function, event.get());
  return nullptr;
}

// As Admit, for dispatches and host executions, which the session's filter may reject.
template <typename Event>
inline ThreadContext* AdmitTarget(ChunkType type, SizedStruct<Event>& event, const char* function) {
  ThreadContext* thread = Admit(type, event, function);
  if (!thread) return nullptr;
  if (!IsRejected(event->target.function)) {
    CiteCommandBuffer(event->target.command_buffer);
    return thread;
  }
  thread->ring(type).CountFiltered(type, thread->epoch());
  return nullptr;
}

// The session turns this process's device number into its own, and makes the stream id.
template <typename Record>
void SetDeviceAndQueue(Record& record, halprof_device_t device, uint32_t queue) {
  record.device = device - 1;
  record.queue = device ? queue : kAbsent;
}

// The fields that dispatches and host executions have in common.
template <typename Record, typename Event>
void FillSharedFields(Record& record, const Event& event, ThreadContext& thread) {
  const halprof_target_t& target = event.target;
  SetDeviceAndQueue(record, target.device, target.queue);
  record.executable_id = target.function.executable_id;
  record.function_ordinal = record.executable_id ? target.function.ordinal : kAbsent;
  record.command_buffer_id = target.command_buffer;
  record.command_index = target.command_buffer ? target.command_index : kAbsent;
  record.flags = event.flags | (target.command_buffer ? kInCommandBuffer : WorkFlag{});
  record.submission_id = event.submission_id;
  record.thread_id = thread.thread_id();
  const bool given = event.range_id || event.correlation_id;
  const RangeScope scope =
      given ? RangeScope{event.range_id, event.correlation_id} : thread.scope();
  record.range_id = scope.range_id;
  record.correlation_id = scope.correlation_id;
  std::copy_n(event.workgroup_count, 3, record.workgroup_count);
  std::copy_n(event.workgroup_size, 3, record.workgroup_size);
}

int64_t OrNow(int64_t time_ns) { return time_ns ? time_ns : NowNs(); }

}  // namespace

uint64_t halprof_queue_event(const halprof_queue_event_t* given) {
  SizedStruct event(given);
  constexpr ChunkType kType = ChunkType::kQueueEvents;
  ThreadContext* thread = Admit(kType, event, __func__);
  if (!thread || IsPaused()) return 0;
  CiteCommandBuffer(event->command_buffer);
  const int64_t time_ns = OrNow(event->host_time_ns);
  return thread->Emit<QueueEvent>(kType, [&](QueueEvent& record, uint64_t id) {
    record.event_id = id;
    record.host_time_ns = time_ns;
    record.type = static_cast<QueueEventType>(event->type);
    record.flags = event->flags;
    SetDeviceAndQueue(record, event->device, event->queue);
    record.submission_id = event->submission_id;
    record.command_buffer_id = event->command_buffer;
    record.allocation_id = event->allocation_id;
    record.payload_length = event->payload_length;
    record.ready_host_time_ns = event->ready_host_time_ns;
    record.thread_id = thread->thread_id();
    record.dependency_strategy = static_cast<DependencyStrategy>(event->dependency_strategy);
    record.wait_count = event->wait_count;
    record.signal_count = event->signal_count;
    record.barrier_count = event->barrier_count;
    record.operation_count = event->operation_count;
  });
}

uint64_t halprof_device_queue_event(const halprof_device_queue_event_t* given) {
  SizedStruct event(given);
  constexpr ChunkType kType = ChunkType::kQueueDeviceEvents;
  ThreadContext* thread = Admit(kType, event, __func__);
  if (!thread || IsPaused()) return 0;
  CiteCommandBuffer(event->command_buffer);
  return thread->Emit<QueueDeviceEvent>(kType, [&](QueueDeviceEvent& record, uint64_t id) {
    record.event_id = id;
    record.start_tick = event->start_tick;
    record.end_tick = event->end_tick;
    record.type = static_cast<QueueEventType>(event->type);
    record.flags = event->flags;
    SetDeviceAndQueue(record, event->device, event->queue);
    record.submission_id = event->submission_id;
    record.command_buffer_id = event->command_buffer;
    record.allocation_id = event->allocation_id;
    record.payload_length = event->payload_length;
    record.thread_id = thread->thread_id();
    record.operation_count = event->operation_count;
    record.call_id = event->call_id;
    record.stream_key = event->stream_key;
    record.direction = static_cast<CopyDirection>(event->direction);
  });
}

uint64_t halprof_memory_event(const halprof_memory_event_t* given) {
  SizedStruct event(given);
  constexpr ChunkType kType = ChunkType::kMemoryEvents;
  ThreadContext* thread = Admit(kType, event, __func__);
  if (!thread || thread->PredatesSession(event->allocation_id - kAllocationIdBase)) return 0;
  const int64_t time_ns = OrNow(event->host_time_ns);
  return thread->Emit<MemoryEvent>(kType, [&](MemoryEvent& record, uint64_t id) {
    record.event_id = id;
    record.host_time_ns = time_ns;
    record.type = static_cast<MemoryEventType>(event->type);
    record.flags = event->flags;
    SetDeviceAndQueue(record, event->device, event->queue);
    record.allocation_id = event->allocation_id;
    record.pool_id = event->pool_id;
    record.backing_id = event->backing_id;
    record.submission_id = event->submission_id;
    record.memory_type = event->memory_type;
    record.buffer_usage = event->buffer_usage;
    record.offset = event->offset;
    record.length = event->length;
    record.alignment = event->alignment;
    record.pool_bytes_reserved = event->pool_bytes_reserved;
    record.pool_bytes_free = event->pool_bytes_free;
    record.pool_bytes_committed = event->pool_bytes_committed;
    record.pool_budget_limit = event->pool_budget_limit;
    record.pool_reservation_count = event->pool_reservation_count;
    record.pool_slab_count = event->pool_slab_count;
    record.thread_id = thread->thread_id();
    record.frontier_entry_count = event->frontier_entry_count;
    if (event->has_result) record.result = event->result;
  });
}

uint64_t halprof_new_allocation_id(void) {
  const uint32_t epoch = ActiveEpoch(ChunkType::kMemoryEvents);
  return epoch ? kAllocationIdBase + ThreadContext::In(epoch).NewId() : 0;
}

int halprof_should_profile_dispatch(const halprof_target_t* target) {
  const bool wanted =
      ActiveEpoch(ChunkType::kDispatchEvents) || ActiveEpoch(ChunkType::kHostExecutionEvents);
  return wanted && target && !IsRejected(target->function);
}

uint64_t halprof_dispatch(const halprof_dispatch_t* given) {
  SizedStruct event(given);
  constexpr ChunkType kType = ChunkType::kDispatchEvents;
  ThreadContext* thread = AdmitTarget(kType, event, __func__);
  if (!thread) return 0;
  return thread->Emit<DispatchEvent>(kType, [&](DispatchEvent& record, uint64_t id) {
    FillSharedFields(record, *event, *thread);
    record.event_id = id;
    record.start_tick = event->start_tick;
    record.end_tick = event->end_tick;
    record.submit_time_ns = event->submit_time_ns;
    record.group_segment_bytes = event->group_segment_bytes;
    record.private_segment_bytes = event->private_segment_bytes;
    record.position = event->position;
    std::copy_n(event->grid_size, 3, record.grid_size);
    record.call_id = event->call_id;
    record.stream_key = event->stream_key;
    record.graph = event->graph;
    record.graph_node = event->graph_node;
    record.direction = static_cast<CopyDirection>(event->direction);
  });
}

uint64_t halprof_host_execution(const halprof_host_execution_t* given) {
  SizedStruct event(given);
  constexpr ChunkType kType = ChunkType::kHostExecutionEvents;
  ThreadContext* thread = AdmitTarget(kType, event, __func__);
  if (!thread) return 0;
  const int64_t end_ns = OrNow(event->end_ns);
  return thread->Emit<HostExecutionEvent>(kType, [&](HostExecutionEvent& record, uint64_t id) {
    FillSharedFields(record, *event, *thread);
    record.event_id = id;
    record.start_ns = event->start_ns;
    record.end_ns = end_ns;
    record.type =
        event->type ? static_cast<QueueEventType>(event->type) : QueueEventType::kDispatch;
    record.allocation_id = event->allocation_id;
    record.payload_length = event->payload_length;
    record.tile_count = event->tile_count;
    record.tile_duration_sum_ns = event->tile_duration_sum_ns;
    record.status_code = event->status_code;
    record.operation_count = event->operation_count;
  });
}

uint64_t halprof_relationship(const halprof_relationship_t* given) {
  SizedStruct edge(given);
  constexpr ChunkType kType = ChunkType::kEventRelationships;
  ThreadContext* thread = Admit(kType, edge, __func__);
  if (!thread) return 0;
  return thread->Emit<EventRelationship>(kType, [&](EventRelationship& record, uint64_t id) {
    record.relationship_id = id;
    record.type = static_cast<RelationshipType>(edge->type);
    SetDeviceAndQueue(record, edge->device, edge->queue);
    record.source_type = static_cast<EndpointType>(edge->source_type);
    record.target_type = static_cast<EndpointType>(edge->target_type);
    record.source_id = edge->source_id;
    record.source_secondary_id = edge->source_secondary_id;
    record.target_id = edge->target_id;
    record.target_secondary_id = edge->target_secondary_id;
  });
}

uint64_t halprof_clock_sample(halprof_device_t device, uint64_t tick, int64_t begin_ns,
                              int64_t end_ns) {
  constexpr ChunkType kType = ChunkType::kClockCorrelations;
  const uint32_t epoch = ActiveEpoch(kType);
  if (epoch == 0) return 0;
  return ThreadContext::In(epoch).Emit<ClockCorrelation>(
      kType, [&](ClockCorrelation& record, uint64_t id) {
        record.flags = kHasDeviceTick | kHasHostBracket;
        record.device = device - 1;
        record.sample_id = id;
        record.device_tick = tick;
        record.host_time_begin_ns = begin_ns;
        record.host_time_end_ns = end_ns;
      });
}
