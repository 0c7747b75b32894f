#include "hsa/allocations.h"

#include <sys/stat.h>

#include <utility>

#include "base/clock.h"
#include "hsa/api_table.h"
#include "producer/thread_context.h"

namespace halprof::hsa {
namespace {

// IREE's memory types.
constexpr uint64_t kDeviceLocal = 0x30, kHostLocal = 0x46;

bool Recording() { return GateEpoch(ChunkType::kMemoryEvents) != 0; }

void Emit(uint32_t epoch, MemoryEventType type, int64_t time_ns, const MemoryEvent& shared_fields) {
  ThreadContext& thread = ThreadContext::In(epoch);
  thread.Emit<MemoryEvent>(ChunkType::kMemoryEvents, [&](MemoryEvent& event, uint64_t id) {
    event = shared_fields;
    event.event_id = id;
    event.host_time_ns = time_ns;
    event.type = type;
    event.thread_id = thread.thread_id();
  });
}

uintptr_t Number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

// Takes out the entries whose address is in the range.
template <typename ByAddress>
ByAddress TakeRange(ByAddress& entries, uintptr_t start, size_t bytes) {
  ByAddress taken;
  auto next = entries.lower_bound(start);
  while (next != entries.end() && next->first - start < bytes)
    taken.insert(entries.extract(next++));
  return taken;
}

}  // namespace

uint32_t Allocations::CurrentEpoch() {
  // Read under the lock, so that a slow thread cannot bring an old session back.
  const uint32_t epoch = GateEpoch(ChunkType::kMemoryEvents);
  if (epoch != 0 && std::exchange(epoch_, epoch) != epoch) {
    references_.clear();
    mappings_.clear();
  }
  return epoch;
}

void Allocations::Begin(Handle handle, Handle pool, size_t bytes, MemoryEventType first_event,
                        MemoryEventType last_event) {
  const uint32_t device = agents_.DeviceOfPool(pool);
  std::unique_lock lock(mutex_);
  const uint32_t epoch = CurrentEpoch();
  if (epoch == 0) return;
  // A new block replaces one whose free we did not see. But importing a block that is already here
  // may give the same handle, with one more reference.
  if (first_event == MemoryEventType::kBufferAllocate) references_.erase(handle);
  if (const auto known = references_.find(handle); known != references_.end()) {
    ++references_.emplace(handle, known->second)->second->holds;
    return;
  }
  MemoryEvent event;
  event.allocation_id = kAllocationIdBase + ThreadContext::In(epoch).NewId();
  event.device = device;
  event.pool_id = pool;
  event.backing_id = handle;
  event.memory_type = device == kAbsent ? kHostLocal : kDeviceLocal;
  event.length = bytes;
  references_.emplace(handle, std::make_shared<Block>(Block{event, last_event, 1}));
  lock.unlock();
  Emit(epoch, first_event, NowNs(), event);
}

void Allocations::Created(Handle handle, Handle pool, size_t bytes) {
  if (!Recording()) return;
  Begin(handle, pool, bytes, MemoryEventType::kBufferAllocate, MemoryEventType::kBufferFree);
}

void Allocations::Imported(Handle handle, int dma_buf_fd) {
  if (!Recording()) return;
  // The runtime has no call that gives a handle's size, but the descriptor's file has that size.
  struct stat status;
  const size_t bytes = fstat(dma_buf_fd, &status) == 0 ? status.st_size : 0;
  Handle pool = 0;
  uint32_t type;
  if (const auto describe = Real<VmemGetProperties>()) describe(handle, &pool, &type);
  Begin(handle, pool, bytes, MemoryEventType::kBufferImport, MemoryEventType::kBufferUnimport);
}

void Allocations::Mapped(Handle handle, const void* address, size_t bytes) {
  std::lock_guard lock(mutex_);
  all_mapped_[Number(address)] = bytes;
  if (CurrentEpoch() == 0) return;
  const auto reference = references_.find(handle);
  if (reference == references_.end()) return;
  mappings_[Number(address)] = {bytes, reference->second};
  ++reference->second->holds;
}

void Allocations::Retained(Handle handle, const void* address) {
  if (!Recording()) return;
  std::lock_guard lock(mutex_);
  if (CurrentEpoch() == 0) return;
  const auto after = mappings_.upper_bound(Number(address));
  if (after == mappings_.begin()) return;
  const auto& [start, mapping] = *std::prev(after);
  if (Number(address) - start >= mapping.bytes) return;
  references_.emplace(handle, mapping.block);
  ++mapping.block->holds;
}

// Release and Unmap take the time and the holds first: once the runtime has been called, another
// thread can be given the same handle or address. If it refuses, the holds are put back.

Result Allocations::Release(Handle handle, Result (*release)(Handle)) {
  if (!Recording()) return release(handle);
  const int64_t time_ns = NowNs();
  std::unique_lock lock(mutex_);
  const uint32_t epoch = CurrentEpoch();
  auto taken = references_.extract(handle);
  lock.unlock();
  const Result result = release(handle);
  if (taken && result == kSuccess) {
    Drop(epoch, time_ns, *taken.mapped());
  } else if (taken) {
    lock.lock();
    if (epoch == epoch_) references_.insert(std::move(taken));
  }
  return result;
}

Result Allocations::Unmap(void* address, size_t bytes) {
  const int64_t time_ns = NowNs();
  std::unique_lock lock(mutex_);
  const uint32_t epoch = CurrentEpoch();
  // From ROCm 7, one call may cover several mappings.
  Mappings taken = TakeRange(mappings_, Number(address), bytes);
  auto unmapped = TakeRange(all_mapped_, Number(address), bytes);
  lock.unlock();
  const Result result = Real<VmemUnmap>()(address, bytes);
  if (result == kSuccess) {
    for (const auto& [start, mapping] : taken) Drop(epoch, time_ns, *mapping.block);
  } else {
    lock.lock();
    if (epoch == epoch_) mappings_.merge(taken);
    all_mapped_.merge(unmapped);
  }
  return result;
}

void Allocations::Drop(uint32_t epoch, int64_t time_ns, Block& block) {
  std::unique_lock lock(mutex_);
  const bool last = --block.holds == 0;
  lock.unlock();
  if (last && epoch != 0) Emit(epoch, block.last_event, time_ns, block.event);
}

void Allocations::Clear() {
  std::unique_lock lock(mutex_);
  references_ = {};
  mappings_ = {};
  const auto left = std::exchange(all_mapped_, {});
  lock.unlock();
  for (const auto& [at, bytes] : left) Real<VmemUnmap>()(reinterpret_cast<void*>(at), bytes);
}

}  // namespace halprof::hsa
