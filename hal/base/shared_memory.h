#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/descriptor.h"
#include "base/status.h"

namespace halprof {

// Owns a readable and writable mapping, or none.
class Mapping {
 public:
  Mapping() = default;
  Mapping(Mapping&& other) noexcept { swap(other); }
  Mapping& operator=(Mapping other) noexcept {
    swap(other);
    return *this;
  }
  ~Mapping();

  // Makes zeroed, sparse memory that can be sent to another process as `fd`. Its size is sealed.
  static Status CreateShared(const char* name, size_t bytes, Descriptor* fd, Mapping* out);

  // Maps all of the shared memory that another process sent. Refuses memory that is not sealed
  // against shrinking, since reading it could then raise SIGBUS.
  static Status MapUntrusted(const Descriptor& fd, size_t max_bytes, Mapping* out);

  // Private memory that goes back to the system when freed. Empty if there is none to be had.
  static Mapping Anonymous(size_t bytes);

  // Frees the pages of shared memory after the first, even while the other side still maps them.
  void DiscardContents();
  // Frees the whole pages between two offsets in the same way. Returns how many bytes it freed.
  size_t Discard(size_t from, size_t to);

  explicit operator bool() const { return data_ != nullptr; }
  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  static Status Map(int fd, size_t bytes, int flags, Mapping* out);
  void swap(Mapping& other) {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

// The largest size that CreateShared can make: `ulimit -f` applies to shared memory too.
size_t MaxSharedBytes();

}  // namespace halprof
