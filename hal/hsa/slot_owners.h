#pragma once

#include <algorithm>
#include <cstdint>

#include "base/atomic.h"
#include "base/rare.h"
#include "base/shared_memory.h"
#include "producer/thread_context.h"

namespace halprof::hsa {

// Who reserved a slot of a queue.
struct SlotOwner {
  uint64_t index;
  uint32_t thread_id;
  uint32_t node_key;  // 1 more than its place among its graph's kernels; 0 until that is known.
  RangeScope scope;
  CallLink link;
};

// The owners of a queue's slots, from reservation to doorbell. One thread's doorbell can publish
// another's packets.
//
// Nearly every slot is reserved just ahead of the published ones. Those owners take turns in a few
// cache lines (test/bench/hip.js). The rest go to a table that has no memory until it is used, and
// covers the queue twice over: a thread can stall on its slot while others fill the queue and
// reserve beyond it.
//
// All but Note need the queue's lock.
class SlotOwners {
 public:
  explicit SlotOwners(uint32_t queue_size)
      : far_mask_(2 * uint64_t{queue_size} - 1),
        far_(Mapping::Anonymous((far_mask_ + 1) * sizeof(Line))) {}

  // `thread` has reserved these slots. Its later store of a packet's header releases what is noted.
  void Note(uint64_t first, uint64_t count, ThreadContext& thread) {
    if (RARE(count != 1 || first - LoadAcquire(published_) >= kNear)) {
      return NoteAnywhere(first, count, thread);
    }
    Store(near_[first % kNear], first, thread, thread.scope());
  }

  // Null if the slot's owner was not noted. The fields are atomic.
  SlotOwner* Find(uint64_t index) {
    SlotOwner* owner = &near_[index % kNear];
    if (RARE(LoadRelaxed(owner->index) != index || LoadRelaxed(owner->thread_id) == 0)) {
      owner = Far(index);
      if (!owner || LoadRelaxed(owner->index) != index || LoadRelaxed(owner->thread_id) == 0)
        return nullptr;
    }
    return owner;
  }

  // A slot with no owner noted is credited to the thread that rings the doorbell.
  SlotOwner Read(uint64_t index, ThreadContext& ringer) {
    const SlotOwner* owner = Find(index);
    if (RARE(!owner)) return {index, ringer.thread_id(), 0, ringer.scope(), ringer.call().link};
    const RangeScope scope = {LoadRelaxed(owner->scope.range_id),
                              LoadRelaxed(owner->scope.correlation_id)};
    const CallLink link = {LoadRelaxed(owner->link.call_id), LoadRelaxed(owner->link.stream_key),
                           LoadRelaxed(owner->link.graph), LoadRelaxed(owner->link.direction)};
    return {index, LoadRelaxed(owner->thread_id), LoadRelaxed(owner->node_key), scope, link};
  }

  // The owners of the slots before `index` will not be read again. Pairs with the load in Note.
  void ForgetBefore(uint64_t index) { StoreRelease(published_, index); }

 private:
  struct alignas(64) Line : SlotOwner {};

  static constexpr uint64_t kNear = 8;

  static void Store(SlotOwner& owner, uint64_t index, ThreadContext& thread, RangeScope scope) {
    const CallLink& link = thread.call().link;
    StoreRelaxed(owner.index, index);
    StoreRelaxed(owner.thread_id, thread.thread_id());
    StoreRelaxed(owner.node_key, 0);
    StoreRelaxed(owner.scope.range_id, scope.range_id);
    StoreRelaxed(owner.scope.correlation_id, scope.correlation_id);
    StoreRelaxed(owner.link.call_id, link.call_id);
    StoreRelaxed(owner.link.stream_key, link.stream_key);
    StoreRelaxed(owner.link.graph, link.graph);
    StoreRelaxed(owner.link.direction, link.direction);
  }

  __attribute__((noinline)) void NoteAnywhere(uint64_t first, uint64_t count,
                                              ThreadContext& thread) {
    const RangeScope scope = thread.scope();
    const uint64_t published = LoadAcquire(published_);
    for (uint64_t index = first; index != first + std::min(count, far_mask_ + 1); ++index) {
      SlotOwner* owner = index - published < kNear ? &near_[index % kNear] : Far(index);
      if (owner) Store(*owner, index, thread, scope);
    }
  }

  SlotOwner* Far(uint64_t index) const {
    return far_ ? reinterpret_cast<Line*>(far_.data()) + (index & far_mask_) : nullptr;
  }

  uint64_t published_ = 0;
  const uint64_t far_mask_;
  const Mapping far_;
  Line near_[kNear] = {};
};

}  // namespace halprof::hsa
