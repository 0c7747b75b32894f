#pragma once

#include <cstdint>
#include <vector>

#include "hsa/counters/aqlprofile.h"

namespace halprof::hsa {

// The memory of aqlprofile's buffers on one GPU. It is all freed together, and the program's memory
// events show none of it.
class GpuMemory {
 public:
  explicit GpuMemory(Handle agent) : agent_(agent) {}
  GpuMemory(const GpuMemory&) = delete;
  ~GpuMemory() { FreeAll(); }
  void FreeAll();

  // Zeroed host memory that the GPU can write and take commands from. Null if there is none.
  void* AllocateOnHost(size_t bytes);
  Aqlprofile::Allocator allocator();

 private:
  void* AllocateOnDevice(size_t bytes);

  const Handle agent_;
  std::vector<void*> blocks_;
  char* unused_ = nullptr;  // The rest of the latest block of host memory.
  size_t unused_bytes_ = 0;
};

}  // namespace halprof::hsa
