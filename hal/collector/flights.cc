#include "collector/flights.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace halprof {
namespace {

// Sixteen of HIP's queues, all full. Only a producer that has gone wrong reaches it.
constexpr size_t kMaxFlights = 1 << 18;

}  // namespace

bool Flights::Full() const { return flights_.size() + operations_.size() >= kMaxFlights; }

bool Flights::Note(const DispatchEvent& dispatch) {
  if (Full()) return false;
  const auto [flight, added] = flights_.try_emplace(dispatch.event_id, Flight{dispatch, false});
  flight->second.dispatch.flaw = TimingFlaw::kUnfinished;
  return added;
}

bool Flights::Note(const QueueDeviceEvent& operation) {
  return !Full() && operations_.try_emplace(operation.event_id, operation).second;
}

bool Flights::End(DispatchEvent& dispatch) {
  const auto found = flights_.find(dispatch.event_id);
  if (found == flights_.end() || found->second.abandoned) return false;
  Flight& flight = found->second;
  if (dispatch.flaw == TimingFlaw::kUnfinished) {
    flight.abandoned = true;
    ++abandoned_;
    return false;
  }
  flight.dispatch.start_tick = dispatch.start_tick;
  flight.dispatch.end_tick = dispatch.end_tick;
  flight.dispatch.flaw = dispatch.flaw;
  dispatch = flight.dispatch;
  flights_.erase(found);
  return true;
}

bool Flights::End(QueueDeviceEvent& operation) {
  const auto found = operations_.find(operation.event_id);
  if (found == operations_.end()) return false;
  found->second.start_tick = operation.start_tick;
  found->second.end_tick = operation.end_tick;
  operation = found->second;
  operations_.erase(found);
  return true;
}

std::vector<QueueDeviceEvent> Flights::TakeOperations() {
  std::vector<QueueDeviceEvent> operations;
  for (const auto& [id, operation] : std::exchange(operations_, {}))
    operations.push_back(operation);
  return operations;
}

std::vector<DispatchEvent> Flights::List(size_t per_queue, int64_t before_ns) const {
  std::vector<const DispatchEvent*> sorted;
  for (const auto& [id, flight] : flights_) {
    if (flight.dispatch.submit_time_ns <= before_ns) sorted.push_back(&flight.dispatch);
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
