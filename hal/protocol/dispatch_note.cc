#include "protocol/dispatch_note.h"

namespace halprof {
namespace {

// A dispatch outside any range that has a correlation id gets its event id plus this. The sum is a
// safe integer in JavaScript, and far from the counters that frameworks use.
constexpr uint64_t kOwnCorrelationBase = uint64_t{1} << 52;

void DescribeGeometry(const DispatchGeometry& geometry, DispatchEvent& record) {
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t extent = geometry.extent[axis], size = geometry.workgroup_size[axis];
    record.workgroup_size[axis] = size;
    if (geometry.in_workgroups) {
      // A figure that does not fit its field is left 0, for unknown.
      const uint64_t work_items = uint64_t{extent} * size;
      record.grid_size[axis] = work_items > UINT32_MAX ? 0 : static_cast<uint32_t>(work_items);
      record.workgroup_count[axis] = extent;
    } else {
      record.grid_size[axis] = extent;
      record.workgroup_count[axis] = size <= 1 || extent == 0 ? extent : (extent - 1) / size + 1;
    }
  }
  record.group_segment_bytes = geometry.group_segment_bytes;
  record.private_segment_bytes = geometry.private_segment_bytes;
}

}  // namespace

DispatchEvent DispatchOf(const DispatchNote& note) {
  DispatchEvent record;
  record.event_id = note.event_id & ~kSlotTagMask;
  record.executable_id = note.executable_id;
  record.function_ordinal = note.function_ordinal;
  record.device = note.device;
  record.queue = note.queue;
  record.submit_time_ns = note.submit_time_ns;
  record.submission_id = note.submission_id;
  record.position = note.position;
  record.thread_id = note.thread_id;
  record.range_id = note.range_id;
  record.correlation_id =
      note.correlation_id ? note.correlation_id : kOwnCorrelationBase + record.event_id;
  record.call_id = note.call_id;
  record.stream_key = note.stream_key;
  record.graph = note.graph;
  record.graph_node = note.graph ? note.node_key - 1 : 0;
  record.direction = note.direction;
  DescribeGeometry(note.geometry, record);
  return record;
}

QueueEvent SubmissionOf(const DispatchNote& note) {
  QueueEvent event;
  event.event_id = note.queue_event_id;
  event.host_time_ns = note.submit_time_ns;
  event.type = QueueEventType::kDispatch;
  event.device = note.device;
  event.queue = note.queue;
  event.submission_id = note.submission_id;
  event.thread_id = note.ringing_thread_id;
  event.signal_count = note.signal_count;
  event.operation_count = 1;
  return event;
}

}  // namespace halprof
