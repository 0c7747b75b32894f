#include "producer/ring_writer.h"

#include <algorithm>

#include "base/keep_errno.h"
#include "producer/connection.h"

namespace halprof {
namespace {

constexpr uint32_t kWindow = 1024;
constexpr uint32_t kFirstCapacity = 1 << 12;
constexpr uint32_t kMaxGrownCapacity = 1 << 18;
constexpr uint32_t kBackoffAttempts = 256;

// The ring memory that has been taken from Control::granted_ring_bytes, in the low bits, and the
// generation of the connection that granted it.
uint64_t g_taken;
constexpr int kGenerationShift = 48;

// Takes the memory for the largest ring that leaves room for the process's other writers.
uint32_t TakeGrant(ChunkType type, uint32_t least, uint32_t most, bool fixed) {
  const uint64_t tag = uint64_t{Connection::generation()} << kGenerationShift;
  for (uint64_t seen = LoadRelaxed(g_taken);;) {
    const uint64_t taken = (seen ^ tag) >> kGenerationShift ? 0 : seen ^ tag;
    const uint64_t granted = LoadRelaxed(g_control.granted_ring_bytes);
    const uint64_t available = granted - std::min(granted, taken);
    uint32_t capacity = most;
    while (capacity / 2 >= least && RingBytes(type, capacity) > available / (fixed ? 1 : 4)) {
      capacity /= 2;
    }
    if (capacity < least || RingBytes(type, capacity) > available) return 0;
    if (__atomic_compare_exchange_n(&g_taken, &seen, tag | (taken + RingBytes(type, capacity)),
                                    false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      return capacity;
    }
  }
}

}  // namespace

bool RingWriter::Open(ChunkType type, uint32_t epoch, uint32_t least, uint32_t most) {
  if (backoff_ > 0) {
    --backoff_;
    return false;
  }
  const uint32_t generation = Connection::generation();
  const uint32_t capacity = TakeGrant(type, least, most, LoadRelaxed(g_control.ring_capacity));
  if (capacity == 0) return false;
  Message message(MessageKind::kRing, capacity);
  message.type = static_cast<uint32_t>(type);
  message.epoch = epoch;
  Descriptor fd;
  Mapping memory;
  if (!Mapping::CreateShared("halprof-ring", RingBytes(type, capacity), &fd, &memory).ok() ||
      !Connection::Get().Send(message, {fd.get()})) {
    if (generation == Connection::generation()) AddRelaxed(g_taken, -RingBytes(type, capacity));
    backoff_ = kBackoffAttempts;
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
  const uint32_t fixed = std::min(LoadRelaxed(g_control.ring_capacity), kMaxRingSlots);
  if (epoch == epoch_ && sealed_) return false;
  if (epoch != epoch_) {
    // A record that is late for its session must not cost the next one its ring, or a drop.
    const auto late = [&] {
      const uint32_t gate = GateEpoch(type);
      return gate == 0 || (gate != epoch && gate != kUnsettledEpoch && epoch != kUnsettledEpoch);
    };
    if (late()) return false;
    Close();
    uint32_t most = fixed ? fixed : kFirstCapacity;
    while (!fixed && most < slots) most *= 2;
    const uint32_t least = std::min(most, std::max(slots, kMinRingSlots));
    if (epoch == kUnsettledEpoch || !Open(type, epoch, least, most)) {
      if (!late()) CountDropped(type);
      return false;
    }
  }
  NudgeAbove(mask_ / 2);
  uint32_t used = Used();
  if (mask_ + 1 - used < slots) {
    const uint32_t least = std::max(2 * (mask_ + 1), slots);
    uint32_t most = 4 * (mask_ + 1);
    while (most < slots) most *= 2;
    if (fixed || !Open(type, epoch, least, std::min(most, kMaxGrownCapacity))) {
      if (GateEpoch(type) == epoch)
        StoreRelaxed(header_->dropped, LoadRelaxed(header_->dropped) + 1);
      return false;
    }
    used = 0;
  }
  limit_ = position_ + std::min(mask_ + 1 - used, slots + kWindow);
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

bool RingWriter::Seal() {
  // The collector may read a later record before it learns that the ring ended here.
  sealed_ = true;
  limit_ = position_;
  return static_cast<int32_t>(SealRing(*header_, position_) - position_) >= 0;
}

void RingWriter::CountFiltered(ChunkType type, uint32_t epoch) {
  if (epoch == epoch_ || Refill(type, epoch, 0)) {
    StoreRelaxed(header_->filtered, LoadRelaxed(header_->filtered) + 1);
  }
}

}  // namespace halprof
