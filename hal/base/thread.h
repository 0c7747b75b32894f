#pragma once

#include <pthread.h>

#include <cstdint>
#include <functional>
#include <mutex>

#include "base/clock.h"
#include "base/status.h"

namespace halprof {

// A background thread with every signal blocked, so that the program's signals never land on it.
// Unlike std::thread it reports a failure to start instead of aborting.
class Thread {
 public:
  Thread() = default;
  Thread(const Thread&) = delete;
  ~Thread() { Join(); }

  // `name` is a literal of at most 15 bytes.
  Status Start(const char* name, std::function<void()> body);
  void Join();
  bool started() const { return started_; }

 private:
  pthread_t handle_ = {};
  bool started_ = false;
  std::function<void()> body_;
};

uint32_t CurrentThreadId();

// How long to wait for a lock. exit() can run in a signal handler, on top of the very code that
// holds the lock, so work at exit gives up after a while.
enum class LockWait { kForever, kAtExit };

// Locks the mutex. With kAtExit it tries for 200 ms, and the result is false if that failed.
template <typename Mutex>
std::unique_lock<Mutex> Acquire(Mutex& mutex, LockWait lock_wait) {
  if (lock_wait == LockWait::kForever) return std::unique_lock(mutex);
  std::unique_lock lock(mutex, std::defer_lock);
  const int64_t deadline_ns = NowNs() + 200 * kMillisecondNs;
  while (!lock.try_lock() && NowNs() < deadline_ns) SleepNs(kMillisecondNs / 10);
  return lock;
}

}  // namespace halprof
