#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "hsa/agents.h"

namespace halprof::hsa {

// Records the life of one kind of the program's memory as memory events. Memory that predates the
// session is left out, and so is its free.
//
// A block of memory is known by a handle. Handles get reused, so an id joins an allocation to its
// free. For memory from a pool, the handle is the address, and there is one reference to it.
// Virtual memory (`hsa_amd_vmem_*`, and so hipMemCreate and HIP 7's hipMallocAsync) lives while the
// program has a reference to its handle or a mapping of it. The runtime frees it inside whichever
// call gives up the last of those holds, so we count the same holds.
//
// Any thread may call any method. No lock of ours is held while the runtime is called.
//
// A block of memory is known by a handle. It lives while the program has a reference to the handle
// or a mapping of it, and the runtime frees it inside whichever call gives up the last of those. We
// count the same holds. As in Allocations, a block that predates the session is left out.
//
// No lock of ours is held while the runtime is called.
class Allocations {
 public:
  explicit Allocations(Agents& agents) : agents_(agents) {}

  // Each of these follows a call of the runtime's that succeeded.
  void Created(Handle handle, Handle pool, size_t bytes);
  void Imported(Handle handle, int dma_buf_fd);
  void Mapped(Handle handle, const void* address, size_t bytes);
  void Retained(Handle handle, const void* address);

  // These make the runtime's call themselves, and return its result.
  Result Release(Handle handle, Result (*release)(Handle));
  Result Unmap(void* address, size_t bytes);

  // The runtime is shutting down. This also unmaps what the program left mapped: ROCr 6.4 would do
  // so through agents that it has freed, and whether that crashes depends on what else used the
  // heap.
  void Clear();

 private:
  struct Block {
    MemoryEvent event;           // The fields that its first and last events share.
    MemoryEventType last_event;  // A free, or the end of an import.
    size_t holds;                // Its references and mappings.
  };
  using Hold = std::shared_ptr<Block>;

  struct MappedRange {
    size_t bytes;
    Hold block;
  };
  using Mappings = std::map<uintptr_t, MappedRange>;  // By address.

  // Returns the session's epoch, or 0 if it takes no memory events. Needs the lock.
  uint32_t CurrentEpoch();
  void Begin(Handle handle, Handle pool, size_t bytes, MemoryEventType first_event,
             MemoryEventType last_event);
  // Gives up one hold, and records the end of the block if it was the last. Takes the lock.
  void Drop(uint32_t epoch, int64_t time_ns, Block& block);

  Agents& agents_;
  std::mutex mutex_;
  uint32_t epoch_ = 0;  // The session that the blocks belong to.
  std::unordered_multimap<Handle, Hold> references_;
  Mappings mappings_;
  std::map<uintptr_t, size_t> all_mapped_;  // Bytes by address, with or without a session.
};

}  // namespace halprof::hsa
