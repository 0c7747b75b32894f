// The few libdrm calls that ROCr makes. A device handle is a descriptor of the render node.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "clock.h"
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
  constexpr uint32_t kGfx9Family = 141;  // Without it, ROCr 6.3 crashes on an image query by HIP.
  *info = {{}, kGfx9Family, {}, vgpu::kNominalTickHz / 1000};
  return 0;
}
