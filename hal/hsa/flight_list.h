#pragma once

#include <cstdint>
#include <new>
#include <type_traits>
#include <vector>

#include "base/prefetch.h"
#include "base/rare.h"
#include "hsa/packets.h"
#include "hsa/signal_watches.h"
#include "producer/ring_writer.h"

namespace halprof::hsa {

// Hears the ticks of each dispatch as it is recorded, with the FlightList's lock held.
class EndingListener {
 public:
  virtual void OnEnding(uint64_t event_id, const TickResult& outcome) = 0;

 protected:
  ~EndingListener() = default;
};

// One queue's timed packets, or a process's copies, from their submission until their ticks are in
// a ring. Each is a flight. The device writes a flight's ticks into its completion signal, which is
// the program's own or one from our pool.
//
// A packet is timed only if the ring has room for its note and its ending (protocol/ring.h), and
// for the ending of every earlier one, so finishing never fails. The owner's lock guards everything
// here. The submitter's part is inline, and writes one cache line of ours (test/bench/hsa.js).
class FlightList {
 public:
  FlightList(SignalWatches& watches, size_t max_flights);

  class alignas(64) Flight {
   public:
    uint32_t epoch() const { return session; }

   private:
    friend class FlightList;
    ChunkType type = {};
    bool watching = false;  // It has the program's signal, and not the pooled one.
    bool barrier_bit = false;
    uint32_t session = 0;
    uint64_t event_id = 0;
    uint64_t index = 0;
    Handle pooled_signal = 0;  // Made on first need, and kept at 1 with no ticks.
    Flight* next = nullptr;
    bool recorded = false;  // Its ending is in the ring, and it waits only for its pooled signal.
    Watch watch;
  };

  // Takes a flight. Null if there is no room or no signal, which is counted as a drop, and then
  // the packet must go unchanged. Attach or WatchCopy must follow, and then Enlist or Retract.
  Flight* Prepare(ChunkType type, uint32_t epoch, Handle own_signal);
  // Gives the packet a pooled signal if it has none, or else watches its own.
  void Attach(Flight& flight, Packet& packet, uint64_t index);
  void WatchCopy(Flight& flight, Handle signal);
  // Notes the flight in the ring. `Note` is DispatchNote or QueueDeviceEvent, and `describe(Note&)`
  // fills in all but the id and the ticks.
  template <typename Note, typename Describe>
  void Enlist(Flight& flight, uint64_t event_id, Describe describe);
  void Retract(Flight& flight);
  void CountFiltered(uint32_t epoch) {
    if (dispatches_.ring.epoch() != epoch) dispatches_.reserved = 0;
    dispatches_.ring.CountFiltered(ChunkType::kDispatchEvents, epoch);
  }

  void set_listener(EndingListener* listener) { listener_ = listener; }

  // Records the flights that have finished. It stops looking once the rest have most likely not
  // started.
  void Harvest(uint64_t read_index, LockWait lock_wait);
  void HarvestAll(LockWait lock_wait) { Harvest(UINT64_MAX, lock_wait); }
  void NudgeEarly() {
    dispatches_.ring.NudgeEarly();
    operations_.ring.NudgeEarly();
  }
  // Records every remaining flight as one that will never finish.
  void Abandon();
  // Abandons only the newest flight, if it is the packet at `index` and has the program's signal.
  void AbandonNewest(uint64_t index);
  // Leaves the pooled signals of packets in flight to the device, for good.
  void LeakSignalsInFlight();
  bool HasSignalsInFlight() const;
  // Destroys the pooled signals. Call it only once the device can no longer write to them.
  void DestroySignals();

 private:
  struct ReservedRing {
    RingWriter ring;
    uint32_t reserved = 0;  // Slots kept for notes and endings.
  };

  ReservedRing& RingOf(ChunkType type) {
    return type == ChunkType::kDispatchEvents ? dispatches_ : operations_;
  }
  // Makes sure of a spare flight, with a pooled signal if one is needed.
  __attribute__((cold)) bool EnsureSpare(bool needs_signal);
  void AddFlights();
  void AddSignals();
  // If the flight at `*link` has finished, records its ending and makes it spare.
  bool TryFinish(Flight** link, LockWait lock_wait);
  void Finish(Flight** link, const TickResult& outcome);
  void RecordEnding(const Flight& flight, const TickResult& outcome);

  SignalWatches& watches_;
  const size_t max_flights_;
  EndingListener* listener_ = nullptr;
  ReservedRing dispatches_, operations_;
  std::vector<std::vector<Flight>> blocks_;
  size_t flight_count_ = 0;
  std::vector<Flight*> spares_;  // A stack. It has room for every flight.
  Flight* oldest_ = nullptr;
  Flight** end_ = &oldest_;
};

inline FlightList::Flight* FlightList::Prepare(ChunkType type, uint32_t epoch, Handle own_signal) {
  const bool ready = !spares_.empty() && (own_signal || spares_.back()->pooled_signal);
  if (!ready && !EnsureSpare(!own_signal)) {
    CountDropped(type);
    return nullptr;
  }
  ReservedRing& target = RingOf(type);
  if (RARE(target.ring.epoch() != epoch)) target.reserved = 0;
  if (!target.ring.Claim(type, epoch, target.reserved + 2)) return nullptr;
  target.reserved += 2;
  Flight* flight = spares_.back();
  spares_.pop_back();
  // The polling thread had both last, and a line can take longer to come than a submit lasts.
  if (spares_.size() >= 16) {
    PrefetchToWrite(spares_.end()[-4]);
    __builtin_prefetch(&spares_.end()[-16]);
  }
  flight->type = type;
  flight->session = epoch;
  return flight;
}

inline void FlightList::Attach(Flight& flight, Packet& packet, uint64_t index) {
  flight.index = index;
  flight.barrier_bit = HasBarrierBit(packet);
  flight.watching = packet.completion_signal != 0;
  if (RARE(flight.watching)) {
    watches_.Begin(packet.completion_signal, &flight.watch);
  } else {
    packet.completion_signal = flight.pooled_signal;
  }
}

template <typename Note, typename Describe>
void FlightList::Enlist(Flight& flight, uint64_t event_id, Describe describe) {
  flight.event_id = event_id;
  flight.next = nullptr;
  *end_ = &flight;
  end_ = &flight.next;
  constexpr bool kIsDispatch = std::is_same_v<Note, DispatchNote>;
  using Record = std::conditional_t<kIsDispatch, DispatchEvent, QueueDeviceEvent>;
  ReservedRing& target = kIsDispatch ? dispatches_ : operations_;
  if (RARE(target.ring.epoch() != flight.session)) return;
  Record* slot = target.ring.Next<Record>();
  Note& note = *new (slot) Note;
  note.event_id = kNoteTag | event_id;
  describe(note);
  --target.reserved;
  target.ring.PublishRegardless();
  RingWriter::PrefetchAfter(slot);
}

}  // namespace halprof::hsa
