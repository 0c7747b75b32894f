// The GPU address space. Everything that a queue reads or writes is translated here.
#pragma once
#include <linux/kfd_ioctl.h>

#include <cstring>
#include <map>

#include "device_file.h"

namespace vgpu {

constexpr uint64_t kVramBytes = 16ull << 30;  // As topology.js publishes it.

class Memory {
 public:
  // Backs every render node.
  const DeviceFile& file() const { return file_; }

  // These return 0 or an errno value.
  int Allocate(kfd_ioctl_alloc_memory_of_gpu_args& args);
  int Free(uint64_t handle);
  uint64_t FreeVramBytes(uint32_t gpu_id) const;

  // The host's view of a range that lies within one allocation, or null.
  std::byte* Find(uint64_t address, uint64_t bytes) const;

  // The rest end the process when given an address that is not allocated.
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
  void Copy(uint64_t destination, uint64_t source, uint64_t bytes) const;
  void Fill(uint64_t destination, uint64_t bytes, const void* pattern,
            uint64_t pattern_bytes) const;

 private:
  struct Allocation {
    uint64_t address;
    uint64_t bytes;
    std::byte* view;       // Null for doorbells and registers, which queues never address.
    uint64_t file_offset;  // 0 where the pages are the program's own.
    uint32_t vram_gpu_id;  // 0 for system memory.
  };

  std::byte* Translate(uint64_t address, uint64_t bytes) const;

  DeviceFile file_{"vgpu-render"};
  std::map<uint64_t, Allocation> by_handle_;
  std::map<uint64_t, const Allocation*> by_address_;
  std::map<uint32_t, uint64_t> used_vram_bytes_;
  uint64_t next_handle_ = 1;
  uint64_t next_offset_ = 1 << 20;
};

}  // namespace vgpu
