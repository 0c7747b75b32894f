// Routes the device files to the driver, and the driver's part of sysfs to a folder. Every other
// call passes through. Like the calls it hides, this allocates nothing for an ordinary path.
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "config.h"
#include "driver.h"
#include "next.h"

// What _FORTIFY_SOURCE makes of an open() without a mode.
extern "C" int __open_2(const char*, int);
extern "C" int __open64_2(const char*, int);

namespace vgpu {
namespace {

constexpr const char* kRedirected[] = {
    "/dev/kfd",       "/dev/dri",           "/sys/devices/virtual/kfd", "/sys/class/kfd",
    "/sys/class/drm", "/sys/module/amdgpu", "/sys/bus/pci/devices",     "/proc/modules",
};

bool IsUnder(const char* path, const char* folder) {
  const size_t length = strlen(folder);
  return path && !strncmp(path, folder, length) && (path[length] == '/' || !path[length]);
}

// A path as the virtual machine resolves it.
class Path {
 public:
  explicit Path(const char* path) : path_(path) {
    for (const char* folder : kRedirected) {
      if (!IsUnder(path, folder) || !config().root) continue;
      snprintf(buffer_, sizeof buffer_, "%s%s", config().root, path);
      path_ = buffer_;
    }
  }
  operator const char*() const { return path_; }

 private:
  const char* path_;
  char buffer_[PATH_MAX];
};

bool IsKfd(const char* path) { return IsUnder(path, "/dev/kfd") && config().root; }

template <typename OpenFile>
int Open(const char* path, int flags, OpenFile open_file) {
  if (IsKfd(path)) return OpenKfd(flags);
  int minor;
  if (IsUnder(path, "/dev/dri") && config().root &&
      sscanf(path, "/dev/dri/renderD%d", &minor) == 1) {
    return OpenRenderNode(minor, flags);
  }
  return open_file(Path(path));
}

}  // namespace
}  // namespace vgpu

using vgpu::Path;

#define MODE_ARGUMENT(flags)                                                            \
  va_list rest;                                                                         \
  va_start(rest, flags);                                                                \
  const mode_t mode =                                                                   \
      (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0; \
  va_end(rest)

// Each of these has a twin whose name holds `64`.
#define INTERPOSE_FILE_CALLS(bits, fortified_open)                                            \
  VGPU_EXPORT int open##bits(const char* path, int flags, ...) {                              \
    MODE_ARGUMENT(flags);                                                                     \
    return vgpu::Open(path, flags,                                                            \
                      [&](const char* p) { return VGPU_NEXT(open##bits)(p, flags, mode); });  \
  }                                                                                           \
  VGPU_EXPORT int openat##bits(int folder, const char* path, int flags, ...) {                \
    MODE_ARGUMENT(flags);                                                                     \
    return vgpu::Open(path, flags, [&](const char* p) {                                       \
      return VGPU_NEXT(openat##bits)(folder, p, flags, mode);                                 \
    });                                                                                       \
  }                                                                                           \
  VGPU_EXPORT int fortified_open(const char* path, int flags) {                               \
    return vgpu::Open(path, flags,                                                            \
                      [&](const char* p) { return VGPU_NEXT(fortified_open)(p, flags); });    \
  }                                                                                           \
  VGPU_EXPORT FILE* fopen##bits(const char* path, const char* mode) {                         \
    return VGPU_NEXT(fopen##bits)(Path(path), mode);                                          \
  }                                                                                           \
  VGPU_EXPORT int stat##bits(const char* path, struct stat##bits* status) noexcept {          \
    return VGPU_NEXT(stat##bits)(Path(path), status);                                         \
  }                                                                                           \
  VGPU_EXPORT int scandir##bits(const char* path, dirent##bits*** entries,                    \
                                int (*keep)(const dirent##bits*),                             \
                                int (*compare)(const dirent##bits**, const dirent##bits**)) { \
    return VGPU_NEXT(scandir##bits)(Path(path), entries, keep, compare);                      \
  }

INTERPOSE_FILE_CALLS(, __open_2)
INTERPOSE_FILE_CALLS(64, __open64_2)

VGPU_EXPORT DIR* opendir(const char* path) { return VGPU_NEXT(opendir)(Path(path)); }

VGPU_EXPORT ssize_t readlink(const char* path, char* target, size_t bytes) noexcept {
  return VGPU_NEXT(readlink)(Path(path), target, bytes);
}

VGPU_EXPORT int access(const char* path, int mode) noexcept {
  if (mode != F_OK && vgpu::IsKfd(path) && vgpu::config().fault == vgpu::Fault::kNoPermission) {
    errno = EACCES;
    return -1;
  }
  return VGPU_NEXT(access)(Path(path), mode);
}

VGPU_EXPORT int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (const auto error = vgpu::KfdIoctl(fd, request, argument)) {
    if (*error) errno = *error;
    return *error ? -1 : 0;
  }
  return VGPU_NEXT(ioctl)(fd, request, argument);
}
