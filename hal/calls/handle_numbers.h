#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "base/atomic.h"

namespace halprof::calls {

// Numbers HIP's streams, or its executable graphs, from 1. A handle is an address, which HIP uses
// again once its object is destroyed. A number is never used again.
class HandleNumbers {
 public:
  // One thread's recent answers, so that a launch takes no lock. It starts all zero.
  struct Cache {
    struct Line {
      uintptr_t handle;
      uint32_t version;
      uint32_t number;
    } lines[16];
  };

  uint32_t Find(uintptr_t handle, Cache& cache) {
    Cache::Line& line = cache.lines[handle * 0x9E3779B97F4A7C15 >> 60];
    const uint32_t version = LoadAcquire(version_);
    if (line.handle != handle || line.version != version) line = {handle, version, Find(handle)};
    return line.number;
  }
  // Gives the handle a number if it has none.
  __attribute__((cold)) uint32_t Find(uintptr_t handle);
  // Call when the handle's object is about to be destroyed, or when it names a new one.
  void Forget(uintptr_t handle);
  // A number that no handle has.
  uint32_t Take() { return AddRelaxed(last_, 1) + 1; }

 private:
  std::mutex mutex_;
  uint32_t version_ = 1;  // Changes whenever a cached answer may have become wrong. Atomic.
  uint32_t last_ = 0;     // Atomic.
  std::unordered_map<uintptr_t, uint32_t> numbers_;
};

}  // namespace halprof::calls
