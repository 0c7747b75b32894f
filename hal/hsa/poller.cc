#include "hsa/poller.h"

#include "base/atomic.h"
#include "base/clock.h"

namespace halprof::hsa {
namespace {

// Waking is nearly all that an idle session costs (test/bench/hsa.js). The longest period must
// leave room in the 50 ms after which a killed program's dispatches are promised to be kept.
int64_t PeriodNs(Pace pace) {
  if (pace == Pace::kUrgent) return kMillisecondNs / 4;
  return (pace == Pace::kBusy ? 10 : 25) * kMillisecondNs;
}

}  // namespace

void Poller::Resume() {
  if (LoadRelaxed(polling_)) return;
  std::lock_guard lock(mutex_);
  StoreRelaxed(polling_,
               thread_.started() || thread_.Start("halprof-poll", [this] { Run(); }).ok());
  resumed_.notify_all();
}

void Poller::Pause() {
  std::lock_guard lock(mutex_);
  StoreRelaxed(polling_, false);
}

void Poller::Run() {
  for (Pace pace = Pace::kBusy;; pace = round_()) {
    SleepNs(PeriodNs(pace));
    std::unique_lock lock(mutex_);
    resumed_.wait(lock, [this] { return polling_; });
  }
}

}  // namespace halprof::hsa
