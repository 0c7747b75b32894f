#include "hsa/queues.h"

#include "base/clock.h"
#include "hsa/api_table.h"

namespace halprof::hsa {
namespace {

constexpr int64_t kPollPeriodNs = 10 * kMillisecondNs;
// While a program's packets start only when they are polled.
constexpr int64_t kUrgentPollPeriodNs = kMillisecondNs / 4;

}  // namespace

void Queues::Add(Handle agent, QueueHeader* queue) {
  const uint32_t device = agents_.DeviceOf(agent);
  if (device == kAbsent) return;
  std::lock_guard lock(mutex_);
  Tracked& tracked = queues_[queue];
  if (tracked.references++ > 0) return;
  // Before the first packet, session or not: firmware may read the setting only once.
  Real<SetProfilerEnabled>()(queue, 1);
  tracked.shadow =
      std::make_unique<ShadowQueue>(queue, device, agents_.NewQueue(device), kernels_, watches_);
  by_address_.Insert(Key(queue), tracked.shadow.get());
  by_doorbell_.Insert(queue->doorbell_signal, tracked.shadow.get());
  // Without the thread, submitters, flushes and exit still harvest everything.
  if (!poller_.started()) static_cast<void>(poller_.Start("halprof-poll", [this] { Poll(); }));
  added_.notify_all();
}

void Queues::Forget(const QueueHeader* queue) {
  by_address_.Erase(Key(queue));
  by_doorbell_.Erase(queue->doorbell_signal);
}

Result Queues::Destroy(QueueHeader* queue) {
  std::unique_ptr<ShadowQueue> shadow;
  {
    std::lock_guard lock(mutex_);
    const auto entry = queues_.find(queue);
    if (entry != queues_.end() && --entry->second.references == 0) {
      shadow = std::move(entry->second.shadow);
      queues_.erase(entry);
      Forget(queue);
    }
  }
  // Destroying can take long, and the process may not outlive it.
  if (shadow) shadow->HarvestAll(Patience::kForever);
  const Result result = Real<QueueDestroy>()(queue);
  if (shadow) shadow->AfterDestroy();
  return result;
}

void Queues::HarvestAll(Patience patience) {
  if (const auto lock = Acquire(mutex_, patience)) {
    for (auto& [queue, tracked] : queues_) tracked.shadow->HarvestAll(patience);
  }
}

void Queues::Abandon() {
  std::lock_guard lock(mutex_);
  for (auto& [queue, tracked] : queues_) {
    Forget(queue);
    tracked.shadow->HarvestAll(Patience::kForever);
    tracked.shadow->Abandon();
  }
  queues_.clear();
}

void Queues::Poll() {
  for (bool urgent = false;;) {
    SleepNs(std::exchange(urgent, false) ? kUrgentPollPeriodNs : kPollPeriodNs);
    std::unique_lock lock(mutex_);
    added_.wait(lock, [this] { return !queues_.empty(); });
    for (auto& [queue, tracked] : queues_) urgent |= tracked.shadow->Poll();
  }
}

}  // namespace halprof::hsa
