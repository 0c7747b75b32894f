#include "hsa/counters/gpu_memory.h"

#include <algorithm>
#include <cstring>

#include "hsa/agents.h"
#include "hsa/api_table.h"

namespace halprof::hsa {
namespace {

// Each allocation from the runtime takes several system calls, so buffers are cut from blocks.
constexpr size_t kHostBlockBytes = 256 << 10, kBufferAlignment = 256;

// The first of the agent's pools that has the flag, or 0.
Handle PoolWith(Handle agent, uint32_t flag) {
  for (const Handle pool : ListPools(agent)) {
    uint32_t flags = 0;
    if (Real<PoolGetInfo>()(pool, kPoolFlags, &flags) == kSuccess && (flags & flag)) return pool;
  }
  return 0;
}

// The GPU does not cache this pool, so the host sees results as soon as they are written.
Handle KernargPool() {
  for (const Handle agent : ListAgents()) {
    if (const Handle pool = PoolWith(agent, kKernargPool)) return pool;
  }
  return 0;
}

}  // namespace

void GpuMemory::FreeAll() {
  for (void* block : blocks_) Real<PoolFree>()(block);
  blocks_.clear();
  unused_bytes_ = 0;
}

void* GpuMemory::AllocateOnHost(size_t bytes) {
  bytes = (bytes + kBufferAlignment - 1) / kBufferAlignment * kBufferAlignment;
  if (bytes > unused_bytes_) {
    const size_t block_bytes = std::max(bytes, kHostBlockBytes);
    const Handle pool = KernargPool();
    void* block = nullptr;
    // Older runtimes refuse the flag, and make all such memory executable.
    if (!pool || (Real<PoolAllocate>()(pool, block_bytes, kExecutableMemory, &block) != kSuccess &&
                  Real<PoolAllocate>()(pool, block_bytes, 0, &block) != kSuccess)) {
      return nullptr;
    }
    blocks_.push_back(block);
    if (Real<AllowAccess>()(1, &agent_, nullptr, block) != kSuccess) return nullptr;
    unused_ = static_cast<char*>(block);
    unused_bytes_ = block_bytes;
  }
  unused_ += bytes;
  unused_bytes_ -= bytes;
  return std::memset(unused_ - bytes, 0, bytes);
}

void* GpuMemory::AllocateOnDevice(size_t bytes) {
  const Handle pool = PoolWith(agent_, kCoarseGrainedPool);
  void* block = nullptr;
  if (!pool || Real<PoolAllocate>()(pool, bytes, 0, &block) != kSuccess) return nullptr;
  return blocks_.emplace_back(block);
}

Aqlprofile::Allocator GpuMemory::allocator() {
  return [this](uint64_t bytes, uint32_t flags) {
    return flags & Aqlprofile::kHostAccess ? AllocateOnHost(bytes) : AllocateOnDevice(bytes);
  };
}

}  // namespace halprof::hsa
