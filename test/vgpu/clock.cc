#include "clock.h"

#include <sys/stat.h>
#include <unistd.h>

#include <string>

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

std::string AwakeMark(const Gpu& gpu) {
  return std::string(config().root) + "/awake-" + std::to_string(gpu.index);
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

uint64_t ReadCounter(const Gpu& gpu) {
  if (gpu.counter == Counter::kZero) return 0;
  const bool awake = gpu.counter == Counter::kRunning || access(AwakeMark(gpu).c_str(), F_OK) == 0;
  const uint64_t tick = TickAt(gpu, NowNs());
  if (awake) return tick;
  if (gpu.counter == Counter::kAsleepAllOnes) return UINT64_MAX;
  if (gpu.counter == Counter::kAsleepHigh) return tick + 3600 * kNominalTickHz;
  return gpu.counter == Counter::kAsleepFrozen ? gpu.tick_offset : 0;
}

void Wake(const Gpu& gpu) {
  if (gpu.counter != Counter::kRunning) mkdir(AwakeMark(gpu).c_str(), 0777);
}

}  // namespace vgpu

VGPU_EXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return vgpu::ReadClock(clock, time);
}
