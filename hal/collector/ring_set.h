#pragma once

#include <list>

#include "collector/ring_reader.h"

namespace halprof {

// The rings of one source, oldest first. A writer that outgrows a ring closes it before it sends
// the next, so draining in this order keeps its records in order.
class RingSet {
 public:
  RingSet(uint32_t source, Backlog& backlog, UnfinishedWork* unfinished)
      : source_(source), backlog_(backlog), unfinished_(unfinished) {}

  template <typename Memory>
  RingReader& Add(ChunkType type, uint32_t capacity, Memory memory) {
    RingReader& ring = rings_.emplace_back(type, capacity, std::move(memory));
    backlog_.set_ring_bytes(backlog_.ring_bytes() + ring.bytes());
    return ring;
  }

  size_t size() const { return rings_.size(); }

  // Drains every ring and removes those that are finished or corrupt. With `last`, all are
  // finished.
  Status Drain(bool last) {
    return DrainWhere(last, [](ChunkType) { return true; });
  }
  // Drains the rings of what other records cite: ranges and thread names.
  Status DrainCited() {
    return DrainWhere(false, [](ChunkType type) { return ShapeOf(type).cited; });
  }

  void RetireIdle(int64_t now_ns) {
    for (RingReader& ring : rings_) {
      const size_t before = ring.bytes();
      ring.RetireIfIdle(now_ns);
      backlog_.set_ring_bytes(backlog_.ring_bytes() - (before - ring.bytes()));
    }
  }

  // Drains and lets go of the ring at `memory`, if it is still here.
  void Detach(const uint8_t* memory) {
    for (auto ring = rings_.begin(); ring != rings_.end(); ++ring) {
      if (ring->memory() != memory) continue;
      static_cast<void>(ring->Drain(source_, true, backlog_, unfinished_));
      Remove(ring);
      return;
    }
  }

 private:
  template <typename Wanted>
  Status DrainWhere(bool last, Wanted wanted) {
    Status result;
    for (auto ring = rings_.begin(); ring != rings_.end();) {
      Status status;
      if (wanted(ring->type())) status = ring->Drain(source_, last, backlog_, unfinished_);
      ring = status.ok() && !ring->finished() ? std::next(ring) : Remove(ring);
      if (result.ok()) result = std::move(status);
    }
    return result;
  }

  std::list<RingReader>::iterator Remove(std::list<RingReader>::iterator ring) {
    backlog_.set_ring_bytes(backlog_.ring_bytes() - ring->bytes());
    return rings_.erase(ring);
  }

  const uint32_t source_;
  Backlog& backlog_;
  UnfinishedWork* const unfinished_;
  std::list<RingReader> rings_;
};

}  // namespace halprof
