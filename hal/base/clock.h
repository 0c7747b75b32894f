#pragma once

#include <time.h>

#include <cstdint>

namespace halprof {

constexpr int64_t kMillisecondNs = 1'000'000;

inline int64_t ToNs(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

// The host clock of every capture.
inline int64_t NowNs() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return ToNs(now);
}

// May return early if a signal arrives.
inline void SleepNs(int64_t ns) {
  const timespec time = {ns / 1'000'000'000, ns % 1'000'000'000};
  nanosleep(&time, nullptr);
}

}  // namespace halprof
