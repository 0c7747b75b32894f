#pragma once

#include <cstdint>
#include <optional>

#include "base/shared_memory.h"
#include "base/status.h"
#include "collector/backlog.h"
#include "collector/unfinished_work.h"
#include "protocol/ring.h"

namespace halprof {

// The collector's end of one ring (protocol/ring.h). The writer may change any of the memory at
// any time, so each value is read once, checked, and then used.
class RingReader {
 public:
  // Over memory that the caller keeps alive: a JavaScript thread's SharedArrayBuffer.
  RingReader(ChunkType type, uint32_t capacity, uint8_t* memory);
  RingReader(ChunkType type, uint32_t capacity, Mapping mapping);
  RingReader(const RingReader&) = delete;
  ~RingReader() { mapping_.DiscardContents(); }

  // Says that the session wants the queue events that come inside dispatches' notes.
  void MakeQueueEvents() { makes_queue_events_ = true; }

  // Moves the published records into the backlog. With `last`, seals the ring first. An error means
  // that the ring is corrupt. `unfinished` is null for a writer that sends only whole records.
  Status Drain(uint32_t source, bool last, Backlog& backlog, UnfinishedWork* unfinished);

  // Call after Drain. Frees most of a native ring that has grown and has since been idle.
  void RetireIfIdle(int64_t now_ns);

  // Whether the last Drain took all that the ring will ever hold.
  bool finished() const { return finished_; }
  const uint8_t* memory() const { return memory_; }
  ChunkType type() const { return type_; }
  size_t bytes() const { return RingBytes(type_, capacity_) - freed_bytes_; }

 private:
  const uint8_t* Slot(uint32_t position) const;
  // Slots from `position` up to the end of the memory, at most `count`.
  uint32_t Contiguous(uint32_t position, uint32_t count) const;
  void CopyOut(uint32_t position, size_t bytes, void* out) const;

  void DrainPlain(uint32_t end, uint32_t source, Backlog& backlog);
  template <typename Record>
  void DrainNotesAndEndings(uint32_t end, uint32_t source, Backlog& backlog,
                            UnfinishedWork& unfinished);
  Status DrainWithText(uint32_t end, uint32_t source, Backlog& backlog);

  const ChunkType type_;
  const uint32_t slot_bytes_;
  const uint32_t capacity_;
  uint8_t* const memory_;
  Mapping mapping_;
  uint32_t position_ = 0;
  uint32_t dropped_ = 0;
  uint32_t filtered_ = 0;
  bool finished_ = false;
  bool makes_queue_events_ = false;
  uint32_t idle_position_ = 0;
  int64_t idle_since_ns_ = 0;
  std::optional<uint32_t> retired_at_;  // The writer's claimed position at retirement.
  size_t freed_bytes_ = 0;
};

}  // namespace halprof
