#include "hsa/copies.h"

#include "base/clock.h"
#include "calls/tracer_slot.h"
#include "producer/pause.h"
#include "producer/thread_context.h"

namespace halprof::hsa {
namespace {

constexpr ChunkType kCopies = ChunkType::kQueueDeviceEvents;
constexpr size_t kMaxCopiesInFlight = 1 << 15;

// The link to the calling thread's call, which is told that a copy engine does its work.
CallLink LinkToCall() {
  OpenCall* call = ThreadContext::CurrentCall();
  if (!call && GateEpoch(ChunkType::kApiCalls)) calls::NoteUnlinkedWork();
  if (!call) return {};
  call->used_copy_engine = true;
  return call->link;
}

}  // namespace

Copies::Copies(SignalWatches& watches) : watches_(watches), flights_(watches, kMaxCopiesInFlight) {}

void Copies::Begin(Copy& copy) {
  copy.time_ns = NowNs();
  std::lock_guard lock(mutex_);
  const uint32_t epoch = UnpausedEpoch(kCopies);
  if (epoch && copy.device != kAbsent) copy.flight = flights_.Prepare(kCopies, epoch, copy.signal);
  if (copy.flight) {
    flights_.WatchCopy(*copy.flight, copy.signal);
  } else if (epoch || GateEpoch(ChunkType::kDispatchEvents)) {
    watches_.Begin(copy.signal, nullptr, SignalWatches::Operation::kCopy);
  } else {
    watches_.BeginUnwatched(copy.signal);
  }
}

void Copies::End(const Copy& copy, bool accepted) {
  FlightList::Flight* flight = copy.flight;
  if (!accepted) {
    std::lock_guard lock(mutex_);
    return flight ? flights_.Retract(*flight) : watches_.Retract(copy.signal, nullptr);
  }
  const CallLink link = copy.device == kAbsent ? CallLink{} : LinkToCall();
  uint64_t submission_id = 0;
  if (const uint32_t epoch = copy.device == kAbsent ? 0 : UnpausedEpoch(ChunkType::kQueueEvents)) {
    ThreadContext& thread = ThreadContext::In(epoch);
    submission_id = thread.NewId();
    thread.Emit<QueueEvent>(ChunkType::kQueueEvents, [&](QueueEvent& event, uint64_t id) {
      event.event_id = id;
      event.host_time_ns = copy.time_ns;
      event.type = QueueEventType::kCopy;
      event.device = copy.device;
      event.submission_id = submission_id;
      event.payload_length = copy.bytes;
      event.thread_id = thread.thread_id();
      event.wait_count = copy.wait_count;
      event.signal_count = event.operation_count = 1;
    });
  }
  if (!flight) return;
  ThreadContext& thread = ThreadContext::In(flight->epoch());
  std::lock_guard lock(mutex_);
  flights_.Enlist<QueueDeviceEvent>(*flight, thread.NewId(), [&](QueueDeviceEvent& note) {
    note.type = QueueEventType::kCopy;
    note.payload_length = copy.bytes;
    note.device = copy.device;
    note.submission_id = submission_id;
    note.thread_id = thread.thread_id();
    note.operation_count = 1;
    note.call_id = link.call_id;
    note.stream_key = link.stream_key;
    note.direction = copy.direction;
  });
}

void Copies::RecordUntimed(uint32_t count) {
  const CallLink link = LinkToCall();
  const uint32_t epoch = UnpausedEpoch(kCopies);
  if (epoch == 0) return;
  ThreadContext& thread = ThreadContext::In(epoch);
  for (uint32_t i = 0; i < count; ++i) {
    thread.Emit<QueueDeviceEvent>(kCopies, [&](QueueDeviceEvent& event, uint64_t id) {
      event.event_id = id;
      event.type = QueueEventType::kCopy;
      event.thread_id = thread.thread_id();
      event.operation_count = 1;
      event.call_id = link.call_id;
      event.stream_key = link.stream_key;
    });
  }
}

void Copies::HarvestAll(LockWait lock_wait) {
  if (const auto lock = Acquire(mutex_, lock_wait)) flights_.HarvestAll(lock_wait);
}

void Copies::Abandon() {
  std::lock_guard lock(mutex_);
  flights_.HarvestAll(LockWait::kForever);
  flights_.Abandon();
}

}  // namespace halprof::hsa
