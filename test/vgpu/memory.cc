#include "memory.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>

#include "config.h"

namespace vgpu {

int Memory::Allocate(kfd_ioctl_alloc_memory_of_gpu_args& args) {
  if (!args.size || !config().FindGpu(args.gpu_id)) return EINVAL;
  Allocation allocation{args.va_addr, args.size, nullptr, 0, 0};
  if (args.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) {
    allocation.view = reinterpret_cast<std::byte*>(args.mmap_offset);
  } else if (args.flags & KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP) {
    args.mmap_offset = kMmioOffset;
  } else if (!(args.flags & KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL)) {
    const bool vram = args.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM;
    if (vram && args.size > FreeVramBytes(args.gpu_id)) return ENOMEM;
    allocation.view = file_.Map(next_offset_, args.size);
    if (!allocation.view) return ENOMEM;
    args.mmap_offset = allocation.file_offset = next_offset_;
    next_offset_ += (args.size + 4095) & ~4095ull;
    if (vram) used_vram_bytes_[allocation.vram_gpu_id = args.gpu_id] += args.size;
  }
  args.handle = next_handle_++;
  const Allocation& kept = by_handle_[args.handle] = allocation;
  if (kept.view) by_address_[kept.address] = &kept;
  return 0;
}

int Memory::Free(uint64_t handle) {
  const auto found = by_handle_.find(handle);
  if (found == by_handle_.end()) return EINVAL;
  const Allocation& allocation = found->second;
  const auto mapped = by_address_.find(allocation.address);
  if (mapped != by_address_.end() && mapped->second == &allocation) by_address_.erase(mapped);
  if (allocation.file_offset)
    file_.Discard(allocation.view, allocation.file_offset, allocation.bytes);
  if (allocation.vram_gpu_id) used_vram_bytes_[allocation.vram_gpu_id] -= allocation.bytes;
  by_handle_.erase(found);
  return 0;
}

uint64_t Memory::FreeVramBytes(uint32_t gpu_id) const {
  const auto used = used_vram_bytes_.find(gpu_id);
  return kVramBytes - (used == used_vram_bytes_.end() ? 0 : used->second);
}

std::byte* Memory::Find(uint64_t address, uint64_t bytes) const {
  const auto after = by_address_.upper_bound(address);
  if (after == by_address_.begin()) return nullptr;
  const Allocation& allocation = *std::prev(after)->second;
  const uint64_t offset = address - allocation.address;
  if (offset > allocation.bytes || bytes > allocation.bytes - offset) return nullptr;
  return allocation.view + offset;
}

std::byte* Memory::Translate(uint64_t address, uint64_t bytes) const {
  if (std::byte* view = Find(address, bytes)) return view;
  Die("memory access fault: %" PRIu64 " bytes at %#" PRIx64, bytes, address);
}

void Memory::Copy(uint64_t destination, uint64_t source, uint64_t bytes) const {
  if (bytes) memmove(Translate(destination, bytes), Translate(source, bytes), bytes);
}

void Memory::Fill(uint64_t destination, uint64_t bytes, const void* pattern,
                  uint64_t pattern_bytes) const {
  if (!bytes || !pattern_bytes) return;
  std::byte* view = Translate(destination, bytes);
  memcpy(view, pattern, std::min(bytes, pattern_bytes));
  for (uint64_t done = pattern_bytes; done < bytes; done *= 2) {
    memcpy(view + done, view, std::min(done, bytes - done));
  }
}

}  // namespace vgpu
