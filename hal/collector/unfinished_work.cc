#include "collector/unfinished_work.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace halprof {
namespace {

// As many as sixteen of HIP's queues hold. Only a producer that has gone wrong reaches this.
constexpr size_t kMaxUnfinished = 1 << 18;

}  // namespace

bool UnfinishedWork::Full() const {
  return dispatches_.size() + operations_.size() >= kMaxUnfinished;
}

bool UnfinishedWork::Note(const DispatchEvent& dispatch) {
  Dispatch* entry = Full() ? nullptr : dispatches_.Add(dispatch.event_id);
  if (!entry) return false;
  entry->dispatch = dispatch;
  entry->dispatch.flaw = TimingFlaw::kUnfinished;
  entry->abandoned = false;
  return true;
}

bool UnfinishedWork::Note(const QueueDeviceEvent& operation) {
  QueueDeviceEvent* entry = Full() ? nullptr : operations_.Add(operation.event_id);
  if (entry) *entry = operation;
  return entry;
}

bool UnfinishedWork::End(DispatchEvent& dispatch) {
  Dispatch* entry = dispatches_.Find(dispatch.event_id);
  if (!entry || entry->abandoned) return false;
  if (dispatch.flaw == TimingFlaw::kUnfinished) {
    entry->abandoned = true;
    ++abandoned_;
    return false;
  }
  const auto ending = std::tuple(dispatch.start_tick, dispatch.end_tick, dispatch.flaw);
  dispatch = entry->dispatch;
  std::tie(dispatch.start_tick, dispatch.end_tick, dispatch.flaw) = ending;
  dispatches_.Remove(dispatch.event_id);
  return true;
}

bool UnfinishedWork::End(QueueDeviceEvent& operation) {
  QueueDeviceEvent* entry = operations_.Find(operation.event_id);
  if (!entry) return false;
  entry->start_tick = operation.start_tick;
  entry->end_tick = operation.end_tick;
  operation = *entry;
  operations_.Remove(operation.event_id);
  return true;
}

std::vector<QueueDeviceEvent> UnfinishedWork::TakeOperations() {
  std::vector<QueueDeviceEvent> operations;
  for (const QueueDeviceEvent* operation : operations_.Values()) operations.push_back(*operation);
  operations_ = {};
  std::sort(operations.begin(), operations.end(),
            [](const auto& a, const auto& b) { return a.event_id < b.event_id; });
  return operations;
}

std::vector<DispatchEvent> UnfinishedWork::List(size_t per_queue, int64_t before_ns) const {
  std::vector<const DispatchEvent*> sorted;
  for (const Dispatch* entry : dispatches_.Values()) {
    if (entry->dispatch.submit_time_ns <= before_ns) sorted.push_back(&entry->dispatch);
  }
  std::sort(sorted.begin(), sorted.end(), [](const DispatchEvent* a, const DispatchEvent* b) {
    return std::tie(a->submit_time_ns, a->position) < std::tie(b->submit_time_ns, b->position);
  });
  std::map<std::pair<uint32_t, uint32_t>, size_t> listed;
  std::vector<DispatchEvent> dispatches;
  for (const DispatchEvent* dispatch : sorted) {
    if (listed[{dispatch->device, dispatch->queue}]++ < per_queue) dispatches.push_back(*dispatch);
  }
  return dispatches;
}

}  // namespace halprof
