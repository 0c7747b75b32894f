#include "producer/quick_clock.h"

#include <cmath>

#include "base/atomic.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/keep_errno.h"

namespace halprof {
namespace {

constexpr uint64_t kWindowCycles = 50'000;
// A reading that took longer was interrupted, and says too little of when it was taken.
constexpr uint64_t kMaxReadingCycles = 300;
constexpr int64_t kRateIntervalNs = 5 * kMillisecondNs;
// Two successive rates must agree this well. They do not across a suspend.
constexpr double kRateTolerance = 2e-4;

// The kernel chooses the counter only if it is steady, and the same on every core.
bool KernelCountsCycles() {
  enum Answer : int { kUnknown, kNo, kYes };
  static int answer;
  if (LoadRelaxed(answer) == kUnknown) {
    const KeepErrno keep_errno;
    std::string source;
    ReadFile("/sys/devices/system/clocksource/clocksource0/current_clocksource", &source);
    StoreRelaxed(answer, source == "tsc\n" ? kYes : kNo);
  }
  return LoadRelaxed(answer) == kYes;
}

}  // namespace

int64_t QuickClock::Read() {
  if (!KernelCountsCycles()) return halprof::NowNs();
  const uint64_t before = Cycles();
  latest_.ns = halprof::NowNs();
  // Counted from after the reading, an estimate is never ahead of the next one.
  latest_.cycles = Cycles();
  const bool sharp = latest_.cycles - before <= kMaxReadingCycles;
  if (sharp && latest_.ns - rate_from_.ns >= kRateIntervalNs) MeasureRate();
  window_cycles_ = sharp && rate_is_steady_ ? kWindowCycles : 0;
  return latest_.ns;
}

void QuickClock::MeasureRate() {
  const double ns_per_cycle = static_cast<double>(latest_.ns - rate_from_.ns) /
                              static_cast<double>((latest_.cycles - rate_from_.cycles) | 1);
  // No processor counts more slowly than this bound, which keeps the product in NowNs in 64 bits.
  const double rate = std::ldexp(std::min(ns_per_cycle, 1000.0), kScaleBits);
  rate_is_steady_ = std::abs(rate - scaled_ns_per_cycle_) < rate * kRateTolerance;
  scaled_ns_per_cycle_ = static_cast<uint64_t>(rate);
  rate_from_ = latest_;
}

}  // namespace halprof
