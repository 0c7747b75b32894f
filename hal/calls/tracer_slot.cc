#include "calls/tracer_slot.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <utility>

#include "base/clock.h"
#include "base/libraries.h"
#include "calls/hip_calls.h"
#include "producer/pause.h"
#include "producer/thread_context.h"

namespace halprof::calls {
namespace {

using preload::kHipFunctionCount;
using preload::kHipFunctions;

// hip_api_trace_data_t. It is private to HIP, and its size is that of a union of every function's
// arguments. HIP calls through whatever lies at the true offsets, so only versions on which the
// tests have run are allowed.
struct TraceData {
  uint64_t correlation_id;
  uint32_t phase;
  alignas(8) uint8_t arguments[1520];
  void (*enter)(uint32_t id, TraceData* data);
  void (*exit)(uint32_t id, TraceData* data);
};
static_assert(offsetof(TraceData, arguments) == 16 && offsetof(TraceData, enter) == 1536);

constexpr std::pair<int, int> kCheckedVersions[] = {{6, 3}, {6, 4}, {7, 2}};

using Callback = int(int domain, uint32_t id, TraceData* data);
constexpr int kApiDomain = 3;
constexpr int kTrace = 0, kSkip = -1;
constexpr uint32_t kIdLimit = 1024;

// Written before the callback is registered.
struct Hip {
  Callback** slot;
  const char* (*name_of)(uint32_t id);
  int (*peek_at_last_error)();
  int (*take_last_result)();  // Null if the last error is the last call's result.
  uint16_t index_of[kIdLimit];
} g_hip;

bool g_offered;
bool g_has_run;     // Whether HIP has called the callback.
bool g_was_needed;  // Whether it has seen a call that the preloaded symbols did not.
__thread int64_t t_hsa_init_ns;

// HIP gives a tracer no result, but keeps it for the thread. Each branch leaves what HIP keeps as
// it was: from 6.4, taking the last result clears it, and peeking sets it to the last error again.
int LastResult() {
  if (!g_hip.take_last_result) return g_hip.peek_at_last_error();
  const int result = g_hip.take_last_result();
  if (result != 0) g_hip.peek_at_last_error();
  return result;
}

// HIP starts before it calls a tracer, so the call that started it began about when hsa_init did.
bool StartedHip() {
  return !LoadRelaxed(g_has_run) && !__atomic_exchange_n(&g_has_run, true, __ATOMIC_RELAXED) &&
         t_hsa_init_ns != 0;
}

void Backdate(ApiCall& record) {
  record.start_ns = t_hsa_init_ns;
  NoteCodeLoad();
}

void Enter(uint32_t id, TraceData* data) {
  const uint32_t index = g_hip.index_of[id];
  BeginHipCall(index, HipArguments(data->arguments, kHipFunctions[index].in_trace));
}

void EnterStartingCall(uint32_t id, TraceData* data) {
  const bool nested = ThreadContext::CurrentCall();
  Enter(id, data);
  if (OpenCall* call = ThreadContext::CurrentCall(); call && !nested) Backdate(call->record);
}

void Exit(uint32_t, TraceData*) { EndHipCall(LastResult()); }

// For a call that is of no interest except that it started HIP. The start is all that is recorded.
void RecordStart(uint32_t id) {
  const uint32_t epoch = UnpausedEpoch(ChunkType::kApiCalls);
  if (epoch == 0 || epoch == kUnsettledEpoch || ThreadContext::CurrentCall()) return;
  ThreadContext& thread = ThreadContext::In(epoch);
  Backdate(BeginCall(thread, CallKind::kLoad).record);
  EndCall(thread, CallNameEntry::For(g_hip.name_of(id)), 0);
}

int OnActivity(int domain, uint32_t id, TraceData* data) {
  if (domain != kApiDomain || !data) return kSkip;
  const bool started_hip = StartedHip();
  const uint32_t index = id < kIdLimit ? g_hip.index_of[id] : uint32_t{kHipFunctionCount};
  if (index == kHipFunctionCount || !WantsHipCall(index)) {
    if (started_hip) RecordStart(id);
    return kSkip;
  }
  if (!started_hip && !LoadRelaxed(g_was_needed)) StoreRelaxed(g_was_needed, true);
  data->correlation_id = 0;
  data->enter = started_hip ? EnterStartingCall : Enter;
  data->exit = Exit;
  return kTrace;
}

// HIP has no function that reads its slot. But the one that writes it is a single store, whose
// instructions say where the slot is. Null if they are any others.
Callback** FindSlot(const void* register_callback) {
  auto* code = static_cast<const uint8_t*>(register_callback);
  const auto skip = [&](std::string_view bytes) {
    const bool found = std::memcmp(code, bytes.data(), bytes.size()) == 0;
    if (found) code += bytes.size();
    return found;
  };
  const auto relative_address = [&] {
    int32_t distance;
    std::memcpy(&distance, code, sizeof distance);
    code += sizeof distance;
    return reinterpret_cast<Callback**>(reinterpret_cast<uintptr_t>(code) + distance);
  };
  skip("\xf3\x0f\x1e\xfa");                                // endbr64
  if (skip("\x48\x89\x3d")) return relative_address();     // mov %rdi, slot(%rip)
  const bool indirect = skip("\x48\x8b\x05");              // mov slot@GOT(%rip), %rax
  if (!indirect && !skip("\x48\x8d\x05")) return nullptr;  // lea slot(%rip), %rax
  Callback** address = relative_address();
  if (!skip("\x48\x89\x38")) return nullptr;  // mov %rdi, (%rax)
  return indirect ? *reinterpret_cast<Callback***>(address) : address;
}

std::pair<int, int> VersionOf(const std::string& path) {
  int major = 0, minor = 0;
  sscanf(FileName(ResolvedPath(path)).c_str(), "libamdhip64.so.%d.%d", &major, &minor);
  return {major, minor};
}

bool HasOtherTracer() {
  return !LoadedLibraries({"libroctracer", "librocprofiler-sdk.so", "librocprofiler64", "libkineto",
                           "librpd_tracer"})
              .empty();
}

void MapIds() {
  for (uint32_t id = 0; id < kIdLimit; ++id) {
    const char* name = g_hip.name_of(id);
    const auto is_named = [&](const auto& function) { return !std::strcmp(function.symbol, name); };
    const auto* found = std::find_if(std::begin(kHipFunctions), std::end(kHipFunctions), is_named);
    g_hip.index_of[id] = static_cast<uint16_t>(found - kHipFunctions);
  }
}

void TakeSlotOf(const std::string& path) {
  const std::pair<int, int> version = VersionOf(path);
  if (!std::count(std::begin(kCheckedVersions), std::end(kCheckedVersions), version)) return;
  auto* register_callback = FindFunction<void(Callback*)>(path, "hipRegisterTracerCallback");
  g_hip.name_of = FindFunction<const char*(uint32_t)>(path, "hipApiName");
  g_hip.peek_at_last_error = FindFunction<int()>(path, "hipPeekAtLastError");
  if (version >= std::pair(6, 4))
    g_hip.take_last_result = FindFunction<int()>(path, "hipExtGetLastError");
  if (!register_callback || !g_hip.name_of || !g_hip.peek_at_last_error) return;
  Callback** slot = FindSlot(reinterpret_cast<void*>(register_callback));
  if (!slot || LoadRelaxed(*slot)) return;
  MapIds();
  // The slot is read for as long as the process lives, so HIP must stay loaded.
  dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  register_callback(OnActivity);
  StoreRelease(g_hip.slot, slot);
}

}  // namespace

void OfferTracerCallback() {
  t_hsa_init_ns = NowNs();
  if (LoadRelaxed(g_offered)) return;
  const std::vector<std::string> paths = LoadedLibraries({"libamdhip64"});
  if (paths.empty() || __atomic_exchange_n(&g_offered, true, __ATOMIC_RELAXED)) return;
  if (paths.size() == 1 && !HasPreloadedCalls() && !HasOtherTracer()) TakeSlotOf(paths[0]);
}

void NoteUnlinkedWork() {
  Callback** slot = LoadAcquire(g_hip.slot);
  if (slot && LoadRelaxed(g_was_needed) && LoadRelaxed(*slot) != OnActivity) {
    NoteMishap(kCallsLost);
  }
}

}  // namespace halprof::calls
