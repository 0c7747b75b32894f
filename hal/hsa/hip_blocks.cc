#include "hsa/hip_blocks.h"

#include "base/clock.h"
#include "producer/stacks.h"
#include "producer/thread_context.h"

namespace halprof::hsa {

void HipBlocks::Allocated(const void* address, uint64_t bytes, MemoryFlag flag, uint32_t device) {
  MemoryEvent event;
  event.type =
      flag == kPartOfPool ? MemoryEventType::kQueueAlloca : MemoryEventType::kBufferAllocate;
  event.flags = flag;
  event.device = device;
  event.backing_id = reinterpret_cast<uintptr_t>(address);
  event.length = bytes;
  event.stack_id = TakeStack();
  // Saves the call's own record from unwinding again.
  if (OpenCall* call = ThreadContext::CurrentCall()) call->record.stack_id = event.stack_id;
  std::lock_guard lock(mutex_);
  const auto [entry, added] = blocks_.try_emplace(address);
  const int64_t now_ns = NowNs();
  // The free that gave this address back may not have returned yet, on another thread.
  if (!added) live_.End(entry->second.key, now_ns);
  entry->second = {live_.Begin(event), now_ns};
}

void HipBlocks::Freed(const void* address, int64_t start_ns) {
  std::lock_guard lock(mutex_);
  const auto entry = blocks_.find(address);
  if (entry == blocks_.end() || entry->second.allocated_ns > start_ns) return;
  live_.End(entry->second.key, start_ns);
  blocks_.erase(entry);
}

void HipBlocks::Clear() {
  std::lock_guard lock(mutex_);
  blocks_ = {};
}

}  // namespace halprof::hsa
