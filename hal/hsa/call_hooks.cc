// Our versions of the runtime's functions that tell what a HIP call does, or are calls themselves.
#include "base/keep_errno.h"
#include "calls/copy_route.h"
#include "calls/hip_calls.h"
#include "calls/tracer_slot.h"
#include "hsa/api_table.h"
#include "hsa/tool.h"
#include "producer/pause.h"

namespace halprof::hsa {
namespace {

void NoteInit() {
  const KeepErrno keep_errno;
  calls::NoteRuntimeStart();
  calls::OfferTracerCallback();
}

// The first hsa_init is the one that loads us. HIP's is a later one if the program came first.
Result InitAgain() {
  NoteInit();
  return Real<Init>()();
}

calls::MemoryPlace Locate(const void* address) {
  PointerFacts facts = {};
  facts.size = sizeof facts;
  if (Real<PointerInfo>()(address, &facts, nullptr, nullptr, nullptr) != kSuccess) return {};
  if (facts.type == kLockedPointer) return {true, kAbsent};
  if (facts.type == kUnknownPointer || facts.type == kReservedPointer || !facts.owner) return {};
  return {true, g_tool->agents.DeviceOf(facts.owner)};
}

// Whether a copy blocks depends on HIP's version, the memory and the size, so we watch it.
template <typename Entry>
struct Wait {
  static int64_t Call(Handle signal, int condition, int64_t value, uint64_t timeout, int state) {
    // HIP waits for signals to fall to 0, also for those that have.
    OpenCall* call = ThreadContext::CurrentCall();
    if (call && signal && LoadRelaxed(MemoryOf(signal).value) > 0) call->waited_for_signal = true;
    return Real<Entry>()(signal, condition, value, timeout, state);
  }
};

// Records `run` as a call, unless it is inside another.
template <typename Describe, typename Run>
Result AsCall(const char* name, Describe describe, Run run) {
  const uint32_t epoch = UnpausedEpoch(ChunkType::kApiCalls);
  if (epoch == 0 || ThreadContext::CurrentCall()) return run();
  ThreadContext& thread = ThreadContext::In(epoch);
  ApiCall& record = BeginCall(thread, CallKind::kCopy).record;
  describe(record);
  const Result result = run();
  if (result == kSuccess && record.bytes != 0 && record.direction != CopyDirection::kNone) {
    record.flags |= kCopiedByHost;
  }
  EndCall(thread, CallNameEntry::For(name), result);
  return result;
}

Result CopyAndWait(void* to, const void* from, size_t bytes) {
  const auto describe = [&](ApiCall& record) {
    const calls::CopyRoute route = calls::RouteOf({to}, {from});
    record.bytes = bytes;
    record.direction = route.direction;
    record.device = route.device;
    if (route.direction != CopyDirection::kHostToHost) record.flags |= kWaits;
  };
  return AsCall("hsa_memory_copy", describe, [&] { return Real<MemoryCopy>()(to, from, bytes); });
}

Result FillAndWait(void* to, uint32_t value, size_t words) {
  const auto describe = [&](ApiCall& record) {
    record.bytes = 4 * words;
    record.device = calls::RouteOf({to}, {}).device;
    if (record.device != kAbsent) record.flags |= kWaits;
  };
  return AsCall("hsa_amd_memory_fill", describe,
                [&] { return Real<MemoryFill>()(to, value, words); });
}

}  // namespace

void InstallCallHooks() {
  calls::PrepareHipCalls();
  if (Real<PointerInfo>()) calls::SetMemoryLocator(Locate);
  Replace<Init>(InitAgain);
  ReplaceAll<SignalWait, Wait>();
  Replace<MemoryCopy>(CopyAndWait);
  Replace<MemoryFill>(FillAndWait);
  NoteInit();
}

}  // namespace halprof::hsa
