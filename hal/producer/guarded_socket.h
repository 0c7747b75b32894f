#pragma once

#include <sys/types.h>

#include "base/descriptor.h"

namespace halprof {

// Our socket, in a process whose descriptors are not ours to count on. It is moved away from the
// low numbers that programs expect to get. A program may close it and reuse the number, as
// daemons do, and then it must never be read, written or closed again.
class GuardedSocket {
 public:
  explicit GuardedSocket(Descriptor socket);
  GuardedSocket(const GuardedSocket&) = delete;
  ~GuardedSocket() { Close(); }

  // The descriptor, or -1 if it is no longer ours.
  int get() const;
  void Close();

 private:
  Descriptor socket_;
  dev_t device_ = 0;
  ino_t inode_ = 0;
};

}  // namespace halprof
