#pragma once

#include <cstdint>
#include <memory>

#include "hsa/real_queue.h"

namespace halprof::hsa {

// A barrier packet that waits for all earlier packets and for `dependency`, with fences of system
// scope. Either signal may be 0.
Packet BarrierPacket(Handle dependency, Handle completion);

// Fills a slot, the header last.
void WritePacket(Packet& slot, const Packet& packet);

// Who is told when a queue faults: the arguments of hsa_queue_create.
struct QueueErrorHandler {
  void* callback = nullptr;
  void* data = nullptr;
};

// A hardware queue of halprof's own, which the program never sees. The owner does the locking.
//
// Its progress is followed by fences, which are numbered from 1. A fence is a barrier packet that
// lowers one signal, so it has passed once all the packets before it have ended.
class OwnQueue {
 public:
  // Null if the runtime has no queue or signal to give.
  static std::unique_ptr<OwnQueue> Create(Handle agent, QueueErrorHandler on_error = {});
  ~OwnQueue();

  QueueHeader* handle() const { return handle_; }
  uint64_t read_index() const { return queue_.read_index(); }
  uint64_t FreeSlots() const { return queue_.size() - (write_index_ - read_index()); }

  // These two each need a free slot. The device sees them at the next Ring.
  void Push(const Packet& packet);
  uint64_t PushFence();
  void Ring();

  // The fence that would follow all that has been pushed, whether or not it is pushed itself.
  uint64_t last_fence() const { return fences_ + unfenced_; }
  // Pushes that fence if need be, for which a slot must be free.
  void EnsureFence(uint64_t fence);
  // As EnsureFence, and says whether the fence has passed.
  bool HasPassed(uint64_t fence);
  // The device's tick at the latest fence that has passed.
  uint64_t FenceTick() const { return LoadAcquire(MemoryOf(fence_signal_).end_tick); }

 private:
  OwnQueue(QueueHeader* handle, Handle fence_signal);

  QueueHeader* const handle_;
  const RealQueue queue_;
  const Handle fence_signal_;
  uint64_t write_index_;
  uint64_t rung_index_;
  uint64_t fences_ = 0;
  uint64_t passed_ = 0;    // As of the last look at the signal.
  bool unfenced_ = false;  // Packets have been pushed since the last fence.
};

}  // namespace halprof::hsa
