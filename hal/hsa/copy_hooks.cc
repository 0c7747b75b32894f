// Our versions of the runtime's asynchronous copies.
#include <cstdlib>
#include <cstring>

#include "calls/copy_route.h"
#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

// HSA_REV_COPY_DIR, with which ROCr swaps the two agents of a copy.
bool g_reverse_direction;

// The source's GPU makes the copy, or else the destination's.
uint32_t CopyingDevice(Handle destination, Handle source) {
  if (g_reverse_direction) std::swap(destination, source);
  const uint32_t device = g_tool->agents.DeviceOf(source);
  return device != kAbsent ? device : g_tool->agents.DeviceOf(destination);
}

// The agents choose the engine, and need not be where the memory is. So the addresses come first.
CopyDirection DirectionOf(calls::CopyEnd to, calls::CopyEnd from) {
  if (!GateEpoch(ChunkType::kQueueDeviceEvents)) return CopyDirection::kNone;
  return calls::RouteOf(to, from).direction;
}

calls::CopyEnd EndAt(const void* address, Handle agent) {
  return {address, g_tool->agents.DeviceOf(agent) != kAbsent};
}

template <typename Submit>
Result SubmitWatched(Copies::Copy copy, Submit submit) {
  // The runtime leaves an empty copy's signal alone, and refuses a null one.
  if (copy.bytes == 0 || copy.signal == 0) return submit();
  g_tool->copies.Begin(copy);
  const Result result = submit();
  g_tool->copies.End(copy, result == kSuccess);
  if (copy.flight) g_tool->poller.Resume();
  return result;
}

template <typename Entry, typename... Engine>
Result Linear(void* to, Handle to_agent, const void* from, Handle from_agent, size_t bytes,
              uint32_t wait_count, const Handle* waits, Handle signal, Engine... engine) {
  const Copies::Copy copy = {CopyingDevice(to_agent, from_agent), bytes, signal, wait_count,
                             DirectionOf(EndAt(to, to_agent), EndAt(from, from_agent))};
  return SubmitWatched(copy, [&] {
    return Real<Entry>()(to, to_agent, from, from_agent, bytes, wait_count, waits, signal,
                         engine...);
  });
}

Result Rectangular(const void* to, const void* to_offset, const void* from, const void* from_offset,
                   const Extent* range, Handle agent, int direction, uint32_t wait_count,
                   const Handle* waits, Handle signal) {
  const uint64_t bytes = range ? uint64_t{range->x} * range->y * range->z : 0;
  // An hsa_pitched_ptr_t starts with its address.
  const auto base = [](const void* pitched) {
    return pitched ? *static_cast<const void* const*>(pitched) : nullptr;
  };
  const Copies::Copy copy = {g_tool->agents.DeviceOf(agent), bytes, signal, wait_count,
                             DirectionOf({base(to), (direction & kRectToDevice) != 0},
                                         {base(from), (direction & kRectFromDevice) != 0})};
  return SubmitWatched(copy, [&] {
    return Real<AsyncCopyRect>()(to, to_offset, from, from_offset, range, agent, direction,
                                 wait_count, waits, signal);
  });
}

// A batch's operations share one signal, so they have no times of their own.
Result Batch(const void* operations, uint32_t count, uint32_t wait_count, const Handle* waits) {
  const Result result = Real<AsyncBatchCopy>()(operations, count, wait_count, waits);
  if (result == kSuccess) g_tool->copies.RecordUntimed(count);
  return result;
}

// A prefetch is not recorded, but it lowers its signal as a copy does. That must not be taken for
// the end of a packet that shares the signal.
Result Prefetch(void* address, size_t bytes, Handle agent, uint32_t wait_count, const Handle* waits,
                Handle signal) {
  return SubmitWatched({kAbsent, bytes, signal, wait_count}, [&] {
    return Real<SvmPrefetch>()(address, bytes, agent, wait_count, waits, signal);
  });
}

// The runtime keeps one listener for its internal queues. That is ours, so another tool's is here.
struct OtherListener {
  InternalQueueListener call = nullptr;
  void* data = nullptr;
} g_other_listener;

void OnInternalQueue(const QueueHeader* queue, Handle agent, void*) {
  Real<SetProfilerEnabled>()(const_cast<QueueHeader*>(queue), 1);
  if (g_other_listener.call) g_other_listener.call(queue, agent, g_other_listener.data);
}

Result AddOtherListener(InternalQueueListener call, void* data) {
  // The runtime refuses a second listener, and so has the right error for this one.
  if (g_other_listener.call) return Real<ListenForInternalQueues>()(call, data);
  g_other_listener = {call, data};
  return kSuccess;
}

// Some copies run as kernels on the runtime's internal queues, and firmware reads a queue's
// profiling bit only at its first packet. So profiling is on from the start, session or not, and
// the program cannot turn it off. The runtime sets a queue's bit before its first copy, but a cache
// flush comes earlier still if it loads code with the CPU, as newer ones do with a large BAR. So we
// also set the bit of each queue as it is made.
void KeepCopyProfilingOn() {
  if (Real<AsyncCopyProfiling>()) Real<AsyncCopyProfiling>()(true);
  Replace<AsyncCopyProfiling>([](bool) { return kSuccess; });
  g_other_listener = {};
  const auto listen = Real<ListenForInternalQueues>();
  if (listen && listen(OnInternalQueue, nullptr) == kSuccess) {
    Replace<ListenForInternalQueues>(AddOtherListener);
  }
}

}  // namespace

void InstallCopyHooks() {
  const char* reverse = getenv("HSA_REV_COPY_DIR");
  g_reverse_direction = reverse && std::strcmp(reverse, "1") == 0;
  KeepCopyProfilingOn();
  Replace<AsyncCopy>(Linear<AsyncCopy>);
  Replace<AsyncCopyOnEngine>(Linear<AsyncCopyOnEngine, uint32_t, bool>);
  Replace<AsyncCopyRect>(Rectangular);
  Replace<AsyncBatchCopy>(Batch);
  Replace<SvmPrefetch>(Prefetch);
}

}  // namespace halprof::hsa
