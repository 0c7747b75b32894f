#include "hsa/poller.h"

#include <algorithm>
#include <chrono>

#include "base/clock.h"

namespace halprof::hsa {
namespace {

constexpr int64_t kUrgentPeriodNs = kMillisecondNs / 4;
constexpr int64_t kSoonPeriodNs = kMillisecondNs;
constexpr int64_t kPeriodNs = 10 * kMillisecondNs;
// Waking is nearly all that an idle session costs (test/bench/hsa.js). This must leave room in the
// 50 ms after which a killed program's dispatches are promised to be kept.
constexpr int64_t kIdlePeriodNs = 25 * kMillisecondNs;
static_assert(2 * kIdlePeriodNs <= 50 * kMillisecondNs,
              "docs/recording.md says what a kill can lose");
// The longer period starts only after this many quiet rounds. Otherwise a program that pauses
// between bursts would have to record its finished work on its own threads.
constexpr int kRoundsUntilIdle = 20;

}  // namespace

void Poller::Resume() {
  if (LoadRelaxed(polling_)) return;
  std::lock_guard lock(mutex_);
  StoreRelaxed(polling_,
               thread_.started() || thread_.Start("halprof-poll", [this] { Run(); }).ok());
  changed_.notify_all();
}

void Poller::Pause() {
  std::lock_guard lock(mutex_);
  StoreRelaxed(polling_, false);
}

void Poller::Hurry() {
  if (LoadRelaxed(hurried_)) return;
  {
    std::lock_guard lock(mutex_);
    StoreRelaxed(hurried_, true);
  }
  changed_.notify_all();
}

void Poller::Run() {
  int quiet_rounds = 0;
  for (PollPace pace = PollPace::kBusy;; pace = round_()) {
    quiet_rounds = pace == PollPace::kQuiet ? std::min(quiet_rounds + 1, kRoundsUntilIdle) : 0;
    const int64_t period_ns = pace == PollPace::kSoon            ? kSoonPeriodNs
                              : quiet_rounds == kRoundsUntilIdle ? kIdlePeriodNs
                                                                 : kPeriodNs;
    std::unique_lock lock(mutex_);
    if (pace == PollPace::kUrgent ||
        changed_.wait_for(lock, std::chrono::nanoseconds(period_ns), [this] { return hurried_; })) {
      lock.unlock();
      SleepNs(kUrgentPeriodNs);
      lock.lock();
    }
    changed_.wait(lock, [this] { return polling_; });
    StoreRelaxed(hurried_, false);
  }
}

}  // namespace halprof::hsa
