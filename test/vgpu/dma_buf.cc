#include "dma_buf.h"

#include <sys/mman.h>
#include <unistd.h>

namespace vgpu {
namespace {

// The start of the file. The rest is a hole.
struct DmaBufName {
  pid_t pid;
  uint32_t buffer_id;
};

}  // namespace

int ExportDmaBuf(const Buffer& buffer) {
  const int fd = memfd_create("vgpu-dmabuf", MFD_CLOEXEC);
  if (fd < 0) return -1;
  const DmaBufName name{getpid(), buffer.id};
  if (pwrite(fd, &name, sizeof name, 0) == sizeof name && !ftruncate(fd, buffer.bytes)) return fd;
  close(fd);
  return -1;
}

BufferRef BufferOfDmaBuf(const Memory& memory, int fd) {
  DmaBufName name;
  if (pread(fd, &name, sizeof name, 0) != sizeof name || name.pid != getpid()) return nullptr;
  return memory.BufferOfId(name.buffer_id);
}

}  // namespace vgpu
