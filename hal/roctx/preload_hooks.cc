// What libhalprof.so does for libhalprof_preload.so: it turns ROCTx calls into ranges and pauses,
// hands on HIP calls, and reports a ROCr that started without the HSA tool.
#include "preload/hooks.h"

#include <pthread.h>

#include <mutex>
#include <unordered_map>

#include "base/clock.h"
#include "calls/hip_calls.h"
#include "hsa/tool.h"
#include "include/halprof.h"
#include "producer/connection.h"
#include "producer/pause.h"
#include "producer/thread_context.h"

namespace halprof::preload {
namespace {

// Bounds a program that never stops its ranges. Later ones stay open in the capture.
constexpr size_t kMaxOpenRanges = 1 << 20;

struct StartedRange {
  uint64_t id;
  std::shared_ptr<StopTime> stop;
};

// The started ranges, by the program's ids. A forked child gets a new one.
struct OpenRanges {
  std::mutex mutex;
  std::unordered_map<uint64_t, StartedRange> ids;
};
OpenRanges* g_open;

// Whether the process has been given kUsesRoctx. That trait tells the recorder that its ranges come
// from ROCTx, and do not show that it uses the C API.
bool g_marked;

void MarkProcess() {
  if (LoadAcquire(g_marked)) return;
  Connection::Get().AddTraits(kUsesRoctx);
  StoreRelease(g_marked, true);
}

void Push(const char* name) {
  MarkProcess();
  halprof_range_push(name, 0);
}

void Mark(const char* name) {
  MarkProcess();
  halprof_mark(name);
}

void Start(uint64_t id, const char* name) {
  MarkProcess();
  const uint64_t ours = halprof_range_begin(name, 0);
  if (ours == 0) return;
  const auto stop = std::make_shared<StopTime>(0);
  {
    std::lock_guard lock(g_open->mutex);
    if (g_open->ids.size() >= kMaxOpenRanges) return;
    g_open->ids[id] = {ours, stop};
  }
  ThreadContext& thread = ThreadContext::Current();
  thread.EnterStartedRange({ours, thread.scope().correlation_id}, stop);
}

void Stop(uint64_t id) {
  std::unique_lock lock(g_open->mutex);
  const auto entry = g_open->ids.extract(id);
  lock.unlock();
  if (!entry) return;
  entry.mapped().stop->store(NowNs(), std::memory_order_relaxed);
  halprof_range_end(entry.mapped().id);
}

void RocrStarted() {
  static bool reported;
  if (hsa::g_tool || __atomic_exchange_n(&reported, true, __ATOMIC_RELAXED)) return;
  Connection::Get().ReportProblem(
      "LIBRARY_NOT_LOADED",
      "ROCm ran without loading libhalprof.so: see that nothing changes HSA_TOOLS_LIB or "
      "HSA_TOOLS_ROCPROFILER_V1_TOOLS before it starts");
  Connection::Get().Start();
}

}  // namespace

extern "C" HALPROF_API const Hooks* HalprofPreloadHooks() {
  static constexpr Hooks kHooks = {Push,
                                   halprof_range_pop,
                                   Mark,
                                   Start,
                                   Stop,
                                   SetPaused,
                                   RocrStarted,
                                   calls::BeginPreloadedCall,
                                   calls::EndPreloadedCall};
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    calls::PrepareHipCalls();
    g_open = new OpenRanges;
    pthread_atfork(nullptr, nullptr, [] {
      g_open = new OpenRanges;
      g_marked = false;
    });
  });
  return &kHooks;
}

}  // namespace halprof::preload
