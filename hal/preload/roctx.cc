// Stands in front of libroctx64 and librocprofiler-sdk-roctx. Each call reaches the real function,
// if the process has one, and returns what that returns.
#include "base/atomic.h"
#include "base/keep_errno.h"
#include "preload/lookup.h"

using namespace halprof;
using namespace halprof::preload;

namespace {

// Stand-ins for the real functions, in a process that found ours with dlsym and has no ROCTx.
__thread int t_depth;
uint64_t g_last_id;

void OwnMark(const char*) {}
int OwnPush(const char*) { return t_depth++; }
int OwnPop() { return t_depth > 0 ? --t_depth : -1; }
uint64_t OwnStart(const char*) { return AddRelaxed(g_last_id, 1) + 1; }
void OwnStop(uint64_t) {}
int OwnPause(uint64_t) { return 0; }
int OwnResume(uint64_t) { return 0; }

// The function that the program would have called without us, or else the stand-in `kOwn`.
template <auto kOwn>
auto Real(const char* symbol, const void* caller) {
  static decltype(kOwn) cached;
  auto function = LoadAcquire(cached);
  if (function) return function;
  function = reinterpret_cast<decltype(kOwn)>(FindHidden(symbol, caller, true));
  if (!function) function = kOwn;
  StoreRelease(cached, function);
  return function;
}

#define REAL(own) Real<own>(__func__, __builtin_return_address(0))

template <typename Hook, typename... Arguments>
void Record(Hook Hooks::* hook, Arguments... arguments) {
  const KeepErrno keep_errno;
  if (const Hooks* hooks = LoadHooks()) (hooks->*hook)(arguments...);
}

// Returns ROCTx's status, in which 0 is success.
int SetPaused(uint64_t thread_id, bool paused, int real_status) {
  const KeepErrno keep_errno;
  const Hooks* hooks = LoadHooks();
  return !hooks || hooks->set_paused(thread_id, paused) ? real_status : 1;
}

}  // namespace

PRELOAD_EXPORT void roctxMarkA(const char* name) {
  REAL(OwnMark)(name);
  Record(&Hooks::mark, name);
}

PRELOAD_EXPORT int roctxRangePushA(const char* name) {
  const int depth = REAL(OwnPush)(name);
  Record(&Hooks::push, name);
  return depth;
}

PRELOAD_EXPORT int roctxRangePop() {
  Record(&Hooks::pop);
  return REAL(OwnPop)();
}

PRELOAD_EXPORT uint64_t roctxRangeStartA(const char* name) {
  const uint64_t id = REAL(OwnStart)(name);
  Record(&Hooks::start, id, name);
  return id;
}

PRELOAD_EXPORT void roctxRangeStop(uint64_t id) {
  Record(&Hooks::stop, id);
  REAL(OwnStop)(id);
}

PRELOAD_EXPORT int roctxProfilerPause(uint64_t thread_id) {
  return SetPaused(thread_id, true, REAL(OwnPause)(thread_id));
}

PRELOAD_EXPORT int roctxProfilerResume(uint64_t thread_id) {
  return SetPaused(thread_id, false, REAL(OwnResume)(thread_id));
}
