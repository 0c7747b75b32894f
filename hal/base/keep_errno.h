#pragma once

#include <cerrno>

namespace halprof {

// Restores errno on leaving a scope. Our code can run between a call of the program's that failed
// and the program's check of errno.
struct KeepErrno {
  const int saved = errno;
  ~KeepErrno() { errno = saved; }
};

}  // namespace halprof
