#include "base/shared_memory.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cerrno>

namespace halprof {

Mapping::~Mapping() {
  if (data_) munmap(data_, size_);
}

Status Mapping::Map(int fd, size_t bytes, int flags, Mapping* out) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, fd, 0);
  if (data == MAP_FAILED) return ErrnoStatus("mapping " + std::to_string(bytes) + " bytes", errno);
  *out = {};
  out->data_ = static_cast<uint8_t*>(data);
  out->size_ = bytes;
  return {};
}

Status Mapping::CreateShared(const char* name, size_t bytes, Descriptor* fd, Mapping* out) {
  // Going past the limit would send the program SIGXFSZ.
  if (bytes > MaxSharedBytes()) return ErrnoStatus("creating shared memory (ulimit -f)", EFBIG);
  *fd = Descriptor(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!*fd || ftruncate(fd->get(), static_cast<off_t>(bytes)) != 0 ||
      fcntl(fd->get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return ErrnoStatus("creating shared memory", errno);
  }
  return Map(fd->get(), bytes, MAP_SHARED, out);
}

Status Mapping::MapUntrusted(const Descriptor& fd, size_t max_bytes, Mapping* out) {
  const int seals = fcntl(fd.get(), F_GET_SEALS);
  struct statfs file_system;
  struct stat file;
  if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstatfs(fd.get(), &file_system) != 0 ||
      file_system.f_type != TMPFS_MAGIC || fstat(fd.get(), &file) != 0) {
    return {StatusCode::kInvalidArgument, "it sent a descriptor that is not sealed shared memory"};
  }
  const auto bytes = static_cast<size_t>(file.st_size);
  if (bytes == 0 || bytes > max_bytes) {
    return {StatusCode::kInvalidArgument, "it sent " + std::to_string(bytes) + " bytes of memory"};
  }
  return Map(fd.get(), bytes, MAP_SHARED, out);
}

Mapping Mapping::Anonymous(size_t bytes) {
  Mapping mapping;
  static_cast<void>(Map(-1, bytes, MAP_PRIVATE | MAP_ANONYMOUS, &mapping));
  return mapping;
}

void Mapping::DiscardContents() {
  const auto page = static_cast<size_t>(getpagesize());
  if (size_ > page) madvise(data_ + page, size_ - page, MADV_REMOVE);
}

size_t Mapping::Discard(size_t from, size_t to) {
  const auto page = static_cast<size_t>(getpagesize());
  from = (from + page - 1) / page * page;
  to = to / page * page;
  return from < to && madvise(data_ + from, to - from, MADV_REMOVE) == 0 ? to - from : 0;
}

size_t MaxSharedBytes() {
  rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

}  // namespace halprof
