#include "base/thread.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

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

}  // namespace halprof
