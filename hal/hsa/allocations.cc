#include "hsa/allocations.h"

#include <sys/stat.h>

#include <utility>

#include "base/clock.h"
#include "calls/hip_memory.h"
#include "hsa/api_table.h"
#include "producer/stacks.h"

namespace halprof::hsa {
namespace {

// IREE's memory types.
constexpr uint64_t kDeviceLocal = 0x30, kHostLocal = 0x46;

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

void Allocations::Begin(Handle handle, Handle pool, size_t bytes, MemoryEventType type) {
  MemoryEvent event;
  event.type = type;
  event.device = pool ? agents_.DeviceOfPool(pool) : kAbsent;
  event.pool_id = pool;
  event.backing_id = handle;
  event.memory_type = event.device == kAbsent ? kHostLocal : kDeviceLocal;
  event.length = bytes;
  event.flags = calls::ClaimBlock(bytes, event.device == kAbsent);
  if (event.device == kAbsent) event.flags |= kPinnedMemory;
  event.stack_id = TakeStack();
  std::lock_guard lock(mutex_);
  if (const auto known = references_.find(handle); known != references_.end()) {
    // Importing or pinning a block that is already here gives it one more reference. A new block
    // replaces one whose free we did not see.
    if (type != MemoryEventType::kBufferAllocate) {
      ++references_.emplace(handle, known->second)->second->holds;
      return;
    }
    live_.End(known->second->key, NowNs());
    references_.erase(handle);
  }
  references_.emplace(handle, std::make_shared<Block>(Block{live_.Begin(event), event.device, 1}));
}

void Allocations::Created(Handle handle, Handle pool, size_t bytes) {
  Begin(handle, pool, bytes, MemoryEventType::kBufferAllocate);
}

void Allocations::Imported(Handle handle, int dma_buf_fd) {
  // The runtime has no call that gives a handle's size, but the descriptor's file has that size.
  struct stat status;
  const size_t bytes = fstat(dma_buf_fd, &status) == 0 ? status.st_size : 0;
  Handle pool = 0;
  uint32_t type;
  if (const auto describe = Real<VmemGetProperties>()) describe(handle, &pool, &type);
  Begin(handle, pool, bytes, MemoryEventType::kBufferImport);
}

void Allocations::Pinned(const void* address, size_t bytes) {
  Begin(Number(address), 0, bytes, MemoryEventType::kBufferImport);
}

void Allocations::Mapped(Handle handle, const void* address, size_t bytes) {
  std::lock_guard lock(mutex_);
  const auto reference = references_.find(handle);
  const Hold block = reference == references_.end() ? nullptr : reference->second;
  mappings_[Number(address)] = {bytes, block};
  if (block) ++block->holds;
}

Allocations::Hold Allocations::MappedAt(const void* address) const {
  const auto after = mappings_.upper_bound(Number(address));
  if (after == mappings_.begin()) return nullptr;
  const auto& [start, mapping] = *std::prev(after);
  return Number(address) - start < mapping.bytes ? mapping.block : nullptr;
}

std::optional<uint32_t> Allocations::DeviceAt(const void* address) {
  std::lock_guard lock(mutex_);
  const auto reference = references_.find(Number(address));
  const Hold block = reference == references_.end() ? MappedAt(address) : reference->second;
  return block ? std::optional(block->device) : std::nullopt;
}

void Allocations::Retained(Handle handle, const void* address) {
  std::lock_guard lock(mutex_);
  if (const Hold block = MappedAt(address)) ++references_.emplace(handle, block)->second->holds;
}

// Release and Unmap take the time and the holds first: once the runtime has been called, another
// thread can be given the same handle or address. If it refuses, the holds are put back.

Result Allocations::Release(Handle handle, Result (*release)(Handle)) {
  const int64_t time_ns = NowNs();
  std::unique_lock lock(mutex_);
  auto taken = references_.extract(handle);
  lock.unlock();
  const Result result = release(handle);
  if (taken && result == kSuccess) {
    Drop(time_ns, *taken.mapped());
  } else if (taken) {
    lock.lock();
    references_.insert(std::move(taken));
  }
  return result;
}

Result Allocations::Unmap(void* address, size_t bytes) {
  const int64_t time_ns = NowNs();
  std::unique_lock lock(mutex_);
  // From ROCm 7, one call may cover several mappings.
  Mappings taken = TakeRange(mappings_, Number(address), bytes);
  lock.unlock();
  const Result result = Real<VmemUnmap>()(address, bytes);
  if (result == kSuccess) {
    for (const auto& [start, mapping] : taken) {
      if (mapping.block) Drop(time_ns, *mapping.block);
    }
  } else {
    lock.lock();
    mappings_.merge(taken);
  }
  return result;
}

void Allocations::Drop(int64_t time_ns, Block& block) {
  std::unique_lock lock(mutex_);
  const bool last = --block.holds == 0;
  lock.unlock();
  if (last) live_.End(block.key, time_ns);
}

void Allocations::Clear() {
  std::unique_lock lock(mutex_);
  references_ = {};
  const Mappings left = std::exchange(mappings_, {});
  lock.unlock();
  for (const auto& [at, mapping] : left)
    Real<VmemUnmap>()(reinterpret_cast<void*>(at), mapping.bytes);
}

}  // namespace halprof::hsa
