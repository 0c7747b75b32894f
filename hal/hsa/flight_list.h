#pragma once

#include <cstdint>
#include <deque>

#include "hsa/signal_watches.h"
#include "producer/ring_writer.h"

namespace halprof::hsa {

// One queue's timed packets, or a process's copies, from their submission until their ticks are in
// a ring.
//
// A packet is timed only if the ring has room for its completion and for that of every earlier
// one, so finishing never fails. It is also noted in the ring at once, so that the collector can
// name it if it never finishes. The owner's lock guards everything here.
class FlightList {
 public:
  FlightList(SignalWatches& watches, size_t max_flights);

  struct Flight {
    // A barrier or a copy uses only the fields that a QueueDeviceEvent also has, and these two.
    DispatchEvent record;
    QueueEventType operation = QueueEventType::kBarrier;
    uint64_t bytes = 0;

    uint32_t epoch() const { return session; }

   private:
    friend class FlightList;
    ChunkType type = {};
    uint32_t session = 0;
    uint64_t index = 0;
    Handle pooled_signal = 0;  // Made on first need, and kept at 1 with no ticks.
    bool watching = false;     // The packet has the program's signal, not the pooled one.
    Watch watch;
    Flight* next = nullptr;
  };

  // Takes a flight for the caller to describe and Launch. Null if there is no room or no signal,
  // which is counted as a drop, and then the packet must go unchanged.
  Flight* Prepare(ChunkType type, uint32_t epoch, Handle own_signal);
  // Gives the packet a pooled signal if it has none, or else watches its own.
  void Launch(Flight& flight, Packet& packet, uint64_t index);
  // A copy is launched in two steps, around the runtime's call: WatchCopy, then Enlist or Retract.
  void WatchCopy(Flight& flight, Handle signal);
  void Enlist(Flight& flight);
  void Retract(Flight& flight);
  void CountFiltered(uint32_t epoch) {
    if (dispatches_.ring.epoch() != epoch) dispatches_.reserved = 0;
    dispatches_.ring.CountFiltered(ChunkType::kDispatchEvents, epoch);
  }

  // Records what has finished. Packets from `read_index` on have most likely not started, so it
  // gives up after a few of those.
  void Harvest(uint64_t read_index, Patience patience);
  void HarvestAll(Patience patience) { Harvest(UINT64_MAX, patience); }
  // Says that whatever is left will never finish.
  void Abandon();
  // Leaves the pooled signals of packets in flight to the device, for good.
  void LeakSignalsInFlight();
  bool HasSignalsInFlight() const;
  // Once the device can no longer touch them.
  void DestroySignals();

  bool empty() const { return oldest_ == nullptr; }

 private:
  struct Lane {
    RingWriter ring;
    uint32_t reserved = 0;  // Slots kept for notes and completions.
  };

  Lane& LaneOf(ChunkType type) {
    return type == ChunkType::kDispatchEvents ? dispatches_ : operations_;
  }
  bool FindSpare();
  // Lands the flight at `*link` if it has finished.
  bool TryLand(Flight** link, Patience patience);
  void Land(Flight** link, const Outcome& outcome);

  SignalWatches& watches_;
  const size_t max_flights_;
  Lane dispatches_, operations_;
  std::deque<Flight> storage_;
  Flight* spare_ = nullptr;
  Flight* oldest_ = nullptr;
  Flight** end_ = &oldest_;
};

}  // namespace halprof::hsa
