#include "clock.h"

#include "next.h"

namespace vgpu {
namespace {

constexpr int64_t kBillion = 1'000'000'000;

// The host clocks agree on a machine that never slept, which would hide a mix-up between them. A
// time namespace needs privilege, and cannot part CLOCK_MONOTONIC_RAW from CLOCK_MONOTONIC.
int ReadClock(clockid_t clock, timespec* time) {
  const int result = VGPU_NEXT(clock_gettime)(clock, time);
  if (clock == CLOCK_BOOTTIME && result == 0) time->tv_sec += config().boottime_offset_s;
  if (clock == CLOCK_MONOTONIC_RAW && result == 0) time->tv_sec += config().boottime_offset_s / 2;
  return result;
}

}  // namespace

uint64_t NowNs(clockid_t clock) {
  timespec time;
  ReadClock(clock, &time);
  return time.tv_sec * kBillion + time.tv_nsec;
}

uint64_t TickAt(const Gpu& gpu, uint64_t monotonic_ns) {
  const __int128 drifted_ns = __int128{monotonic_ns} * (kBillion + gpu.drift_ppb) / kBillion;
  return gpu.tick_offset + static_cast<uint64_t>(drifted_ns * kNominalTickHz / kBillion);
}

}  // namespace vgpu

VGPU_EXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return vgpu::ReadClock(clock, time);
}
