#include "hsa/queues.h"

#include <algorithm>

#include "base/clock.h"
#include "hsa/api_table.h"

namespace halprof::hsa {

void Queues::Add(Handle agent, QueueHeader* queue, Properties properties) {
  const uint32_t device = agents_.DeviceOf(agent);
  if (device == kAbsent) return;
  // Before the first packet, session or not: firmware may read the setting only once.
  Real<SetProfilerEnabled>()(queue, 1);
  // A pooled queue may already be in use.
  const bool counting =
      !properties.pooled && meters_.EnableCounting(agent, device, RealQueue(queue));
  std::lock_guard lock(mutex_);
  Tracked& tracked = queues_[queue->doorbell_signal];
  if (!tracked.shadow) {
    tracked.pooled = properties.pooled;
    tracked.shadow = std::make_unique<ShadowQueue>(queue, device, agents_.NewQueue(device),
                                                   properties.ring_on_device, properties.reread,
                                                   kernels_, watches_);
    tracked.shadow->PrepareForCounters(agent, properties.on_error, counting);
    by_doorbell_.Insert(queue->doorbell_signal, tracked.shadow.get());
  }
  tracked.handles.push_back(queue);
  if (!Find(queue)) by_address_.Insert(Key(queue), tracked.shadow.get());
}

Queues::Tracked Queues::Forget(QueueHeader* queue) {
  std::lock_guard lock(mutex_);
  if (!Find(queue)) return {};
  Tracked& tracked = queues_[queue->doorbell_signal];
  std::vector<QueueHeader*>& handles = tracked.handles;
  handles.erase(std::find(handles.begin(), handles.end(), queue));
  if (!std::count(handles.begin(), handles.end(), queue)) by_address_.Erase(Key(queue));
  if (!handles.empty()) {
    tracked.shadow->UseHandle(handles.front());
    return {};
  }
  by_doorbell_.Erase(queue->doorbell_signal);
  return std::move(queues_.extract(queue->doorbell_signal).mapped());
}

Result Queues::Remove(QueueHeader* queue, Result (*release)(QueueHeader*)) {
  const Tracked last = Forget(queue);
  if (!last.shadow) return release(queue);
  last.shadow->EndDetour();
  // Destroying can take long, and the process may not outlive it.
  last.shadow->HarvestAll(LockWait::kForever);
  const Result result = release(queue);
  last.shadow->AfterDestroy(result == kSuccess && !last.pooled);
  return result;
}

PollPace Queues::Poll() {
  std::lock_guard lock(mutex_);
  PollPace pace = PollPace::kQuiet;
  for (auto& [doorbell, tracked] : queues_) pace = std::max(pace, tracked.shadow->Poll());
  return pace;
}

void Queues::HarvestAll(LockWait lock_wait) {
  if (const auto lock = Acquire(mutex_, lock_wait)) {
    for (auto& [doorbell, tracked] : queues_) tracked.shadow->HarvestAll(lock_wait);
  }
}

void Queues::Abandon() {
  const int64_t deadline_ns = NowNs() + 1000 * kMillisecondNs;
  std::lock_guard lock(mutex_);
  for (auto& [doorbell, tracked] : queues_) {
    by_doorbell_.Erase(doorbell);
    for (const QueueHeader* queue : tracked.handles) by_address_.Erase(Key(queue));
    tracked.shadow->EndDetour();
    tracked.shadow->BeforeShutDown(deadline_ns);
  }
  queues_.clear();
}

}  // namespace halprof::hsa
