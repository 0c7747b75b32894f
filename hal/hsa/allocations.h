#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "hsa/agents.h"
#include "hsa/live_memory.h"

namespace halprof::hsa {

// Follows one kind of the program's memory through ROCr's calls, and tells LiveMemory when each
// block begins and ends.
//
// A block of memory is known by a handle. For memory from a pool, the handle is the address, and
// there is one reference to it. Host memory that is pinned has a reference for each time that it
// was. Virtual memory (`hsa_amd_vmem_*`, and so hipMemCreate and HIP 7's hipMallocAsync) lives
// while the program has a reference to its handle or a mapping of it. The runtime frees it inside
// whichever call gives up the last of those holds, so we count the same holds.
//
// Any thread may call any method. No lock of ours is held while the runtime is called.
class Allocations {
 public:
  Allocations(Agents& agents, LiveMemory& live) : agents_(agents), live_(live) {}

  // Each of these follows a call of the runtime's that succeeded.
  void Created(Handle handle, Handle pool, size_t bytes);
  void Imported(Handle handle, int dma_buf_fd);
  void Pinned(const void* address, size_t bytes);
  void Mapped(Handle handle, const void* address, size_t bytes);
  void Retained(Handle handle, const void* address);

  // The device of the block that starts at `address` or is mapped there, if there is one.
  std::optional<uint32_t> DeviceAt(const void* address);

  // These make the runtime's call themselves, and return its result.
  Result Release(Handle handle, Result (*release)(Handle));
  Result Unmap(void* address, size_t bytes);

  // The runtime is shutting down. This also unmaps what the program left mapped: ROCr 6.4 would do
  // so through agents that it has freed, and whether that crashes depends on what else used the
  // heap.
  void Clear();

 private:
  struct Block {
    LiveMemory::Key key;
    uint32_t device;
    size_t holds;  // Its references and mappings.
  };
  using Hold = std::shared_ptr<Block>;

  struct MappedRange {
    size_t bytes;
    Hold block;  // Null if its handle came from a call that we do not see.
  };
  using Mappings = std::map<uintptr_t, MappedRange>;  // By address.

  // `pool` is 0 for memory that is in none.
  void Begin(Handle handle, Handle pool, size_t bytes, MemoryEventType type);
  // The block that is mapped at `address`, or null. Needs the lock.
  Hold MappedAt(const void* address) const;
  // Gives up one hold, and ends the block if it was the last. Takes the lock.
  void Drop(int64_t time_ns, Block& block);

  Agents& agents_;
  LiveMemory& live_;
  std::mutex mutex_;
  std::unordered_multimap<Handle, Hold> references_;
  Mappings mappings_;
};

}  // namespace halprof::hsa
