#pragma once

#include <cstdint>
#include <string_view>

#include "base/prefetch.h"
#include "base/shared_memory.h"
#include "producer/control_block.h"
#include "protocol/ring.h"

namespace halprof {

// The producer's end of a ring (protocol/ring.h), for one writer at a time. It opens a small ring
// for each session on first use, a larger one for a burst if the collector has granted the memory,
// and a small one again when the collector has retired that. Claim and Publish take no lock and
// make no system call while there is room; every few hundred slots they look at the collector's
// position, and nudge it if it has fallen behind.
class RingWriter {
 public:
  RingWriter() = default;
  RingWriter(const RingWriter&) = delete;
  ~RingWriter() { Close(); }

  // Makes sure of `slots` free slots in the ring of session `epoch`, which must not be 0. If there
  // are none, counts one dropped record and returns false.
  bool Claim(ChunkType type, uint32_t epoch, uint32_t slots = 1) {
    return (epoch == epoch_ && limit_ - position_ >= slots) || Refill(type, epoch, slots);
  }

  // The next claimed slot.
  template <typename Record>
  Record* Next() {
    return reinterpret_cast<Record*>(slots_) + (position_++ & mask_);
  }
  // Starts to fetch a slot a little past `slot`, which Next returned. The collector's core read it
  // last. Near the end of the ring this fetches nothing useful, and does no harm.
  template <typename Record>
  static void PrefetchAfter(const Record* slot) {
    const uintptr_t ahead = reinterpret_cast<uintptr_t>(slot) + 5 * sizeof(Record);
    for (size_t at = 0; at < sizeof(Record); at += 64) {
      PrefetchToWrite(reinterpret_cast<const void*>(ahead + at));
    }
  }
  // Claims and fills the slots of a record whose spans cover `text`, in order. Returns as Claim
  // does.
  template <typename Record>
  bool WriteWithText(ChunkType type, uint32_t epoch, const Record& record, std::string_view text) {
    const auto bytes = static_cast<uint32_t>(text.size());
    if (!Claim(type, epoch, 1 + SlotsFor(bytes, sizeof record))) return false;
    *Next<Record>() = record;
    AppendText(text);
    return true;
  }

  // Hands the slots filled so far to the collector. False if the session ended first, without them.
  bool Publish(ChunkType type) {
    StoreSeqCst(header_->write_position, position_);
    return GateEpoch(type) == epoch_ || Seal(type);
  }
  // As Publish, without its fence and its answer. It is for a writer that need not know whether the
  // record was in time, or that completes records after the gate closes.
  void PublishRegardless() { StoreRelease(header_->write_position, position_); }

  // For the polling thread: nudges the collector at a quarter full, which spares the program's
  // thread the system call that it would make at half (test/bench/hsa.js).
  void NudgeEarly();

  __attribute__((cold)) void CountFiltered(ChunkType type, uint32_t epoch);

  // The session of the open ring, or 0.
  uint32_t epoch() const { return epoch_; }
  void Close();

 private:
  void AppendText(std::string_view text);
  // The slow path of Claim: opens, grows or replaces the ring, or counts a drop.
  __attribute__((cold)) bool Refill(ChunkType type, uint32_t epoch, uint32_t slots);
  // These replace the ring with one that has room for `slots`, or leave it and return false.
  bool OpenFirst(ChunkType type, uint32_t epoch, uint32_t slots);
  bool Grow(ChunkType type, uint32_t slots);
  bool Open(ChunkType type, uint32_t epoch, uint32_t capacity);
  // Moves the limit past `slots` more. False if they are not free, or the ring was retired.
  bool Extend(uint32_t slots);
  // Agrees with the collector on where the ring ended. Returns whether the last record is inside.
  __attribute__((cold)) bool Seal(ChunkType type);
  uint32_t Used() const;
  void NudgeAbove(uint32_t slots);

  uint32_t epoch_ = 0;
  uint32_t position_ = 0;
  uint32_t limit_ = 0;  // Slots before it are known to be free.
  uint32_t mask_ = 0;
  uint8_t* slots_ = nullptr;
  RingHeader* header_ = nullptr;
  uint32_t slot_bytes_ = 0;
  uint32_t generation_ = 0;  // The Connection's, when the ring was opened.
  uint32_t nudged_at_ = 0;
  int64_t retry_ns_ = 0;  // When to try again, after a system call for a new ring failed.
  uint32_t mishap_ = 0;   // The Mishap that made that call fail, or 0.
  bool sealed_ = false;
  Mapping memory_;
};

}  // namespace halprof
