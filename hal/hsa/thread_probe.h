#pragma once

#include <time.h>

#include <cstdint>

namespace halprof::hsa {

// A thread of this process, named by its CPU clock. Makes no system call.
using ThreadClock = clockid_t;
ThreadClock CurrentThreadClock();

// Tells, from another thread, that a thread is past the few instructions that it was about to run.
// Time alone cannot show that, because the thread may have lost its core.
class ThreadProbe {
 public:
  explicit ThreadProbe(ThreadClock thread) : thread_(thread) {}

  ThreadClock thread() const { return thread_; }

  // True if the thread has ended, is asleep by its own choice, or has run for a while since the
  // first call. It makes a few system calls, and does not block.
  bool HasMovedOn();
  // Forgets the earlier calls of HasMovedOn.
  void Restart() { first_cpu_ns_ = -1; }

 private:
  ThreadClock thread_;
  int64_t first_cpu_ns_ = -1;
  int64_t first_look_ns_ = 0;
};

}  // namespace halprof::hsa
