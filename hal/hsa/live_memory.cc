#include "hsa/live_memory.h"

#include <algorithm>

#include "base/clock.h"
#include "producer/stacks.h"
#include "producer/thread_context.h"

namespace halprof::hsa {
namespace {

void EmitMemory(uint32_t epoch, ChunkType type, const MemoryEvent& fields) {
  ThreadContext& thread = ThreadContext::In(epoch);
  thread.Emit<MemoryEvent>(type, [&](MemoryEvent& event, uint64_t id) {
    event = fields;
    event.event_id = id;
    event.thread_id = thread.thread_id();
    if (!WantsStacks()) event.stack_id = 0;
  });
}

// Gives the allocation its id in the session, and records its first event.
void EmitFirst(uint32_t epoch, ChunkType type, MemoryEvent& event) {
  event.allocation_id = kAllocationIdBase + ThreadContext::In(epoch).NewId();
  EmitMemory(epoch, type, event);
}

MemoryEventType LastEventAfter(MemoryEventType first) {
  if (first == MemoryEventType::kBufferImport) return MemoryEventType::kBufferUnimport;
  if (first == MemoryEventType::kQueueAlloca) return MemoryEventType::kQueueDealloca;
  return MemoryEventType::kBufferFree;
}

}  // namespace

uint32_t LiveMemory::EnterSession() {
  // The collector opens this gate after that of memory events. It is read under the lock, so that a
  // slow thread cannot bring an old session back.
  const uint32_t epoch = GateEpoch(ChunkType::kEarlierMemory);
  if (epoch == 0 || epoch == kUnsettledEpoch || epoch == epoch_) return epoch;
  epoch_ = epoch;
  const int64_t now_ns = NowNs();
  for (auto& [key, entry] : entries_) {
    entry.chunk_type = ChunkType::kEarlierMemory;
    entry.event.host_time_ns = now_ns;
    EmitFirst(epoch, entry.chunk_type, entry.event);
  }
  return epoch;
}

LiveMemory::Key LiveMemory::Begin(MemoryEvent event) {
  event.flags |= kFollowedThroughout;
  std::lock_guard lock(mutex_);
  const uint32_t epoch = EnterSession();
  event.host_time_ns = NowNs();
  if (epoch != 0) EmitFirst(epoch, ChunkType::kMemoryEvents, event);
  entries_.emplace(++last_key_, Entry{event, ChunkType::kMemoryEvents});
  return last_key_;
}

void LiveMemory::End(Key key, int64_t time_ns) {
  std::lock_guard lock(mutex_);
  const uint32_t epoch = EnterSession();
  const auto taken = entries_.extract(key);
  if (!taken || epoch == 0) return;
  auto& [event, chunk_type] = taken.mapped();
  event.type = LastEventAfter(event.type);
  event.host_time_ns = std::max(time_ns, event.host_time_ns + 1);
  EmitMemory(epoch, chunk_type, event);
}

void LiveMemory::Announce() {
  std::lock_guard lock(mutex_);
  EnterSession();
}

void LiveMemory::Clear() {
  std::lock_guard lock(mutex_);
  entries_ = {};
}

}  // namespace halprof::hsa
