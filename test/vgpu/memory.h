// The GPU address space, which all GPUs share. Everything that a queue reads or writes is
// translated here.
#pragma once
#include <linux/kfd_ioctl.h>

#include <cstring>
#include <map>
#include <memory>

#include "device_file.h"

namespace vgpu {

constexpr uint64_t kVramBytes = 16ull << 30;  // As topology.js publishes it.

// Pages of the device's own. They go when the last handle to them, or mapping of them, does.
struct Buffer {
  uint32_t id;
  uint32_t gpu_id;
  uint32_t flags;  // KFD_IOC_ALLOC_MEM_FLAGS_*
  uint64_t bytes;
  uint64_t file_offset;  // In the render node.
  std::byte* view;
};

// A reference to a Buffer must be dropped with the device's mutex held.
using BufferRef = std::shared_ptr<const Buffer>;

class Memory {
 public:
  // Backs every render node.
  const DeviceFile& file() const { return file_; }

  // These return 0 or an errno value. An allocation at address 0 is not mapped.
  int Allocate(kfd_ioctl_alloc_memory_of_gpu_args& args);
  int Free(uint64_t handle);
  uint64_t FreeVramBytes(uint32_t gpu_id) const;

  // Makes one more handle to `buffer`, as Allocate makes the first.
  uint64_t Import(BufferRef buffer, uint64_t address);

  // These return null if there is no such buffer.
  BufferRef BufferOfHandle(uint64_t handle) const;
  BufferRef BufferOfId(uint32_t id) const;

  // For the virtual-memory API, which maps a range once for each GPU that may use it. These return
  // 0 or an errno value.
  int Map(BufferRef buffer, uint64_t offset, uint64_t bytes, uint64_t address);
  int Unmap(const Buffer& buffer, uint64_t address);

  // The host's view of a range that lies within one mapping, or null.
  std::byte* Find(uint64_t address, uint64_t bytes) const;

  // Whether the device may take commands from `address`, which must be mapped.
  bool IsExecutable(uint64_t address) const;

  // The rest end the process when given an address that is not mapped.
  template <typename T>
  T* At(uint64_t address, uint64_t count = 1) const {
    return reinterpret_cast<T*>(Translate(address, count * sizeof(T)));
  }
  template <typename T>
  T Read(uint64_t address) const {
    T value;
    memcpy(&value, Translate(address, sizeof value), sizeof value);
    return value;
  }
  // These two may run on from one mapping into the next.
  void Copy(uint64_t destination, uint64_t source, uint64_t bytes) const;
  void Fill(uint64_t destination, uint64_t bytes, const void* pattern,
            uint64_t pattern_bytes) const;

 private:
  struct Allocation {
    uint64_t address;
    BufferRef buffer;  // Null for doorbells, registers and the program's own pages.
  };

  struct Mapping {
    uint64_t bytes;
    std::byte* view;
    uint64_t handle;   // Of the allocation that it came with, or 0 if Map made it.
    BufferRef buffer;  // Where Map made it.
    int gpus;          // How often Map made it.
    bool executable = false;
  };

  BufferRef NewBuffer(const kfd_ioctl_alloc_memory_of_gpu_args& args);
  uint64_t AddAllocation(BufferRef buffer, uint64_t address, uint64_t bytes, std::byte* view);
  std::byte* Translate(uint64_t address, uint64_t bytes) const;
  // How many bytes its mapping has from `address` on.
  uint64_t BytesFrom(uint64_t address) const;

  DeviceFile file_{"vgpu-render"};
  std::map<uint32_t, uint64_t> used_vram_bytes_;
  std::map<uint32_t, std::weak_ptr<const Buffer>> buffers_;
  std::map<uint64_t, Allocation> by_handle_;
  std::map<uint64_t, Mapping> by_address_;
  uint32_t next_buffer_id_ = 1;
  uint64_t next_handle_ = 1;
  uint64_t next_offset_ = 1 << 20;
};

}  // namespace vgpu
