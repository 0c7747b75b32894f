#include "producer/thread_context.h"

#include <pthread.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "producer/connection.h"

namespace halprof {
namespace {

constexpr uint64_t kIdsPerBlock = 4096;
constexpr size_t kMaxIdleContexts = 16;
// A thread that has more started ranges open than this leaves the oldest.
constexpr size_t kMaxStartedRanges = 16;

uint64_t g_next_id = 1;

// What a process's threads share. A forked child gets a new one, as the lock may be held.
struct SharedByThreads {
  std::mutex mutex;
  std::vector<ThreadContext*> idle;
  uint32_t epoch = 0;
  uint64_t first_id = 0;
  RingWriter thread_names;
};

SharedByThreads* g_shared;
pthread_key_t g_key;

}  // namespace

__thread ThreadContext* ThreadContext::current_;

uint32_t SettleGate(ChunkType type) {
  const KeepErrno keep_errno;
  Connection::Get().Start();
  return GateEpoch(type);
}

ThreadContext& ThreadContext::Adopt() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    g_shared = new SharedByThreads;
    pthread_key_create(&g_key, Retire);
    pthread_atfork(nullptr, nullptr, [] {
      g_shared = new SharedByThreads;
      if (!current_) return;
      current_->thread_id_ = CurrentThreadId();
      current_->cited_.clear();
    });
  });
  {
    std::lock_guard lock(g_shared->mutex);
    if (!g_shared->idle.empty()) {
      current_ = g_shared->idle.back();
      g_shared->idle.pop_back();
    }
  }
  if (!current_) current_ = new ThreadContext;
  current_->thread_id_ = CurrentThreadId();
  pthread_setspecific(g_key, current_);
  return *current_;
}

void ThreadContext::Retire(void* data) {
  auto* context = static_cast<ThreadContext*>(data);
  current_ = nullptr;
  context->epoch_ = 0;
  context->call_ = {};
  context->ranges_.clear();
  context->started_.clear();
  std::unique_lock lock(g_shared->mutex);
  if (g_shared->idle.size() < kMaxIdleContexts) return g_shared->idle.push_back(context);
  lock.unlock();
  delete context;
}

void ThreadContext::Enter(uint32_t epoch) {
  epoch_ = epoch;
  if (epoch == kUnsettledEpoch) return;
  const bool reconnected =
      std::exchange(generation_, Connection::generation()) != Connection::generation();
  if (reconnected && Connection::Resumed() && ScopeBelow(ranges_.size()).range_id != 0) {
    NoteMishap(kRangesCut);
  }
  SharedByThreads& shared = *g_shared;
  std::lock_guard lock(shared.mutex);
  // A thread can get here late, with the epoch of a session that is over. The collector opens the
  // gate for thread names before that of any event.
  if (shared.epoch != epoch && GateEpoch(ChunkType::kThreads) == epoch) {
    shared.epoch = epoch;
    const uint64_t floor = LoadRelaxed(g_control.first_id), next = LoadRelaxed(g_next_id);
    shared.first_id = AddRelaxed(g_next_id, floor - std::min(floor, next));
  }
  first_id_ = shared.first_id;
  if (next_id_ < first_id_) next_id_ = ids_end_ = 0;
  if (shared.epoch != epoch) return;
  char name[17] = {};
  prctl(PR_GET_NAME, name);
  const ThreadRecord thread = {thread_id_, {0, static_cast<uint32_t>(std::strlen(name))}};
  RingWriter& ring = shared.thread_names;
  if (ring.WriteWithText(ChunkType::kThreads, epoch, thread, name))
    ring.Publish(ChunkType::kThreads);
}

uint64_t ThreadContext::PopRange() {
  if (!started_.empty()) LeaveStoppedRanges();
  size_t depth = ranges_.size();
  while (depth > 0 && ranges_[depth - 1].stop) --depth;
  if (depth == 0) return 0;
  const uint64_t id = ranges_[depth - 1].scope.range_id;
  depth == ranges_.size() ? ranges_.pop_back() : RemoveRange(depth - 1, NowNs());
  return id;
}

void ThreadContext::EnterStartedRange(RangeScope scope, std::shared_ptr<StopTime> stop) {
  ranges_.push_back({scope, stop.get(), TaskRange()});
  started_.push_back(std::move(stop));
  if (started_.size() > kMaxStartedRanges) LeaveStartedRange(0, NowNs());
}

void ThreadContext::LeaveStoppedRanges() {
  // In the order of their stops, so that each reparent is true from its own time on.
  for (;;) {
    size_t first = 0;
    int64_t first_ns = INT64_MAX;
    for (size_t i = 0; i < started_.size(); ++i) {
      const int64_t ns = started_[i]->load(std::memory_order_relaxed);
      if (ns != 0 && ns < first_ns) first = i, first_ns = ns;
    }
    if (first_ns == INT64_MAX) return;
    LeaveStartedRange(first, first_ns);
  }
}

void ThreadContext::LeaveStartedRange(size_t index, int64_t time_ns) {
  size_t depth = ranges_.size() - 1;
  while (ranges_[depth].stop != started_[index].get()) --depth;
  RemoveRange(depth, time_ns);
  started_.erase(started_.begin() + static_cast<ptrdiff_t>(index));
}

void ThreadContext::RemoveRange(size_t depth, int64_t time_ns) {
  constexpr ChunkType kType = ChunkType::kRangeEvents;
  const bool recorded = ScopeBelow(depth + 1).range_id != 0;
  ranges_.erase(ranges_.begin() + static_cast<ptrdiff_t>(depth));
  if (!recorded || epoch_ == 0 || GateEpoch(kType) != epoch_) return;
  for (; depth < ranges_.size(); ++depth) {
    RangeEvent event;
    event.type = RangeEventType::kReparent;
    event.range_id = ScopeBelow(depth + 1).range_id;
    event.parent_id = ScopeBelow(depth, ranges_[depth].task_range).range_id;
    event.host_time_ns = time_ns;
    event.thread_id = thread_id_;
    if (event.range_id) EmitWithText(kType, event, {});
  }
}

void ThreadContext::TakeIds() {
  next_id_ = AddRelaxed(g_next_id, kIdsPerBlock);
  ids_end_ = next_id_ + kIdsPerBlock;
}

}  // namespace halprof
