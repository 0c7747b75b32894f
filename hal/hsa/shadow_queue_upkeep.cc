// What a ShadowQueue does away from the doorbell: polling, keeping up with packets that went round
// it, and ending.
#include <algorithm>
#include <utility>

#include "hsa/packets.h"
#include "hsa/shadow_queue.h"
#include "hsa/tool.h"

namespace halprof::hsa {

void ShadowQueue::CatchUp() {
  std::lock_guard lock(mutex_);
  NoticeBypass();
}

void ShadowQueue::Skip(uint64_t index) {
  NoticeBypass();
  if (index <= published_) return;
  AddRelaxed(g_control.unseen_packets, index - published_);
  published_ = index;
  if (guard_) guard_->Forget();
  queue_.StoreWriteIndex(index);
}

void ShadowQueue::NoticeBypass() {
  const uint64_t real = queue_.write_index();
  if (real <= published_) return;
  AddRelaxed(g_control.unseen_packets, real - published_);
  FollowRealIndex(real);
}

void ShadowQueue::FollowRealIndex(uint64_t real) {
  bypassed_ = true;
  published_ = real;
  if (guard_) guard_->Forget();
  for (uint64_t seen = LoadWriteIndex(); seen < real;) {
    __atomic_compare_exchange_n(&write_index_, &seen, real, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
  }
}

bool ShadowQueue::AwaitsToolAbove() const {
  return queue_.write_index() > published_ && queue_.read_index() <= published_ && HasToolAbove();
}

PollPace ShadowQueue::Poll() {
  std::lock_guard lock(mutex_);
  const uint64_t read_index = queue_.read_index();
  if (AwaitsToolAbove()) {
    flights_.Harvest(read_index, LockWait::kForever);
    return PollPace::kBusy;
  }
  NoticeBypass();
  if (read_index > published_) overtaken_ = bypassed_ = true;
  if (overtaken_) Skip(std::max(read_index, LoadWriteIndex()));
  if (guard_ && guard_->holding()) HandOverUnheld(true);
  // A program that writes the doorbell itself would wait for ever. One that is merely between its
  // packet and its doorbell is given a round to get there.
  const bool waiting = !overtaken_ && published_ < LoadWriteIndex() &&
                       published_ < read_index + queue_.size() &&
                       TypeOf(queue_.PacketAt(published_)) != kInvalidPacket;
  if (waiting && (rings_directly_ || waiting_at_ == published_)) {
    rings_directly_ = Publish(LoadWriteIndex());
  }
  waiting_at_ = waiting ? published_ : UINT64_MAX;
  flights_.Harvest(read_index, LockWait::kForever);
  flights_.NudgeEarly();
  if (rings_directly_) return PollPace::kUrgent;
  return std::exchange(polled_at_, published_) != published_ || waiting ? PollPace::kBusy
                                                                        : PollPace::kQuiet;
}

void ShadowQueue::HarvestAll(LockWait lock_wait) {
  if (const auto lock = Acquire(mutex_, lock_wait)) {
    if (!AwaitsToolAbove()) Skip(queue_.read_index());
    flights_.HarvestAll(lock_wait);
  }
}

void ShadowQueue::UseHandle(QueueHeader* queue) {
  std::lock_guard lock(mutex_);
  queue_ = RealQueue(queue);
  if (detour_) detour_->UseQueue(queue_);
}

void ShadowQueue::AfterDestroy(bool stopped) {
  std::lock_guard lock(mutex_);
  flights_.HarvestAll(LockWait::kForever);
  // Signals in flight are leaked if the device, or a tool below us, may still write to them.
  if (!stopped || !IndexFunctionsAreRuntimes()) flights_.LeakSignalsInFlight();
  flights_.Abandon();
  flights_.DestroySignals();
}

void ShadowQueue::BeforeShutDown(int64_t deadline_ns) {
  std::unique_lock lock(mutex_);
  Skip(queue_.read_index());
  flights_.HarvestAll(LockWait::kForever);
  // The runtime leaves queues running while it frees the signals, and a packet that ended then
  // would fault on a signal that it has only because of us.
  const bool stopped = !flights_.HasSignalsInFlight() || queue_.Stop();
  // ROCm 7.2 counts itself closed before it unloads its tools, and so refuses to stop a queue.
  while (!stopped && flights_.HasSignalsInFlight() && NowNs() < deadline_ns) {
    SleepNs(kMillisecondNs);
    flights_.HarvestAll(LockWait::kForever);
  }
  lock.unlock();
  // Our signals are destroyed now. ROCr would list them among the program's leaks, on standard
  // error.
  AfterDestroy(stopped);
}

}  // namespace halprof::hsa
