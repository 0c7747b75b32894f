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

bool Flights::Note(const DispatchEvent& dispatch) {
  const auto [flight, added] = flights_.try_emplace(dispatch.event_id, Flight{dispatch, false});
  if (!added && !std::exchange(flight->second.abandoned, true)) ++abandoned_;
  if (flights_.size() <= kMaxFlights) return true;
  flights_.erase(flight);
  return false;
}

void Flights::Finish(uint64_t event_id) {
  const auto flight = flights_.find(event_id);
  if (flight == flights_.end()) return;
  abandoned_ -= flight->second.abandoned;
  flights_.erase(flight);
}

bool Flights::Note(const QueueDeviceEvent& operation) {
  if (flights_.size() + operations_.size() >= kMaxFlights) return false;
  operations_[operation.event_id] = operation;
  return true;
}

std::vector<QueueDeviceEvent> Flights::TakeOperations() {
  std::vector<QueueDeviceEvent> operations;
  for (const auto& [id, operation] : std::exchange(operations_, {})) {
    operations.emplace_back(operation).flags = 0;
  }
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
