#include "hsa/reread_guard.h"

#include <algorithm>
#include <cstdio>

#include "base/libraries.h"
#include "hsa/packets.h"

namespace halprof::hsa {
namespace {

// How many times round the queue reservations are remembered. One reservation can be longer than
// that, but those that wait behind one another end within a few laps.
constexpr uint64_t kLaps = 4;

bool IsRereadingHip(const std::string& path) {
  int major, minor;
  if (sscanf(FileName(ResolvedPath(path)).c_str(), "libamdhip64.so.%d.%d", &major, &minor) == 2) {
    return major > 7 || (major == 7 && minor > 2);
  }
  // A Python package drops the version from the file name. But its HIP comes with a matching ROCr,
  // and ROCr gained counted queues after 7.2.
  return Real<CountedQueueAcquire>() != nullptr;
}

}  // namespace

bool HipRereadsSlots() {
  const std::vector<std::string> paths = LoadedLibraries({"libamdhip64"});
  return std::any_of(paths.begin(), paths.end(), IsRereadingHip);
}

RereadGuard::RereadGuard(uint32_t queue_size)
    : mask_(kLaps * queue_size - 1), reservations_(mask_ + 1) {}

void RereadGuard::NoteReservation(uint64_t first, uint64_t count) {
  if (count == 0) return;
  const uint64_t last = first + count - 1;
  Reservation& reservation = reservations_[last & mask_];
  StoreRelaxed(reservation.thread, CurrentThreadClock());
  StoreRelaxed(reservation.batch, count > 1);
  StoreRelease(reservation.last, last);  // Pairs with EndingAt.
}

void RereadGuard::NoteDoorbell() {
  if (holding() && held_.front().probe.thread() == CurrentThreadClock()) {
    held_.front().probe.Restart();
  }
}

const RereadGuard::Reservation* RereadGuard::EndingAt(uint64_t index) const {
  const Reservation& reservation = reservations_[index & mask_];
  return LoadAcquire(reservation.last) == index ? &reservation : nullptr;
}

bool RereadGuard::IsFollowed(uint64_t index, ThreadClock thread, uint64_t write_index) const {
  const uint64_t end = std::min(write_index, index + mask_);
  for (uint64_t later = index + 1; later < end; ++later) {
    const Reservation* reservation = EndingAt(later);
    if (reservation && LoadRelaxed(reservation->thread) == thread) return true;
  }
  return false;
}

bool RereadGuard::MayBeReread(const Packet& packet, uint64_t index, uint64_t write_index) const {
  const Reservation* reservation = EndingAt(index);
  if (!reservation || packet.completion_signal) return false;
  // A batch of one looks like a plain launch, and those must not all be held. HIP omits its barrier
  // only if the packet releases to the whole system, which few plain launches do.
  if (!LoadRelaxed(reservation->batch) && !ReleasesToSystem(packet)) return false;
  return !IsFollowed(index, LoadRelaxed(reservation->thread), write_index);
}

void RereadGuard::Hold(uint64_t index, Handle signal) {
  held_.push_back({index, signal, ThreadProbe(LoadRelaxed(reservations_[index & mask_].thread))});
}

void RereadGuard::ReleaseFirst(const RealQueue& queue) {
  const Held& held = held_.front();
  // A device that goes by the program's own doorbell may have taken the packet already.
  if (queue.read_index() <= held.index) queue.PacketAt(held.index).completion_signal = held.signal;
  held_.pop_front();
}

}  // namespace halprof::hsa
