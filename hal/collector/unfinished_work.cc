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
  if (Full()) return false;
  const auto [entry, added] = dispatches_.try_emplace(dispatch.event_id, Dispatch{dispatch, false});
  entry->second.dispatch.flaw = TimingFlaw::kUnfinished;
  return added;
}

bool UnfinishedWork::Note(const QueueDeviceEvent& operation) {
  return !Full() && operations_.try_emplace(operation.event_id, operation).second;
}

bool UnfinishedWork::End(DispatchEvent& dispatch) {
  const auto found = dispatches_.find(dispatch.event_id);
  if (found == dispatches_.end() || found->second.abandoned) return false;
  Dispatch& entry = found->second;
  if (dispatch.flaw == TimingFlaw::kUnfinished) {
    entry.abandoned = true;
    ++abandoned_;
    return false;
  }
  entry.dispatch.start_tick = dispatch.start_tick;
  entry.dispatch.end_tick = dispatch.end_tick;
  entry.dispatch.flaw = dispatch.flaw;
  dispatch = entry.dispatch;
  dispatches_.erase(found);
  return true;
}

bool UnfinishedWork::End(QueueDeviceEvent& operation) {
  const auto found = operations_.find(operation.event_id);
  if (found == operations_.end()) return false;
  found->second.start_tick = operation.start_tick;
  found->second.end_tick = operation.end_tick;
  operation = found->second;
  operations_.erase(found);
  return true;
}

std::vector<QueueDeviceEvent> UnfinishedWork::TakeOperations() {
  std::vector<QueueDeviceEvent> operations;
  for (const auto& [id, operation] : std::exchange(operations_, {}))
    operations.push_back(operation);
  return operations;
}

std::vector<DispatchEvent> UnfinishedWork::List(size_t per_queue, int64_t before_ns) const {
  std::vector<const DispatchEvent*> sorted;
  for (const auto& [id, entry] : dispatches_) {
    if (entry.dispatch.submit_time_ns <= before_ns) sorted.push_back(&entry.dispatch);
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
