#pragma once

#include <cstdint>

#include "base/rare.h"

namespace halprof {

// One thread's host clock for calls and submissions, of which a launch times three
// (test/bench/hip.js). Within about 20 µs of a true reading it adds the processor's cycle counter
// to that reading, which takes a third as long. It then lags the host clock by some tens of
// nanoseconds. It does so only where the kernel keeps time by that counter too.
class QuickClock {
 public:
  int64_t NowNs() {
    // With no window, the counter is not even read.
    if (RARE(window_cycles_ == 0)) return Read();
    const uint64_t cycles = Cycles() - latest_.cycles;
    if (RARE(cycles >= window_cycles_)) return Read();
    return latest_.ns + static_cast<int64_t>(cycles * scaled_ns_per_cycle_ >> kScaleBits);
  }

 private:
  static constexpr int kScaleBits = 32;

  struct Reading {
    uint64_t cycles = 0;
    int64_t ns = 0;
  };

  static uint64_t Cycles() {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }
  // Reads the host clock, and opens a new window if it can.
  int64_t Read();
  void MeasureRate();

  Reading latest_;
  uint64_t window_cycles_ = 0;
  uint64_t scaled_ns_per_cycle_ = 0;
  Reading rate_from_;
  bool rate_is_steady_ = false;
};

}  // namespace halprof
