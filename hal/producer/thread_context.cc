#include "producer/thread_context.h"

#include <pthread.h>
#include <sys/prctl.h>

#include <algorithm>
#include <mutex>

#include "base/keep_errno.h"
#include "producer/connection.h"

namespace halprof {
namespace {

constexpr uint64_t kIdsPerBlock = 4096;
constexpr size_t kMaxIdleContexts = 16;

uint64_t g_next_id = 1;

// What a process's threads share. A forked child gets a new one, as the lock may be held.
struct Commons {
  std::mutex mutex;
  std::vector<ThreadContext*> idle;
  uint32_t epoch = 0;
  uint64_t first_id = 0;
  RingWriter thread_names;
};

Commons* g_commons;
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
    g_commons = new Commons;
    pthread_key_create(&g_key, Retire);
    pthread_atfork(nullptr, nullptr, [] {
      g_commons = new Commons;
      if (current_) current_->thread_id_ = CurrentThreadId();
    });
  });
  {
    std::lock_guard lock(g_commons->mutex);
    if (!g_commons->idle.empty()) {
      current_ = g_commons->idle.back();
      g_commons->idle.pop_back();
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
  context->ranges_.clear();
  std::unique_lock lock(g_commons->mutex);
  if (g_commons->idle.size() < kMaxIdleContexts) return g_commons->idle.push_back(context);
  lock.unlock();
  delete context;
}

void ThreadContext::Enter(uint32_t epoch) {
  epoch_ = epoch;
  if (epoch == kUnsettledEpoch) return;
  Commons& commons = *g_commons;
  std::lock_guard lock(commons.mutex);
  // A thread can get here late, with the epoch of a session that is over. The collector opens the
  // gate for thread names before that of any event.
  if (commons.epoch != epoch && GateEpoch(ChunkType::kThreads) == epoch) {
    commons.epoch = epoch;
    const uint64_t floor = LoadRelaxed(g_control.first_id), next = LoadRelaxed(g_next_id);
    commons.first_id = AddRelaxed(g_next_id, floor - std::min(floor, next));
  }
  first_id_ = commons.first_id;
  if (next_id_ < first_id_) next_id_ = ids_end_ = 0;
  if (commons.epoch != epoch) return;
  char name[17] = {};
  prctl(PR_GET_NAME, name);
  const ThreadRecord thread = {thread_id_, {0, static_cast<uint32_t>(std::strlen(name))}};
  WriteWithText(commons.thread_names, ChunkType::kThreads, thread, name);
}

void ThreadContext::TakeIds() {
  next_id_ = AddRelaxed(g_next_id, kIdsPerBlock);
  ids_end_ = next_id_ + kIdsPerBlock;
}

}  // namespace halprof
