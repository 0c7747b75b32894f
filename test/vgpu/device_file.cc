#include "device_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "config.h"

namespace vgpu {

int MoveAside(int fd) {
  const int moved = fcntl(fd, F_DUPFD_CLOEXEC, 200);
  if (moved < 0) return fd;
  close(fd);
  return moved;
}

DeviceFile::DeviceFile(const char* name) : fd_(MoveAside(memfd_create(name, MFD_CLOEXEC))) {
  struct stat status;
  if (fd_ < 0 || ftruncate(fd_, 1ll << 60) || fstat(fd_, &status)) {
    Die("cannot create %s: %s", name, strerror(errno));
  }
  filesystem_ = status.st_dev;
  inode_ = status.st_ino;
}

DeviceFile::~DeviceFile() { close(fd_); }

int DeviceFile::Open(int flags) const {
  return fcntl(fd_, flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

bool DeviceFile::Is(int fd) const {
  struct stat status;
  return !fstat(fd, &status) && status.st_dev == filesystem_ && status.st_ino == inode_;
}

std::byte* DeviceFile::Map(uint64_t offset, uint64_t bytes) const {
  void* view = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd_, offset);
  if (view == MAP_FAILED) return nullptr;
  madvise(view, bytes, MADV_DONTFORK);
  madvise(view, bytes, MADV_DONTDUMP);
  return static_cast<std::byte*>(view);
}

void DeviceFile::Discard(std::byte* view, uint64_t offset, uint64_t bytes) const {
  munmap(view, bytes);
  fallocate(fd_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, bytes);
}

}  // namespace vgpu
