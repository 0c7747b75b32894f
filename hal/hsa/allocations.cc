#include "hsa/allocations.h"

#include "base/clock.h"
#include "producer/thread_context.h"

namespace halprof::hsa {
namespace {

constexpr ChunkType kType = ChunkType::kMemoryEvents;

// IREE's memory types.
constexpr uint64_t kDeviceLocal = 0x30, kHostLocal = 0x46;

}  // namespace

uint64_t NewAllocationId(uint32_t epoch) {
  return kAllocationIdBase + ThreadContext::In(epoch).NewId();
}

void EmitMemoryEvent(uint32_t epoch, MemoryEventType type, int64_t time_ns,
                     const Allocation& allocation) {
  ThreadContext& thread = ThreadContext::In(epoch);
  thread.Emit<MemoryEvent>(kType, [&](MemoryEvent& event, uint64_t id) {
    event.event_id = id;
    event.host_time_ns = time_ns;
    event.type = type;
    event.device = allocation.device;
    event.allocation_id = allocation.id;
    event.pool_id = allocation.pool;
    event.backing_id = allocation.backing;
    event.memory_type = allocation.device == kAbsent ? kHostLocal : kDeviceLocal;
    event.length = allocation.bytes;
    event.thread_id = thread.thread_id();
  });
}

void Allocations::Record(Handle pool, const void* address, size_t bytes) {
  if (GateEpoch(kType) == 0) return;
  const uint32_t device = agents_.DeviceOfPool(pool);
  std::unique_lock lock(mutex_);
  // Read under the lock, so that a slow thread cannot bring an old session back.
  const uint32_t epoch = GateEpoch(kType);
  if (epoch == 0) return;
  if (std::exchange(epoch_, epoch) != epoch) live_ = {};
  const uint64_t backing = reinterpret_cast<uintptr_t>(address);
  const Allocation allocation{NewAllocationId(epoch), pool, backing, bytes, device};
  live_[address] = allocation;
  lock.unlock();
  EmitMemoryEvent(epoch, MemoryEventType::kBufferAllocate, NowNs(), allocation);
}

Result Allocations::Free(void* address, Result (*free)(void*)) {
  const uint32_t epoch = GateEpoch(kType);
  if (epoch == 0) return free(address);
  // Both come first: once it is free, another thread can be given the address.
  const int64_t time_ns = NowNs();
  std::unique_lock lock(mutex_);
  auto entry = live_.extract(epoch == epoch_ ? address : nullptr);
  lock.unlock();
  const Result result = free(address);
  if (entry && result == kSuccess) {
    EmitMemoryEvent(epoch, MemoryEventType::kBufferFree, time_ns, entry.mapped());
  } else if (entry) {
    lock.lock();
    if (epoch == epoch_) live_.insert(std::move(entry));
  }
  return result;
}

void Allocations::Clear() {
  std::lock_guard lock(mutex_);
  live_ = {};
}

}  // namespace halprof::hsa
