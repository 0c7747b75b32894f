#include "producer/pause.h"

#include <pthread.h>

#include <algorithm>
#include <mutex>

#include "producer/thread_context.h"

namespace halprof {
namespace {

constexpr uint32_t kMaxExceptions = 1024;

// Readers take no lock. An event on one thread that races with a pause on another may go either
// way.
struct PauseState {
  std::mutex mutex;
  bool all = false;
  uint32_t used = 0;
  uint64_t exceptions[kMaxExceptions] = {};  // Threads that differ from `all`; 0 in a free place.
} g_pause;

}  // namespace

uint32_t g_any_pause = 0;

bool IsThisThreadPaused() {
  const bool all = LoadRelaxed(g_pause.all);
  for (uint32_t i = 0, used = LoadRelaxed(g_pause.used); i < used; ++i) {
    if (LoadRelaxed(g_pause.exceptions[i]) == ThreadContext::Current().thread_id()) return !all;
  }
  return all;
}

bool SetPaused(uint64_t thread_id, bool paused) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    const auto unlock = [] { g_pause.mutex.unlock(); };
    pthread_atfork([] { g_pause.mutex.lock(); }, unlock, unlock);
  });
  std::lock_guard lock(g_pause.mutex);
  uint64_t* const first = g_pause.exceptions;
  uint32_t used = g_pause.used;
  if (thread_id == 0) {
    StoreRelaxed(g_pause.all, paused);
    used = 0;
  } else {
    uint64_t* place = std::find(first, first + used, thread_id);
    if (paused == g_pause.all) {
      if (place != first + used) StoreRelaxed(*place, 0);
    } else if (place == first + used) {
      place = std::find(first, first + used, 0);
      if (place == first + kMaxExceptions) return false;
      StoreRelaxed(*place, thread_id);
      used += place == first + used;
    }
    while (used > 0 && first[used - 1] == 0) --used;
  }
  StoreRelaxed(g_pause.used, used);
  StoreRelaxed(g_any_pause, g_pause.all || used > 0);
  return true;
}

}  // namespace halprof
