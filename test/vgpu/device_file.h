// A device node, as a large sparse memfd. The runtime maps it with the ordinary mmap.
#pragma once
#include <sys/types.h>

#include <cstddef>
#include <cstdint>

namespace vgpu {

constexpr char kKfdFileName[] = "vgpu-kfd";

// The layout of /dev/kfd. ROCm 5.2 needs a doorbell page's offset to have its low 32 bits zero.
constexpr uint64_t kMmioOffset = 1ull << 32;
constexpr uint64_t kEventPageOffset = 2ull << 32;
constexpr uint64_t DoorbellPageOffset(int gpu_index) { return (3ull + gpu_index) << 32; }

// Moves a descriptor of our own out of the range in which the program expects to find its own.
int MoveAside(int fd);

class DeviceFile {
 public:
  explicit DeviceFile(const char* name);
  ~DeviceFile();
  DeviceFile(const DeviceFile&) = delete;

  int Open(int flags) const;
  bool Is(int fd) const;

  // The device's own view of a range, or null. A forked child does not inherit it.
  std::byte* Map(uint64_t offset, uint64_t bytes) const;
  // Unmaps such a view and gives its pages back.
  void Discard(std::byte* view, uint64_t offset, uint64_t bytes) const;

 private:
  int fd_;
  dev_t filesystem_;
  ino_t inode_;
};

}  // namespace vgpu
