#include "producer/ring_writer.h"

#include <algorithm>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "producer/connection.h"

namespace halprof {
namespace {

// Slots claimed at a time. They keep their memory when the ring is retired.
constexpr uint32_t kWindow = 256;
// Enough for a busy writer to go on while a nudge wakes the collector.
constexpr uint32_t kBusyCapacity = 1 << 12;
constexpr uint32_t kMaxGrownCapacity = 1 << 18;
constexpr int64_t kRetryAfterNs = 2 * kMillisecondNs;

// The ring memory that has been taken from Control::granted_ring_bytes, in the low bits, and the
// generation of the connection that granted it.
uint64_t g_taken;
constexpr int kGenerationShift = 48;

uint32_t PowerOfTwoFor(uint32_t slots, uint32_t least) {
  while (least < slots) least *= 2;
  return least;
}

// Takes the memory for a ring of `least` to `most` slots, and returns its capacity or 0. Beyond
// `least`, it keeps within `wanted_bytes` and leaves room for the process's other writers.
// Where `ulimit -f` forbids even `least`, it settles for any ring that holds `slots`.
uint32_t TakeGrant(ChunkType type, uint32_t slots, uint32_t least, uint32_t most,
                   uint64_t wanted_bytes) {
  const uint64_t tag = uint64_t{Connection::generation()} << kGenerationShift;
  const bool fixed = LoadRelaxed(g_control.ring_capacity);
  for (uint64_t seen = LoadRelaxed(g_taken);;) {
    const uint64_t taken = (seen ^ tag) >> kGenerationShift ? 0 : seen ^ tag;
    const uint64_t granted = LoadRelaxed(g_control.granted_ring_bytes);
    const uint64_t available = granted - std::min(granted, taken);
    if (least > most || RingBytes(type, least) > available) return 0;
    const uint64_t allowed = MaxSharedBytes();
    const uint64_t limit = std::min({wanted_bytes, available / (fixed ? 1 : 4), allowed});
    uint32_t capacity = most;
    while (capacity / 2 >= least && RingBytes(type, capacity) > limit) capacity /= 2;
    const uint32_t smallest = PowerOfTwoFor(slots, kMinRingSlots);
    while (capacity > smallest && RingBytes(type, capacity) > allowed) capacity /= 2;
    if (__atomic_compare_exchange_n(&g_taken, &seen, tag | (taken + RingBytes(type, capacity)),
                                    false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      return capacity;
    }
  }
}

}  // namespace

bool RingWriter::OpenFirst(ChunkType type, uint32_t epoch, uint32_t slots) {
  if (retry_ns_ && NowNs() < retry_ns_) return false;
  const uint32_t fixed = std::min(LoadRelaxed(g_control.ring_capacity), kMaxRingSlots);
  const uint32_t most = fixed ? fixed : PowerOfTwoFor(slots, kFirstRingSlots);
  const uint32_t least = std::min(most, PowerOfTwoFor(slots, kMinRingSlots));
  const uint64_t wanted_bytes = fixed ? UINT64_MAX : LoadRelaxed(g_control.max_first_ring_bytes);
  return Open(type, epoch, TakeGrant(type, slots, least, most, wanted_bytes));
}

bool RingWriter::Grow(ChunkType type, uint32_t slots) {
  // For a busy writer, a second ring that is no larger is still better than a drop.
  const uint32_t least = PowerOfTwoFor(slots, std::min(2 * (mask_ + 1), kBusyCapacity));
  const uint32_t most = PowerOfTwoFor(slots, std::max(4 * (mask_ + 1), kBusyCapacity));
  const uint64_t wanted_bytes = LoadRelaxed(g_control.max_grown_ring_bytes);
  if (LoadRelaxed(g_control.ring_capacity) || RingBytes(type, least) > wanted_bytes) return false;
  if (retry_ns_ && NowNs() < retry_ns_) return false;
  return Open(type, epoch_,
              TakeGrant(type, slots, least, std::min(most, kMaxGrownCapacity), wanted_bytes));
}

bool RingWriter::Open(ChunkType type, uint32_t epoch, uint32_t capacity) {
  retry_ns_ = mishap_ = 0;
  if (capacity == 0) return false;
  const uint32_t generation = Connection::generation();
  Message message(MessageKind::kRing, capacity);
  message.type = static_cast<uint32_t>(type);
  message.epoch = epoch;
  Descriptor fd;
  Mapping memory;
  const size_t bytes = RingBytes(type, capacity);
  if (!Mapping::CreateShared("halprof-ring", bytes, &fd, &memory).ok()) {
    mishap_ = fd || bytes > MaxSharedBytes() ? kNoSharedMemory : kNoDescriptor;
  }
  if (mishap_ || !Connection::Get().Send(message, {fd.get()})) {
    if (generation == Connection::generation()) AddRelaxed(g_taken, -bytes);
    retry_ns_ = NowNs() + kRetryAfterNs;
    return false;
  }
  // The collector reads its sockets after it closes the gate, so it is now sure to find this ring.
  if (GateEpoch(type) != epoch) return false;
  Close();
  memory_ = std::move(memory);
  header_ = reinterpret_cast<RingHeader*>(memory_.data());
  slots_ = memory_.data() + sizeof(RingHeader);
  slot_bytes_ = ShapeOf(type).size;
  mask_ = capacity - 1;
  epoch_ = epoch;
  generation_ = generation;
  return true;
}

void RingWriter::Close() {
  // After a fork the ring is the parent's.
  if (header_ && generation_ == Connection::generation()) StoreRelease(header_->closed, 1);
  memory_ = {};
  header_ = nullptr;
  epoch_ = position_ = limit_ = nudged_at_ = 0;
  sealed_ = false;
}

bool RingWriter::Refill(ChunkType type, uint32_t epoch, uint32_t slots) {
  const KeepErrno keep_errno;
  // A record is late if its session has ended. It must not close the next session's ring, or count
  // as a drop there.
  const auto late = [&] {
    const uint32_t gate = GateEpoch(type);
    return gate == 0 || (gate != epoch && gate != kUnsettledEpoch && epoch != kUnsettledEpoch);
  };
  const auto drop = [&] {
    if (late()) return false;
    if (mishap_) NoteMishap(static_cast<Mishap>(mishap_));
    if (header_ && GateEpoch(type) == epoch_) {
      StoreRelaxed(header_->dropped, LoadRelaxed(header_->dropped) + 1);
    } else {
      CountDropped(type);
    }
    return false;
  };
  if (epoch == epoch_ && sealed_) return GateEpoch(type) == kUnsettledEpoch && drop();
  if (epoch != epoch_) {
    if (late()) return false;
    Close();
    if (epoch == kUnsettledEpoch || !OpenFirst(type, epoch, slots)) return drop();
  }
  // A small ring would be full before a nudge had any effect, so it grows at half full. The message
  // that announces the new ring wakes the collector as well.
  if (mask_ + 1 < kBusyCapacity && Used() > mask_ / 2) Grow(type, slots);
  NudgeAbove(mask_ / 2);
  if (Extend(slots)) return true;
  LoadRelaxed(header_->retired) ? OpenFirst(type, epoch, slots) : Grow(type, slots);
  return Extend(slots) || drop();
}

bool RingWriter::Extend(uint32_t slots) {
  const uint32_t free = mask_ + 1 - Used();
  if (free < slots) return false;
  const uint32_t limit = position_ + std::min(free, slots + std::min(kWindow, mask_ / 4));
  StoreSeqCst(header_->claimed_position, limit);
  const uint32_t retired = LoadSeqCst(header_->retired);
  if (retired && !(retired == kRetired && mishap_)) return false;
  limit_ = limit;
  return true;
}

uint32_t RingWriter::Used() const {
  // Pairs with the collector's store after it has copied the slots.
  return std::min(position_ - LoadAcquire(header_->read_position), mask_ + 1);
}

void RingWriter::NudgeAbove(uint32_t slots) {
  if (LoadRelaxed(g_control.ring_capacity) || Used() <= slots) return;
  if (position_ - nudged_at_ <= mask_ / 8) return;
  nudged_at_ = position_;
  Connection::Get().Send(Message(MessageKind::kNudge));
}

void RingWriter::NudgeEarly() {
  if (header_ && generation_ == Connection::generation()) NudgeAbove(mask_ / 4);
}

void RingWriter::AppendText(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += slot_bytes_) {
    text.copy(reinterpret_cast<char*>(slots_) + size_t{position_++ & mask_} * slot_bytes_,
              slot_bytes_, at);
  }
}

bool RingWriter::Seal(ChunkType type) {
  // No more is written here: the collector might read a later record before it learns of the seal.
  sealed_ = true;
  limit_ = position_;
  if (static_cast<int32_t>(SealRing(*header_, position_) - position_) >= 0) return true;
  // The connection broke while the session went on.
  if (GateEpoch(type) == kUnsettledEpoch) CountDropped(type);
  return false;
}

void RingWriter::CountFiltered(ChunkType type, uint32_t epoch) {
  if (epoch == epoch_ || Refill(type, epoch, 0)) {
    StoreRelaxed(header_->filtered, LoadRelaxed(header_->filtered) + 1);
  }
}

}  // namespace halprof
