#include "hsa/flight_list.h"

#include <algorithm>
#include <utility>

#include "base/keep_errno.h"
#include "hsa/api_table.h"

namespace halprof::hsa {
namespace {

// How many unfinished packets from the read index on Harvest looks past. Firmware may move that
// index only when a packet ends, so these may be running, with later ones finished. But those with
// the barrier bit run one at a time, so a few of them show that the rest are waiting.
constexpr int kUnfinishedToCheck = 1024, kUnfinishedBarrierBitsToCheck = 16;

// Flights and their signals are made many at a time. Made one for each launch, they would lie
// between HIP's commands in the heap, which could then never merge the commands that it frees. That
// slows every later launch (test/bench/hip.js).
constexpr size_t kMostAtOnce = 256;

}  // namespace

FlightList::FlightList(SignalWatches& watches, size_t max_flights)
    : watches_(watches), max_flights_(max_flights) {}

bool FlightList::EnsureSpare(bool needs_signal) {
  // A submitter that needs a flight finishes an old one itself, so it never depends on the polling
  // thread.
  if (spares_.empty() && !(oldest_ && TryFinish(&oldest_, LockWait::kForever))) {
    flight_count_ < max_flights_ ? AddFlights() : HarvestAll(LockWait::kForever);
  }
  if (spares_.empty()) return false;
  if (needs_signal && !spares_.back()->pooled_signal) AddSignals();
  return !needs_signal || spares_.back()->pooled_signal;
}

void FlightList::AddFlights() {
  const KeepErrno keep_errno;
  const size_t count =
      std::min(std::clamp<size_t>(flight_count_, 1, kMostAtOnce), max_flights_ - flight_count_);
  flight_count_ += count;
  if (spares_.capacity() < flight_count_) spares_.reserve(2 * flight_count_);
  for (Flight& flight : blocks_.emplace_back(count)) spares_.push_back(&flight);
}

void FlightList::AddSignals() {
  const KeepErrno keep_errno;
  const auto last =
      spares_.rbegin() + static_cast<ptrdiff_t>(std::min(spares_.size(), kMostAtOnce));
  for (auto spare = spares_.rbegin(); spare != last; ++spare) {
    if ((*spare)->pooled_signal) continue;
    Handle signal;
    if (Real<SignalCreate>()(1, 0, nullptr, kGpuOnlySignal, &signal) != kSuccess) return;
    (*spare)->pooled_signal = signal;
  }
}

void FlightList::WatchCopy(Flight& flight, Handle signal) {
  flight.watching = true;
  watches_.Begin(signal, &flight.watch, SignalWatches::Operation::kCopy);
}

void FlightList::Retract(Flight& flight) {
  watches_.Retract(flight.watch.signal, &flight.watch);
  ReservedRing& target = RingOf(flight.type);
  if (target.ring.epoch() == flight.session) target.reserved -= 2;
  spares_.push_back(&flight);
}

bool FlightList::TryFinish(Flight** link, LockWait lock_wait) {
  Flight& flight = **link;
  if (flight.watching) {
    if (!watches_.Settled(flight.watch, lock_wait)) return false;
    Finish(link, flight.watch.outcome);
    return true;
  }
  SignalMemory& memory = MemoryOf(flight.pooled_signal);
  if (LoadAcquire(memory.value) > 0) {
    // A tool below us may have raised the value, to lower it again when it has read the ticks. The
    // program can exit before then. The device writes the end tick after the start tick.
    const uint64_t end_tick = LoadAcquire(memory.end_tick);
    if (end_tick != 0 && !IndexFunctionsAreRuntimes() && !std::exchange(flight.recorded, true)) {
      RecordEnding(flight, {LoadRelaxed(memory.start_tick), end_tick, TimingFlaw::kNone});
    }
    return false;
  }
  Finish(link, {LoadRelaxed(memory.start_tick), LoadRelaxed(memory.end_tick), TimingFlaw::kNone});
  // Rearmed here, where its line is in cache, and not by the submitter (test/bench/hsa.js). Nobody
  // waits on a pooled signal, so plain stores do. Publishing its next packet releases them.
  StoreRelaxed(memory.start_tick, 0);
  StoreRelaxed(memory.end_tick, 0);
  StoreRelaxed(memory.value, 1);
  return true;
}

void FlightList::Finish(Flight** link, const TickResult& outcome) {
  Flight& flight = **link;
  *link = flight.next;
  if (end_ == &flight.next) end_ = link;
  spares_.push_back(&flight);
  if (!std::exchange(flight.recorded, false)) RecordEnding(flight, outcome);
}

void FlightList::RecordEnding(const Flight& flight, const TickResult& outcome) {
  if (listener_ && flight.type == ChunkType::kDispatchEvents) {
    listener_->OnEnding(flight.event_id, outcome);
  }
  ReservedRing& target = RingOf(flight.type);
  if (target.ring.epoch() != flight.session) return;  // Its session is over.
  const auto end = [&](auto& ending, bool has_ticks) {
    ending.event_id = kEndingTag | flight.event_id;
    ending.start_tick = has_ticks ? outcome.start_tick : 0;
    ending.end_tick = has_ticks ? outcome.end_tick : 0;
  };
  if (flight.type == ChunkType::kDispatchEvents) {
    DispatchEvent& ending = *target.ring.Next<DispatchEvent>();
    end(ending, true);
    ending.flaw = outcome.flaw;
  } else {
    // An operation's record has no place to say that its ticks are flawed.
    end(*target.ring.Next<QueueDeviceEvent>(), outcome.flaw == TimingFlaw::kNone);
  }
  --target.reserved;
  target.ring.PublishRegardless();
}

void FlightList::Harvest(uint64_t read_index, LockWait lock_wait) {
  int unfinished = 0, barrier_bits = 0;
  for (Flight** link = &oldest_; *link;) {
    if (TryFinish(link, lock_wait)) continue;
    if ((*link)->index >= read_index) {
      barrier_bits += (*link)->barrier_bit;
      if (++unfinished == kUnfinishedToCheck) return;
      if (barrier_bits == kUnfinishedBarrierBitsToCheck) return;
    }
    link = &(*link)->next;
  }
}

void FlightList::Abandon() {
  while (oldest_) {
    if (oldest_->watching) watches_.Cancel(oldest_->watch);
    Finish(&oldest_, {0, 0, TimingFlaw::kUnfinished});
  }
}

void FlightList::AbandonNewest(uint64_t index) {
  Flight** link = &oldest_;
  while (*link && (*link)->next) link = &(*link)->next;
  if (!*link || (*link)->index != index || !(*link)->watching) return;
  watches_.Cancel((*link)->watch);
  Finish(link, {0, 0, TimingFlaw::kUnfinished});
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
  for (std::vector<Flight>& block : blocks_) {
    for (Flight& flight : block) {
      if (flight.pooled_signal) Real<SignalDestroy>()(std::exchange(flight.pooled_signal, 0));
    }
  }
}

}  // namespace halprof::hsa
