#include "memory.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>

#include "config.h"

namespace vgpu {

BufferRef Memory::NewBuffer(const kfd_ioctl_alloc_memory_of_gpu_args& args) {
  const uint64_t vram_bytes = args.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM ? args.size : 0;
  if (vram_bytes > FreeVramBytes(args.gpu_id)) return nullptr;
  std::byte* view = file_.Map(next_offset_, args.size);
  if (!view) return nullptr;
  const BufferRef buffer(
      new Buffer{next_buffer_id_++, args.gpu_id, args.flags, args.size, next_offset_, view},
      [this, vram_bytes](const Buffer* buffer) {
        file_.Discard(buffer->view, buffer->file_offset, buffer->bytes);
        used_vram_bytes_[buffer->gpu_id] -= vram_bytes;
        buffers_.erase(buffer->id);
        delete buffer;
      });
  next_offset_ += (args.size + 4095) & ~4095ull;
  used_vram_bytes_[args.gpu_id] += vram_bytes;
  buffers_[buffer->id] = buffer;
  return buffer;
}

uint64_t Memory::AddAllocation(BufferRef buffer, uint64_t address, uint64_t bytes,
                               std::byte* view) {
  const uint64_t handle = next_handle_++;
  by_handle_[handle] = {address, std::move(buffer)};
  if (view && address) by_address_[address] = {bytes, view, handle, nullptr, 0};
  return handle;
}

int Memory::Allocate(kfd_ioctl_alloc_memory_of_gpu_args& args) {
  if (!args.size || !config().FindGpu(args.gpu_id)) return EINVAL;
  BufferRef buffer;
  std::byte* view = nullptr;  // Doorbells and registers have none: queues never address them.
  if (args.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) {
    view = reinterpret_cast<std::byte*>(args.mmap_offset);
  } else if (args.flags & KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP) {
    args.mmap_offset = kMmioOffset;
  } else if (!(args.flags & KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL)) {
    buffer = NewBuffer(args);
    if (!buffer) return ENOMEM;
    view = buffer->view;
    args.mmap_offset = buffer->file_offset;
  }
  args.handle = AddAllocation(std::move(buffer), args.va_addr, args.size, view);
  if (view && args.va_addr) {
    by_address_[args.va_addr].executable = args.flags & KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE;
  }
  return 0;
}

uint64_t Memory::Import(BufferRef buffer, uint64_t address) {
  return AddAllocation(buffer, address, buffer->bytes, buffer->view);
}

int Memory::Free(uint64_t handle) {
  const auto found = by_handle_.find(handle);
  if (found == by_handle_.end()) return EINVAL;
  const auto mapped = by_address_.find(found->second.address);
  if (mapped != by_address_.end() && mapped->second.handle == handle) by_address_.erase(mapped);
  by_handle_.erase(found);
  return 0;
}

uint64_t Memory::FreeVramBytes(uint32_t gpu_id) const {
  const auto used = used_vram_bytes_.find(gpu_id);
  return kVramBytes - (used == used_vram_bytes_.end() ? 0 : used->second);
}

BufferRef Memory::BufferOfHandle(uint64_t handle) const {
  const auto found = by_handle_.find(handle);
  return found == by_handle_.end() ? nullptr : found->second.buffer;
}

BufferRef Memory::BufferOfId(uint32_t id) const {
  const auto found = buffers_.find(id);
  return found == buffers_.end() ? nullptr : found->second.lock();
}

int Memory::Map(BufferRef buffer, uint64_t offset, uint64_t bytes, uint64_t address) {
  if (offset > buffer->bytes || bytes > buffer->bytes - offset) return EINVAL;
  const Mapping wanted{bytes, buffer->view + offset, 0, buffer, 0};
  Mapping& mapping = by_address_.try_emplace(address, wanted).first->second;
  if (mapping.view != wanted.view || mapping.bytes != bytes) return EINVAL;
  ++mapping.gpus;
  return 0;
}

int Memory::Unmap(const Buffer& buffer, uint64_t address) {
  const auto found = by_address_.find(address);
  if (found == by_address_.end() || found->second.buffer.get() != &buffer) return ENOENT;
  if (--found->second.gpus == 0) by_address_.erase(found);
  return 0;
}

std::byte* Memory::Find(uint64_t address, uint64_t bytes) const {
  const auto after = by_address_.upper_bound(address);
  if (after == by_address_.begin()) return nullptr;
  const auto& [start, mapping] = *std::prev(after);
  const uint64_t offset = address - start;
  if (offset > mapping.bytes || bytes > mapping.bytes - offset) return nullptr;
  return mapping.view + offset;
}

bool Memory::IsExecutable(uint64_t address) const {
  return std::prev(by_address_.upper_bound(address))->second.executable;
}

std::byte* Memory::Translate(uint64_t address, uint64_t bytes) const {
  if (std::byte* view = Find(address, bytes)) return view;
  Die("memory access fault: %" PRIu64 " bytes at %#" PRIx64, bytes, address);
}

uint64_t Memory::BytesFrom(uint64_t address) const {
  Translate(address, 1);
  const auto& [start, mapping] = *std::prev(by_address_.upper_bound(address));
  return start + mapping.bytes - address;
}

void Memory::Copy(uint64_t destination, uint64_t source, uint64_t bytes) const {
  for (uint64_t done = 0, piece; done < bytes; done += piece) {
    piece = std::min({bytes - done, BytesFrom(destination + done), BytesFrom(source + done)});
    memmove(Translate(destination + done, piece), Translate(source + done, piece), piece);
  }
}

void Memory::Fill(uint64_t destination, uint64_t bytes, const void* pattern,
                  uint64_t pattern_bytes) const {
  if (!bytes || !pattern_bytes) return;
  const uint64_t first = std::min(bytes, pattern_bytes);
  memcpy(Translate(destination, first), pattern, first);
  for (uint64_t done = pattern_bytes; done < bytes; done *= 2) {
    Copy(destination + done, destination, std::min(done, bytes - done));
  }
}

}  // namespace vgpu
