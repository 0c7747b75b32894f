// halprof.h: ranges.
#include <cstring>

#include "base/clock.h"
#include "include/halprof.h"
#include "producer/task_range_source.h"
#include "producer/thread_context.h"

using namespace halprof;

namespace {

constexpr ChunkType kRanges = ChunkType::kRangeEvents;

bool Emit(ThreadContext& thread, RangeEvent event, const char* name) {
  const std::string_view text(name ? name : "", name ? strnlen(name, kMaxRingTextBytes) : 0);
  event.host_time_ns = NowNs();
  event.thread_id = thread.thread_id();
  event.name = {0, static_cast<uint32_t>(text.size())};
  return thread.EmitWithText(kRanges, event, text);
}

uint64_t Open(RangeEventType type, RangeRole role, const char* name, uint64_t correlation_id) {
  const uint32_t epoch = ActiveEpoch(kRanges);
  if (epoch == 0) return 0;
  ThreadContext& thread = ThreadContext::In(epoch);
  const RangeScope outer = thread.scope();
  RangeEvent event;
  event.type = type;
  event.role = role;
  event.range_id = thread.NewId();
  event.parent_id = outer.range_id;
  event.correlation_id = correlation_id ? correlation_id : outer.correlation_id;
  return Emit(thread, event, name) ? event.range_id : 0;
}

uint64_t Push(RangeRole role, const char* name, uint64_t correlation_id) {
  const uint64_t id = Open(RangeEventType::kBegin, role, name, correlation_id);
  ThreadContext& thread = ThreadContext::Current();
  thread.PushRange({id, correlation_id ? correlation_id : thread.scope().correlation_id});
  return id;
}

}  // namespace

uint64_t halprof_range_begin(const char* name, uint64_t correlation_id) {
  return Open(RangeEventType::kBegin, RangeRole::kNone, name, correlation_id);
}

uint64_t halprof_step_begin(const char* name, uint64_t correlation_id) {
  return Open(RangeEventType::kBegin, RangeRole::kStep, name, correlation_id);
}

void halprof_range_end(uint64_t range_id) {
  const uint32_t epoch = range_id ? ActiveEpoch(kRanges) : 0;
  if (epoch == 0) return;
  ThreadContext& thread = ThreadContext::In(epoch);
  if (thread.PredatesSession(range_id)) return;
  RangeEvent event;
  event.type = RangeEventType::kEnd;
  event.range_id = range_id;
  Emit(thread, event, nullptr);
}

uint64_t halprof_range_push(const char* name, uint64_t correlation_id) {
  return Push(RangeRole::kNone, name, correlation_id);
}

uint64_t halprof_step_push(const char* name, uint64_t correlation_id) {
  return Push(RangeRole::kStep, name, correlation_id);
}

void halprof_range_pop(void) { halprof_range_end(ThreadContext::Current().PopRange()); }

void halprof_internal_set_task_range_source(uint64_t (*source)(void)) {
  StoreRelease(g_task_range_source, source);
}

uint64_t halprof_mark(const char* name) {
  return Open(RangeEventType::kMark, RangeRole::kNone, name, 0);
}
