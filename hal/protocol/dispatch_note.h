// What the HSA tool writes to the ring when a dispatch is submitted (ring.h). The submitting thread
// only copies what it has at hand, and the collector works out the records (test/bench/hip.js).
#pragma once

#include <cstddef>
#include <cstdint>

#include "generated/records.h"
#include "protocol/ring.h"

namespace halprof {

// Laid out as in an AQL dispatch packet, so that it is copied whole.
struct DispatchGeometry {
  uint16_t workgroup_size[3];
  uint16_t in_workgroups;  // Not 0 if `extent` counts workgroups, and not work-items.
  uint32_t extent[3];
  uint32_t private_segment_bytes;
  uint32_t group_segment_bytes;
};

// No field has a default: the writer sets each one.
struct DispatchNote {
  DispatchGeometry geometry;
  uint32_t position;
  // If the submission is this dispatch alone, the note also stands for its queue event. Else 0.
  uint64_t queue_event_id;
  uint64_t event_id;  // With kNoteTag.
  uint64_t submission_id;
  int64_t submit_time_ns;
  uint64_t executable_id;
  uint32_t function_ordinal;
  uint32_t device;
  uint32_t queue;
  uint32_t ringing_thread_id;
  uint32_t signal_count;  // The submission's.
  uint32_t thread_id;     // Of the thread that reserved the slot, as are the rest.
  uint64_t range_id;
  uint64_t correlation_id;  // 0 outside any range that has one.
  uint64_t call_id;
  uint32_t stream_key;
  uint32_t graph;
  uint32_t node_key;  // 1 more than its place among its graph's kernels.
  CopyDirection direction;
};
static_assert(sizeof(DispatchNote) <= sizeof(DispatchEvent));
static_assert(offsetof(DispatchNote, event_id) == offsetof(DispatchEvent, event_id));

// The dispatch's record, with no ticks yet.
DispatchEvent DispatchOf(const DispatchNote& note);
// Only for a note that has a `queue_event_id`.
QueueEvent SubmissionOf(const DispatchNote& note);

}  // namespace halprof
