#include "base/thread.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

namespace halprof {

Status Thread::Start(const char* name, std::function<void()> body) {
  body_ = std::move(body);
  const auto run = [](void* self) -> void* {
    static_cast<Thread*>(self)->body_();
    return nullptr;
  };
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int error = pthread_create(&handle_, nullptr, run, this);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error) return ErrnoStatus(std::string("starting thread ") + name, error);
  started_ = true;
  pthread_setname_np(handle_, name);
  return {};
}

void Thread::Join() {
  if (std::exchange(started_, false)) pthread_join(handle_, nullptr);
}

uint32_t CurrentThreadId() { return static_cast<uint32_t>(syscall(SYS_gettid)); }

std::unique_lock<std::mutex> Acquire(std::mutex& mutex, Patience patience) {
  if (patience == Patience::kForever) return std::unique_lock(mutex);
  std::unique_lock lock(mutex, std::defer_lock);
  const int64_t deadline_ns = NowNs() + 200 * kMillisecondNs;
  while (!lock.try_lock() && NowNs() < deadline_ns) SleepNs(kMillisecondNs / 10);
  return lock;
}

}  // namespace halprof
