#pragma once

#include <cerrno>

namespace halprof {

// Restores errno on leaving a scope. The program may be between a failed call and its look at it.
struct KeepErrno {
  const int saved = errno;
  ~KeepErrno() { errno = saved; }
};

}  // namespace halprof
