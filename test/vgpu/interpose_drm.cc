// The few libdrm calls that ROCr makes. A device handle is a descriptor of the render node.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "clock.h"
#include "device.h"
#include "dma_buf.h"
#include "driver.h"
#include "next.h"

struct DrmDevice {
  int fd;
};

// The start of libdrm's amdgpu_gpu_info.
struct DrmGpuInfo {
  uint32_t unused0[3];
  uint32_t family_id;
  uint32_t unused1[14];
  uint32_t gpu_counter_freq_khz;
};

// amdgpu_bo
struct DrmBuffer {
  vgpu::BufferRef buffer;
};

// amdgpu_bo_import_result
struct DrmImportResult {
  DrmBuffer* buffer;
  uint64_t bytes;
};

// Of amdgpu_bo_handle_type. A KMS handle is a buffer's id.
constexpr int kKmsHandle = 1, kDmaBufHandle = 2;

VGPU_EXPORT int drmOpenRender(int minor) {
  const int fd = vgpu::OpenRenderNode(minor, O_CLOEXEC);
  return fd < 0 ? -errno : fd;
}

VGPU_EXPORT int drmClose(int fd) { return close(fd); }

VGPU_EXPORT int amdgpu_device_initialize(int fd, uint32_t* major, uint32_t* minor,
                                         DrmDevice** device) {
  *major = 3;
  *minor = 57;
  *device = new DrmDevice{fcntl(fd, F_DUPFD_CLOEXEC, 0)};  // The caller may close its own.
  return 0;
}

VGPU_EXPORT int amdgpu_device_deinitialize(DrmDevice* device) {
  close(device->fd);
  delete device;
  return 0;
}

VGPU_EXPORT int amdgpu_device_get_fd(DrmDevice* device) { return device->fd; }

VGPU_EXPORT const char* amdgpu_get_marketing_name(DrmDevice*) { return "Virtual GPU"; }

VGPU_EXPORT int amdgpu_query_gpu_info(DrmDevice*, DrmGpuInfo* info) {
  // Without the family, ROCr 6.3 crashes on an image query by HIP.
  const uint32_t family = vgpu::config().chip.gfx11() ? 145 : 141;
  *info = {{}, family, {}, vgpu::kNominalTickHz / 1000};
  return 0;
}

// The rest serve the virtual-memory API, and return 0 or a negated errno value.

VGPU_EXPORT int amdgpu_bo_import(DrmDevice*, int type, uint32_t fd, DrmImportResult* result) {
  vgpu::Device& device = vgpu::ThisDevice();
  std::lock_guard lock(device.mutex);
  const auto buffer = type == kDmaBufHandle ? vgpu::BufferOfDmaBuf(device.memory, fd) : nullptr;
  if (!buffer) return -EINVAL;
  *result = {new DrmBuffer{buffer}, buffer->bytes};
  return 0;
}

VGPU_EXPORT int amdgpu_bo_export(DrmBuffer* imported, int type, uint32_t* handle) {
  if (type != kKmsHandle) return -EINVAL;
  *handle = imported->buffer->id;
  return 0;
}

VGPU_EXPORT int amdgpu_bo_free(DrmBuffer* imported) {
  std::lock_guard lock(vgpu::ThisDevice().mutex);
  delete imported;
  return 0;
}

VGPU_EXPORT int amdgpu_bo_va_op(DrmBuffer* imported, uint64_t offset, uint64_t bytes,
                                uint64_t address, uint64_t /*flags*/, uint32_t operation) {
  constexpr uint32_t kMap = 1, kUnmap = 2;
  vgpu::Device& device = vgpu::ThisDevice();
  std::lock_guard lock(device.mutex);
  if (operation == kMap) return -device.memory.Map(imported->buffer, offset, bytes, address);
  if (operation == kUnmap) return -device.memory.Unmap(*imported->buffer, address);
  return -EINVAL;
}

// Only DRM_AMDGPU_GEM_MMAP, which replaces a KMS handle with the offset at which to map it.
VGPU_EXPORT int drmCommandWriteRead(int /*fd*/, unsigned long command, void* data, unsigned long) {
  constexpr unsigned long kGemMmap = 1;
  if (command != kGemMmap) return -EINVAL;
  vgpu::Device& device = vgpu::ThisDevice();
  std::lock_guard lock(device.mutex);
  const auto buffer = device.memory.BufferOfId(*static_cast<uint32_t*>(data));
  if (!buffer) return -ENOENT;
  *static_cast<uint64_t*>(data) = buffer->file_offset;
  return 0;
}
