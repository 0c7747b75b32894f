#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "hsa/live_memory.h"

namespace halprof::hsa {

// Follows the blocks that HIP gives the program without asking ROCr: parts of its pools, and
// managed memory. Any thread may call any method.
class HipBlocks {
 public:
  explicit HipBlocks(LiveMemory& live) : live_(live) {}

  void Allocated(const void* address, uint64_t bytes, MemoryFlag flag, uint32_t device);
  // Follows a free that began at `start_ns`. Its address need not be one of ours.
  void Freed(const void* address, int64_t start_ns);
  // The runtime is shutting down.
  void Clear();

 private:
  struct Block {
    LiveMemory::Key key;
    int64_t allocated_ns;
  };

  LiveMemory& live_;
  std::mutex mutex_;
  std::unordered_map<const void*, Block> blocks_;
};

}  // namespace halprof::hsa
