// The kernel driver's face: its device files and ioctls. State is per process, made on first open.
#pragma once
#include <optional>

namespace vgpu {

struct Device;

// This process's, for the calls that reach the driver through libdrm.
Device& ThisDevice();

// These return a descriptor, or -1 with errno set.
int OpenKfd(int flags);
int OpenRenderNode(int minor, int flags);

// Returns 0 or an errno value, or nothing if `fd` is not /dev/kfd.
std::optional<int> KfdIoctl(int fd, unsigned long request, void* argument);

}  // namespace vgpu
