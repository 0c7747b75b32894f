#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "hsa/real_queue.h"
#include "hsa/thread_probe.h"

namespace halprof::hsa {

// Whether the process has a HIP that needs a RereadGuard on its queues.
bool HipRereadsSlots();

// Keeps our signals out of HIP's sight. After release 7.2, HIP reads the last slot of a graph's
// batch back just after it has rung the doorbell. It takes a signal there for its own, and may then
// omit a barrier or think the queue idle, which can change the program's results.
//
// So such a packet is recorded at the doorbell as usual, but it is held back from the device, and
// gets its signal only when its thread is past that read. A later reservation by the thread shows
// that, and HIP follows each graph with a barrier. Failing that, the polling thread finds out.
//
// All but NoteReservation need the queue's lock.
class RereadGuard {
 public:
  explicit RereadGuard(uint32_t queue_size);

  // The calling thread has reserved these slots, and has yet to fill them.
  void NoteReservation(uint64_t first, uint64_t count);
  // The calling thread is ringing the doorbell, so its read is still to come.
  void NoteDoorbell();

  // Whether a signal that we put into this valid packet now might be found.
  bool MayBeReread(const Packet& packet, uint64_t index, uint64_t write_index) const;
  // `signal` belongs in the packet at `index`, for which MayBeReread was true.
  void Hold(uint64_t index, Handle signal);

  bool holding() const { return !held_.empty(); }
  // The first packet that the device must not have yet. Only while holding.
  uint64_t first_held() const { return held_.front().index; }
  // Whether the thread that submitted the first held packet has reserved slots since.
  bool FirstIsFollowed(uint64_t write_index) const {
    return IsFollowed(first_held(), held_.front().probe.thread(), write_index);
  }
  bool FirstThreadHasMovedOn() { return held_.front().probe.HasMovedOn(); }
  // Gives the first held packet its signal, and stops holding it.
  void ReleaseFirst(const RealQueue& queue);
  // The device has the held packets after all, so their slots are no longer ours to write.
  void Forget() { held_.clear(); }

 private:
  // Kept at the place of the reservation's last slot.
  struct Reservation {
    uint64_t last = UINT64_MAX;
    ThreadClock thread = 0;
    bool batch = false;
  };
  struct Held {
    uint64_t index;
    Handle signal;
    ThreadProbe probe;
  };

  // Null if no reservation ends at `index`.
  const Reservation* EndingAt(uint64_t index) const;
  bool IsFollowed(uint64_t index, ThreadClock thread, uint64_t write_index) const;

  const uint64_t mask_;
  std::vector<Reservation> reservations_;
  std::deque<Held> held_;
};

}  // namespace halprof::hsa
