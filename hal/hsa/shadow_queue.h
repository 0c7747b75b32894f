#pragma once

#include <cstdint>
#include <memory>

#include "base/light_mutex.h"
#include "base/rare.h"
#include "hsa/counters/detour.h"
#include "hsa/flight_list.h"
#include "hsa/kernels.h"
#include "hsa/poller.h"
#include "hsa/real_queue.h"
#include "hsa/reread_guard.h"
#include "hsa/slot_owners.h"
#include "producer/thread_context.h"

namespace halprof::hsa {

// One of the program's AQL queues. The program reserves slots from a write index of ours, so the
// device does not see a packet until the doorbell, when we edit it in place, store the real index
// and ring. No packet is added or moved, and the program still throttles on the real read index.
//
// The shadow lasts for the queue's whole life. A session switches only the editing.
//
// A "tool above" is another HSA tool that was loaded after us, and so sees the program's calls
// first. A "tool below" was loaded before us, and sees our calls to the runtime.
class ShadowQueue {
 public:
  ShadowQueue(QueueHeader* queue, uint32_t device, uint32_t number, bool ring_on_device,
              bool reread, Kernels& kernels, SignalWatches& watches);

  // What the program's calls do, on any thread.
  // KeepUpWith comes before each use of the write index. If something has moved the real index past
  // ours, it skips those slots, so that they are not handed out twice.
  void KeepUpWith(const QueueHeader& handle) {
    if (LoadRelaxed(MemoryOf(&handle).write_index) > LoadRelaxed(write_index_)) CatchUp();
  }
  uint64_t LoadWriteIndex() const { return LoadAcquire(write_index_); }
  void StoreWriteIndex(uint64_t value) { StoreRelease(write_index_, value); }
  uint64_t AddWriteIndex(uint64_t count) {
    const uint64_t first = __atomic_fetch_add(&write_index_, count, __ATOMIC_ACQ_REL);
    const uint32_t epoch = GateEpoch(ChunkType::kDispatchEvents);
    if (USUAL(epoch)) NoteOwner(epoch, first, count);
    if (RARE(guard_)) guard_->NoteReservation(first, count);
    return first;
  }
  uint64_t CasWriteIndex(uint64_t expected, uint64_t value);
  void RingDoorbell(int64_t value);

  // The polling thread's round.
  PollPace Poll();
  void HarvestAll(LockWait lock_wait);

  // Call before the program has the queue. `on_error` is what the program gave for it.
  void PrepareForCounters(Handle agent, QueueErrorHandler on_error, bool counting);
  // The queue is about to go. Takes the last counter samples, and stops halprof's own queue.
  void EndDetour();

  // Switches to another handle of the same queue, because the one in use may be about to go.
  void UseHandle(QueueHeader* queue);
  // The queue's last handle is gone. Unless `stopped`, the device may still finish its packets.
  void AfterDestroy(bool stopped);
  // The runtime is shutting down, and the program has not destroyed the queue. If the queue cannot
  // be stopped, this waits for its timed packets until `deadline_ns`.
  void BeforeShutDown(int64_t deadline_ns);

 private:
  // Defined in shadow_queue.cc.
  struct Submission;

  void NoteOwner(uint32_t epoch, uint64_t first, uint64_t count) {
    ThreadContext& thread = ThreadContext::In(epoch);
    if (USUAL(thread.call().link.call_id)) thread.call().record.device = device_;
    owners_.Note(first, count, thread);
  }
  __attribute__((cold)) void CatchUp();
  void WaitForLock();
  // The rest need the lock.
  // Does what RingForAny would, if the doorbell is of the usual kind. Otherwise it returns false,
  // and has done nothing.
  bool RingForOneDispatch(uint64_t index, ThreadContext& ringer);
  void RingForAny(int64_t value, ThreadContext* ringer);
  // Whether a tool above has moved the real write index, and may yet ring for those packets.
  bool AwaitsToolAbove() const;
  // Records the packets before `limit`, which that tool has already released to the device.
  void AdoptReleased(uint64_t limit);
  // If the real write index has moved without us, counts the packets that it passed as unseen.
  void NoticeBypass();
  void FollowRealIndex(uint64_t real);
  // Gives up on the packets before `index`, which the device takes without us.
  void Skip(uint64_t index);
  // Publishes the valid packets before `limit`. False if there were none. `ringer` is the calling
  // thread's context, if that is at hand.
  bool Publish(uint64_t limit, ThreadContext* ringer = nullptr);
  template <bool kGuarded>
  bool PublishAs(uint64_t limit, ThreadContext* ringer);
  bool PublishGuarded(uint64_t limit, ThreadContext* ringer);
  // Call when `published_` has risen.
  void PrepareForNext();
  // A session has begun or ended. Starts a detour if its plan for counters and traces needs one.
  void FollowPlan(uint32_t epoch);
  // Gives the device the packets before `end`.
  void HandOver(uint64_t end);
  // Gives the device the published packets that the guard need not hold. With `probe`, which only
  // the polling thread sets, it makes system calls to find out whether a submitter has moved on.
  void HandOverUnheld(bool probe);
  void EditAndHold(const Packet& packet, Submission& submission);
  void Edit(Packet& packet, uint64_t index, Submission& submission);
  // Timing takes a signal: the packet's own or, with `may_lend`, one of ours. Null if the packet
  // cannot be timed, which is counted as a drop.
  FlightList::Flight* StartTiming(ChunkType type, uint32_t epoch, Packet& packet, uint64_t index,
                                  bool may_lend);
  // These two return whether the packet is being timed.
  bool TimeDispatch(Packet& packet, bool clustered, uint64_t index, Submission& submission);
  bool TimeBarrier(Packet& packet, uint64_t index, const Submission& submission);
  void RecordSubmission(Submission submission) const;
  // The owner of a dispatch that has none noted, or is a graph's, or may be a copy's. It is
  // valid until the next call.
  const SlotOwner& LinkUnusual(uint64_t index, ThreadContext& ringer, KernelRole role);
  // Tells a copying call whether the packet that it rings for is a copy kernel.
  void NoteCopyKernel(uint64_t index, OpenCall& call);
  // Numbers a graph's kernels up to `last` that another thread's unwritten slot holds back, so that
  // they come before those that the launch goes on to put in other queues.
  void NumberWaitingNodes(uint64_t last, const CallLink& link);

  const uint32_t device_;
  const uint32_t number_;
  const bool ring_on_device_;
  Kernels& kernels_;
  SignalWatches& watches_;
  const std::unique_ptr<RereadGuard> guard_;  // Null unless HIP needs it.

  alignas(64) uint64_t write_index_;
  SlotOwners owners_;

  LightMutex mutex_;
  RealQueue queue_;
  uint32_t waiting_ringers_ = 0;      // Threads that may be asleep on the lock. Atomic.
  uint64_t published_;                // The real write index, unless the guard holds that back.
  uint64_t polled_at_ = 0;            // What `published_` was at the last Poll.
  uint64_t waiting_at_ = UINT64_MAX;  // A valid packet that the last Poll found unpublished.
  bool rings_directly_ = false;       // The program stores to the doorbell without the API.
  bool bypassed_ = false;             // The program moves the real write index itself.
  // The device takes packets at those doorbell stores, so editing them would race with it.
  bool overtaken_ = false;
  bool reported_command_buffer_ = false;
  FlightList flights_;
  SlotOwner unusual_owner_ = {};
  uint32_t planned_epoch_ = 0;  // As of the last FollowPlan.
  bool detouring_ = false;      // Packets go to `detour_`, and not straight to the device.
  Handle agent_ = 0;
  QueueErrorHandler on_error_;
  bool counting_ = false;  // It was made while intervals were sampled.
  std::unique_ptr<Detour> detour_;
  KernelCache kernel_cache_;
};

}  // namespace halprof::hsa
