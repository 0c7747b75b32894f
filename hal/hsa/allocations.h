#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "hsa/agents.h"

namespace halprof::hsa {

// What the memory events of one allocation have in common.
struct Allocation {
  uint64_t id;
  Handle pool;
  uint64_t backing;  // Its address, or its handle if it is virtual memory.
  size_t bytes;
  uint32_t device;
};

// Both act in the session with this epoch, on the calling thread's behalf.
uint64_t NewAllocationId(uint32_t epoch);
void EmitMemoryEvent(uint32_t epoch, MemoryEventType type, int64_t time_ns,
                     const Allocation& allocation);

// What the program allocates from the runtime's pools. Addresses get reused, so an id joins an
// allocation to its free. Memory that predates the session is left out, and so is its free.
class Allocations {
 public:
  explicit Allocations(Agents& agents) : agents_(agents) {}

  // After the runtime has allocated it.
  void Record(Handle pool, const void* address, size_t bytes);
  // Frees it through `free`, a function of the runtime's.
  Result Free(void* address, Result (*free)(void*));
  // The runtime is shutting down.
  void Clear();

 private:
  Agents& agents_;
  std::mutex mutex_;
  uint32_t epoch_ = 0;  // The session that `live_` belongs to.
  std::unordered_map<const void*, Allocation> live_;
};

}  // namespace halprof::hsa
