#include "hsa/flight_list.h"

#include "base/keep_errno.h"
#include "hsa/api_table.h"

namespace halprof::hsa {
namespace {

constexpr int kUnstartedToCheck = 16;

QueueDeviceEvent AsOperation(const FlightList::Flight& flight) {
  const DispatchEvent& timed = flight.record;
  QueueDeviceEvent event;
  event.event_id = timed.event_id;
  event.type = flight.operation;
  event.payload_length = flight.bytes;
  event.device = timed.device;
  event.queue = timed.queue;
  event.submission_id = timed.submission_id;
  event.thread_id = timed.thread_id;
  event.operation_count = 1;
  if (timed.flaw == TimingFlaw::kNone) {
    event.start_tick = timed.start_tick;
    event.end_tick = timed.end_tick;
  }
  return event;
}

}  // namespace

FlightList::FlightList(SignalWatches& watches, size_t max_flights)
    : watches_(watches), max_flights_(max_flights) {}

bool FlightList::FindSpare() {
  // The submitter lands a flight that it needs, so nothing depends on the polling thread.
  if (oldest_ && TryLand(&oldest_, Patience::kForever)) return true;
  if (storage_.size() < max_flights_) {
    spare_ = &storage_.emplace_back();
  } else {
    HarvestAll(Patience::kForever);
  }
  return spare_ != nullptr;
}

FlightList::Flight* FlightList::Prepare(ChunkType type, uint32_t epoch, Handle own_signal) {
  if (!spare_ && !FindSpare()) {
    CountDropped(type);
    return nullptr;
  }
  Flight* flight = spare_;
  if (!own_signal && !flight->pooled_signal) {
    const KeepErrno keep_errno;
    if (Real<SignalCreate>()(1, 0, nullptr, kGpuOnlySignal, &flight->pooled_signal) != kSuccess) {
      flight->pooled_signal = 0;
      CountDropped(type);
      return nullptr;
    }
  }
  Lane& lane = LaneOf(type);
  if (lane.ring.epoch() != epoch) lane.reserved = 0;
  if (!lane.ring.Claim(type, epoch, lane.reserved + 2)) return nullptr;
  lane.reserved += 2;
  spare_ = flight->next;
  flight->type = type;
  flight->session = epoch;
  return flight;
}

void FlightList::Launch(Flight& flight, Packet& packet, uint64_t index) {
  flight.index = index;
  flight.watching = packet.completion_signal != 0;
  if (flight.watching) {
    watches_.Begin(packet.completion_signal, &flight.watch);
  } else {
    packet.completion_signal = flight.pooled_signal;
  }
  Enlist(flight);
}

void FlightList::WatchCopy(Flight& flight, Handle signal) {
  flight.watching = true;
  watches_.Begin(signal, &flight.watch, SignalWatches::Source::kCopy);
}

void FlightList::Enlist(Flight& flight) {
  flight.next = nullptr;
  *end_ = &flight;
  end_ = &flight.next;
  Lane& lane = LaneOf(flight.type);
  if (lane.ring.epoch() != flight.session) return;
  flight.record.flaw = TimingFlaw::kUnfinished;
  flight.record.start_tick = flight.record.end_tick = 0;
  if (flight.type == ChunkType::kDispatchEvents) {
    *lane.ring.Next<DispatchEvent>() = flight.record;
  } else {
    QueueDeviceEvent& note = *lane.ring.Next<QueueDeviceEvent>() = AsOperation(flight);
    note.flags = kOperationNote;
  }
  --lane.reserved;
  lane.ring.PublishRegardless();
}

void FlightList::Retract(Flight& flight) {
  watches_.Retract(flight.watch.signal, &flight.watch);
  Lane& lane = LaneOf(flight.type);
  if (lane.ring.epoch() == flight.session) lane.reserved -= 2;
  flight.next = std::exchange(spare_, &flight);
}

bool FlightList::TryLand(Flight** link, Patience patience) {
  Flight& flight = **link;
  if (flight.watching) {
    if (!watches_.Settled(flight.watch, patience)) return false;
    Land(link, flight.watch.outcome);
    return true;
  }
  SignalMemory& memory = MemoryOf(flight.pooled_signal);
  if (LoadAcquire(memory.value) > 0) return false;
  Land(link, {LoadRelaxed(memory.start_tick), LoadRelaxed(memory.end_tick), TimingFlaw::kNone});
  // Rearmed here, where its line is in cache, and not by the submitter (test/bench/hsa.js). Nobody
  // waits on a pooled signal, so plain stores do. Publishing its next packet releases them.
  StoreRelaxed(memory.start_tick, 0);
  StoreRelaxed(memory.end_tick, 0);
  StoreRelaxed(memory.value, 1);
  return true;
}

void FlightList::Land(Flight** link, const Outcome& outcome) {
  Flight& flight = **link;
  *link = flight.next;
  if (end_ == &flight.next) end_ = link;
  flight.next = std::exchange(spare_, &flight);

  Lane& lane = LaneOf(flight.type);
  if (lane.ring.epoch() != flight.session) return;  // Its session is over.
  flight.record.start_tick = outcome.start_tick;
  flight.record.end_tick = outcome.end_tick;
  flight.record.flaw = outcome.flaw;
  if (flight.type == ChunkType::kDispatchEvents) {
    *lane.ring.Next<DispatchEvent>() = flight.record;
  } else {
    *lane.ring.Next<QueueDeviceEvent>() = AsOperation(flight);
  }
  --lane.reserved;
  lane.ring.PublishRegardless();
}

void FlightList::Harvest(uint64_t read_index, Patience patience) {
  int unstarted = 0;
  for (Flight** link = &oldest_; *link && unstarted < kUnstartedToCheck;) {
    if (TryLand(link, patience)) continue;
    unstarted += (*link)->index >= read_index;
    link = &(*link)->next;
  }
}

void FlightList::Abandon() {
  while (oldest_) {
    if (oldest_->watching) watches_.Cancel(oldest_->watch);
    Land(&oldest_, {0, 0, TimingFlaw::kUnfinished});
  }
}

void FlightList::LeakSignalsInFlight() {
  for (Flight* flight = oldest_; flight; flight = flight->next) {
    if (!flight->watching) flight->pooled_signal = 0;
  }
}

bool FlightList::HasSignalsInFlight() const {
  const Flight* flight = oldest_;
  while (flight && flight->watching) flight = flight->next;
  return flight != nullptr;
}

void FlightList::DestroySignals() {
  for (Flight& flight : storage_) {
    if (flight.pooled_signal) Real<SignalDestroy>()(std::exchange(flight.pooled_signal, 0));
  }
}

}  // namespace halprof::hsa
