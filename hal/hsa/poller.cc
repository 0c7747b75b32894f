#include "hsa/poller.h"

#include "base/atomic.h"
#include "base/clock.h"

namespace halprof::hsa {
namespace {

constexpr int64_t kPeriodNs = 10 * kMillisecondNs;
// While a program's packets start only when they are polled.
constexpr int64_t kUrgentPeriodNs = kMillisecondNs / 4;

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
  for (bool urgent = false;; urgent = round_()) {
    SleepNs(urgent ? kUrgentPeriodNs : kPeriodNs);
    std::unique_lock lock(mutex_);
    resumed_.wait(lock, [this] { return polling_; });
  }
}

}  // namespace halprof::hsa
