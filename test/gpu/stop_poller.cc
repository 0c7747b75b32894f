// Preloaded, this stops halprof's polling thread for good the first time that it waits.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>

static std::atomic<bool> stopped;

extern "C" void AwaitStoppedPoller() {
  while (!stopped) usleep(1000);
}

extern "C" int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                      clockid_t clock, const timespec* deadline) {
  char name[17] = {};
  prctl(PR_GET_NAME, name);
  if (std::strcmp(name, "halprof-poll") == 0) {
    pthread_mutex_unlock(mutex);  // As the real wait does.
    fputs("the polling thread is stopped\n", stderr);
    stopped = true;
    for (;;) pause();
  }
  const auto real = dlsym(RTLD_NEXT, "pthread_cond_clockwait");
  return reinterpret_cast<decltype(&pthread_cond_clockwait)>(real)(condition, mutex, clock,
                                                                   deadline);
}
