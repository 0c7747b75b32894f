#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "base/keep_errno.h"

namespace halprof {

// A mutex that takes two inline instructions to lock and unlock when nobody else wants it, where
// std::mutex makes two calls. It is for the lock that every doorbell takes (test/bench/hsa.js).
class LightMutex {
 public:
  bool try_lock() {
    uint32_t expected = kFree;
    return __atomic_compare_exchange_n(&state_, &expected, kHeld, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
  }
  void lock() {
    if (!try_lock()) Wait();
  }
  void unlock() {
    if (__atomic_exchange_n(&state_, kFree, __ATOMIC_RELEASE) == kWanted) {
      Futex(FUTEX_WAKE_PRIVATE, 1);
    }
  }

 private:
  static constexpr uint32_t kFree = 0, kHeld = 1, kWanted = 2;

  __attribute__((cold, noinline)) void Wait() {
    while (__atomic_exchange_n(&state_, kWanted, __ATOMIC_ACQUIRE) != kFree) {
      Futex(FUTEX_WAIT_PRIVATE, kWanted);
    }
  }
  __attribute__((cold, noinline)) void Futex(int operation, uint32_t value) {
    const KeepErrno keep_errno;
    syscall(SYS_futex, &state_, operation, value, nullptr);
  }

  uint32_t state_ = kFree;
};

}  // namespace halprof
