#include "calls/hip_memory.h"

#include "base/atomic.h"
#include "base/clock.h"
#include "base/keep_errno.h"
#include "calls/hip_calls.h"

namespace halprof::calls {
namespace {

using namespace preload;

const HipBlockListener* g_listener;

struct MemoryCall {
  void* const* allocated;
  uint64_t bytes;
  const void* freed;
  int64_t start_ns;
  bool started_runtime;
  bool served_by_rocr;
};
__thread MemoryCall t_memory_call;

}  // namespace

void SetHipBlockListener(const HipBlockListener* listener) { StoreRelease(g_listener, listener); }

void BeginMemoryCall(const HipFunction& function, const HipArguments& arguments) {
  t_memory_call = {arguments.allocated(),
                   arguments.Bytes(function.traits),
                   arguments.freed(),
                   NowNs(),
                   false,
                   false};
}

void EndMemoryCall(const HipFunction& function, int result) {
  const MemoryCall& call = t_memory_call;
  const HipBlockListener* listener = LoadAcquire(g_listener);
  if (result != 0 || !listener) return;
  const KeepErrno keep_errno;
  if (call.freed) listener->freed(call.freed, call.start_ns);
  if (!(function.traits & (kFromPool | kManaged)) || call.bytes == 0 || !call.allocated) return;
  // Where the driver can migrate pages, HIP maps managed memory itself. Elsewhere it asks ROCr.
  if (!call.served_by_rocr) {
    const MemoryFlag flag = function.traits & kFromPool ? kPartOfPool : kManagedMemory;
    listener->allocated(*call.allocated, call.bytes, flag);
  }
}

void NoteStartInMemoryCall() { t_memory_call.started_runtime = true; }

uint32_t ClaimBlock(uint64_t bytes, bool on_host) {
  const HipFunction* function = CurrentHipFunction();
  // What a stream or a graph holds is the program's, which can leak it.
  if (!function || function->kind == CallKind::kOther) return 0;
  if (function->kind != CallKind::kAllocate || function->traits & kFromPool) return kRuntimeOwned;
  MemoryCall& call = t_memory_call;
  // As it starts, HIP takes buffers for itself. Only size and place tell the program's block apart.
  const bool as_asked = bytes == call.bytes && on_host == ((function->traits & kOnHost) != 0);
  if (call.started_runtime && !as_asked) return kRuntimeOwned;
  call.served_by_rocr = true;
  return function->traits & kManaged ? uint32_t{kManagedMemory} : 0;
}

}  // namespace halprof::calls
