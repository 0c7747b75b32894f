#include "calls/hip_calls.h"

#include <pthread.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/rare.h"
#include "calls/copy_route.h"
#include "calls/handle_numbers.h"
#include "calls/hip_memory.h"
#include "producer/pause.h"
#include "producer/thread_context.h"

namespace halprof::calls {
namespace {

using namespace preload;

// hipStreamLegacy and hipStreamPerThread.
constexpr uintptr_t kLegacyStream = 1, kPerThreadStream = 2;
constexpr uint32_t kNullStreamKey = 1;

// A forked child gets new ones, as their locks may be held.
struct Handles {
  HandleNumbers streams, graphs;
};
Handles* g_handles;

CallNameEntry* g_names[kHipFunctionCount];
bool g_runtime_started;
bool g_has_preloaded_calls;
// How many streams are being captured into graphs. A copy on such a stream copies nothing yet.
int32_t g_captures;

// The HIP call that a thread is in, and what it remembers between calls.
struct HipThread {
  const HipFunction* function;    // Null outside a call.
  ThreadContext* context;         // Null unless the call is recorded, or is inside one that is.
  bool nested;                    // It is inside a call that a runtime records through the C API.
  ThreadContext* const* current;  // ThreadContext::CurrentAddress(), once a call has asked.
  CallLink outer_link;
  const uintptr_t* new_stream;
  uint32_t own_stream;  // The number of its hipStreamPerThread, or 0.
  HandleNumbers::Cache streams;
};
__thread HipThread t_hip = {};

uint32_t IndexOf(const HipFunction& function) {
  return static_cast<uint32_t>(&function - kHipFunctions);
}

// Two of the functions also have C++ symbols, which start as `_Z24` does.
std::string_view NameOf(const char* symbol) {
  if (symbol[0] != '_') return symbol;
  char* name;
  const size_t length = std::strtoul(symbol + 2, &name, 10);
  return {name, length};
}

__attribute__((cold, noinline)) CallNameEntry& CacheNameEntry(const HipFunction& function) {
  CallNameEntry& entry = CallNameEntry::For(NameOf(function.symbol));
  StoreRelease(g_names[IndexOf(function)], &entry);
  return entry;
}

CallNameEntry& NameEntryOf(const HipFunction& function) {
  CallNameEntry* cached = LoadAcquire(g_names[IndexOf(function)]);
  return cached ? *cached : CacheNameEntry(function);
}

// Streams and graphs are followed between sessions too.
bool ChangesHandles(const HipFunction& function) {
  return function.traits & (kDestroys | kBeginsCapture | kEndsCapture) ||
         function.in_call.new_stream != ArgumentPlaces::kNone;
}

uint32_t WantingEpoch() {
  const uint32_t epoch = ActiveEpoch(ChunkType::kApiCalls);
  return IsPaused() ? 0 : epoch;
}

uint32_t StreamKeyOf(HipThread& hip, const HipArguments& arguments) {
  const HipFunction& function = *hip.function;
  const std::optional<uintptr_t> given = arguments.stream();
  if (!given && function.kind != CallKind::kCopy) return 0;
  const uintptr_t stream = given.value_or(0);
  if (stream > kPerThreadStream) return g_handles->streams.Find(stream, hip.streams) + 1;
  if (stream == kLegacyStream || (stream == 0 && !(function.traits & kPerThread))) {
    return kNullStreamKey;
  }
  if (hip.own_stream == 0) hip.own_stream = g_handles->streams.Take();
  return hip.own_stream + 1;
}

void DescribeCopy(const HipFunction& function, const HipArguments& arguments, ApiCall& record) {
  const CopyArguments copy = arguments.Copy(function.traits);
  const CopyRoute route = RouteOf(copy.to, copy.from);
  record.bytes = copy.bytes;
  record.direction = route.direction;
  record.device = route.device;
  // HIP returns at once from a copy within a device, and cannot from one into pageable memory.
  if (route.direction == CopyDirection::kDeviceToDevice) record.flags &= ~kWaits;
  if (route.to_pageable && LoadRelaxed(g_captures) == 0) record.flags |= kWaits;
}

void Describe(const HipFunction& function, const HipArguments& arguments, OpenCall& call) {
  ApiCall& record = call.record;
  const bool frees_nothing = function.kind == CallKind::kFree && !arguments.freed();
  if (function.traits & kBlocks && !frees_nothing) record.flags |= kWaits;
  if (function.kind != CallKind::kCopy || function.traits & (kFill | kBatch)) {
    record.bytes = arguments.Bytes(function.traits);
  } else {
    DescribeCopy(function, arguments, record);
    call.link.direction = record.direction;
  }
  // NoteCodeLoad links it, if it comes to that.
  if (function.traits & (kOnlyIfItLoads | kOnlyIfItStarts)) call.link.call_id = 0;
}

void Open(HipThread& hip, const HipArguments& arguments, uint32_t epoch) {
  const HipFunction& function = *hip.function;
  ThreadContext& thread = *(hip.context = &ThreadContext::In(epoch));
  OpenCall& call = thread.call();
  const uint32_t stream_key = StreamKeyOf(hip, arguments);
  if ((hip.nested = call.is_open())) {
    hip.outer_link = call.link;
    if (function.kind == CallKind::kWait) call.record.flags |= kWaits;
  } else {
    BeginCall(thread, function.kind).record.stream_key = stream_key;
    if (function.kind != CallKind::kLaunch) Describe(function, arguments, call);
  }
  call.link.stream_key = stream_key;
  if (function.kind == CallKind::kLaunch && arguments.graph()) {
    call.link.graph = g_handles->graphs.Find(arguments.graph());
  }
  const bool may_copy =
      call.link.graph || (function.kind == CallKind::kCopy && !(function.traits & kFill));
  if (may_copy && call.link.direction == CopyDirection::kNone) {
    call.link.direction = CopyDirection::kUnknown;
  }
}

// With AMD_DIRECT_DISPATCH=0, a thread of HIP's submits the work after the call has returned.
bool SubmitsOnCallingThread() {
  const char* setting = getenv("AMD_DIRECT_DISPATCH");
  return !setting || (std::strcmp(setting, "0") != 0 && std::strcmp(setting, "false") != 0);
}

// Says what made the copy, unless a copy engine did: such a copy has a record of its own.
void SettleCopy(OpenCall& call, int result) {
  ApiCall& record = call.record;
  if (call.waited_for_signal) record.flags |= kWaits;
  if (record.direction == CopyDirection::kHostToHost) record.device = kAbsent;
  if (record.direction == CopyDirection::kNone || call.used_copy_engine) return;
  if (call.used_copy_kernel) {
    record.flags |= kCopiedByKernel;
  } else if (result == 0 && record.bytes != 0 && SubmitsOnCallingThread() &&
             (record.flags & kWaits || LoadRelaxed(g_captures) == 0)) {
    record.flags |= kCopiedByHost;
  }
}

void Close(HipThread& hip, const HipFunction& function, int result) {
  ThreadContext& thread = *std::exchange(hip.context, nullptr);
  OpenCall& call = thread.call();
  if (function.kind == CallKind::kCopy) SettleCopy(call, result);
  if (hip.nested) {
    call.link = hip.outer_link;
  } else if (call.link.call_id == 0) {
    DiscardCall(thread);
  } else {
    EndCall(thread, NameEntryOf(function), result);
  }
}

void FollowHandles(HipThread& hip, const HipFunction& function, int result) {
  // A capture that was invalidated ends with an error, and ends all the same.
  constexpr int kCaptureInvalidated = 901, kCaptureUnjoined = 904;
  if (function.traits & kEndsCapture &&
      (result == 0 || result == kCaptureInvalidated || result == kCaptureUnjoined)) {
    AddRelaxed(g_captures, -1);
  }
  if (result != 0) return;
  if (function.traits & kBeginsCapture) AddRelaxed(g_captures, 1);
  if (!hip.new_stream) return;
  g_handles->streams.Forget(*hip.new_stream);
  const uint32_t number = g_handles->streams.Find(*hip.new_stream);
  if (hip.context && !hip.nested) hip.context->call().record.stream_key = number + 1;
}

bool Wants(const HipThread& hip, const HipFunction& function) {
  if (hip.function) return false;
  if (function.traits & kOnlyIfItStarts && LoadRelaxed(g_runtime_started)) return false;
  return WantingEpoch() != 0 || ChangesHandles(function) || ChangesMemory(function);
}

void Begin(HipThread& hip, const HipFunction& function, const HipArguments& arguments) {
  hip.function = &function;
  hip.new_stream = arguments.new_stream();
  if (ChangesMemory(function)) BeginMemoryCall(function, arguments);
  if (const uint32_t epoch = WantingEpoch()) Open(hip, arguments, epoch);
  // Once HIP has destroyed the object, another thread's new one can have its address.
  if (function.traits & kDestroys) {
    g_handles->streams.Forget(arguments.stream().value_or(0));
    g_handles->graphs.Forget(arguments.graph());
  }
}

// Does what Wants and Begin would for the usual call: a kernel's launch, outside any other call, by
// a thread that is already in the session. For any other it returns false, and has done nothing.
bool BeginPlainLaunch(HipThread& hip, const HipFunction& function, const HipArguments& arguments) {
  if (RARE(function.kind != CallKind::kLaunch || hip.function || arguments.graph())) return false;
  const uint32_t epoch = GateEpoch(ChunkType::kApiCalls);
  if (RARE(epoch == 0 || epoch == kUnsettledEpoch || LoadRelaxed(g_any_pause))) return false;
  ThreadContext* thread = RARE(!hip.current) ? nullptr : *hip.current;
  if (RARE(!thread || thread->epoch() != epoch || thread->call().is_open())) return false;
  hip.function = &function;
  hip.context = thread;
  hip.nested = false;
  thread->call().link.stream_key = thread->call().record.stream_key = StreamKeyOf(hip, arguments);
  BeginCall(*thread, CallKind::kLaunch);
  return true;
}

__attribute__((noinline)) void* BeginAnyPreloaded(HipThread& hip, const HipFunction& function,
                                                  const void* arguments) {
  hip.current = ThreadContext::CurrentAddress();
  if (!Wants(hip, function)) return nullptr;
  Begin(hip, function, HipArguments(arguments, function.in_call));
  return &hip;
}

__attribute__((noinline)) void EndAny(HipThread& hip, const HipFunction& function, int result) {
  if (function.kind == CallKind::kOther) FollowHandles(hip, function, result);
  if (ChangesMemory(function)) EndMemoryCall(function, result);
  if (hip.context) Close(hip, function, result);
}

}  // namespace

void PrepareHipCalls() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    g_handles = new Handles;
    pthread_atfork(nullptr, nullptr, [] {
      g_handles = new Handles;
      t_hip.streams = {};
    });
  });
}

bool WantsHipCall(uint32_t index) { return Wants(t_hip, kHipFunctions[index]); }

void BeginHipCall(uint32_t index, const HipArguments& arguments) {
  Begin(t_hip, kHipFunctions[index], arguments);
}

// One function, with one look for the thread's state (test/bench/hip.js).
__attribute__((hot, flatten)) void* BeginPreloadedCall(uint32_t index, const void* arguments) {
  if (RARE(!LoadRelaxed(g_has_preloaded_calls))) StoreRelaxed(g_has_preloaded_calls, true);
  HipThread* found = &t_hip;
  asm("" : "+r"(found));  // Or else GCC calls __tls_get_addr again at each use.
  const HipFunction& function = kHipFunctions[index];
  if (RARE(!BeginPlainLaunch(*found, function, HipArguments(arguments, function.in_call)))) {
    return BeginAnyPreloaded(*found, function, arguments);
  }
  return found;
}

void EndHipCall(int result) { EndPreloadedCall(&t_hip, result); }

__attribute__((hot)) void EndPreloadedCall(void* call, int result) {
  HipThread& hip = *static_cast<HipThread*>(call);
  const HipFunction& function = *std::exchange(hip.function, nullptr);
  if (RARE(function.kind != CallKind::kLaunch || !hip.context || hip.nested)) {
    return EndAny(hip, function, result);
  }
  EndCall(*std::exchange(hip.context, nullptr), NameEntryOf(function), result);
}

const HipFunction* CurrentHipFunction() { return t_hip.function; }

bool HasPreloadedCalls() { return LoadRelaxed(g_has_preloaded_calls); }

void NoteRuntimeStart() {
  StoreRelaxed(g_runtime_started, true);
  NoteStartInMemoryCall();
  NoteCodeLoad();
}

}  // namespace halprof::calls
