// What a ShadowQueue does at the doorbell. The rest is in shadow_queue_upkeep.cc.
#include "hsa/shadow_queue.h"

#include <algorithm>
#include <string>
#include <utility>

#include "calls/tracer_slot.h"
#include "hsa/dispatch_tap.h"
#include "hsa/packets.h"
#include "hsa/tool.h"
#include "producer/connection.h"
#include "producer/registry.h"

namespace halprof::hsa {
namespace {

__attribute__((cold, noinline)) void ReportUnknown(const Packet& packet) {
  Connection::Get().ReportProblem(
      "PACKET_UNKNOWN", "packets of type " + std::to_string(TypeOf(packet)) + ", format " +
                            std::to_string(static_cast<uint8_t>(packet.setup)) +
                            " were passed on unread, and they may have been dispatches");
}

// We do not look inside a command buffer: it may be in memory that the host cannot read.
__attribute__((cold, noinline)) void ReportCommandBuffer() {
  Connection::Get().ReportProblem(
      "PACKET_UNKNOWN",
      "PM4 command buffers were passed on unread, and any kernels in them are missing");
}

// The read index may pass a packet when it starts, so more can be in flight than the queue holds.
size_t MaxFlights(const QueueHeader& queue) { return 2 * size_t{queue.size} + 256; }

}  // namespace

// The packets of one doorbell.
struct ShadowQueue::Submission {
  // The session that wants each type, or 0. Paused dispatches are still counted.
  const uint32_t dispatch_epoch;
  const uint32_t barrier_epoch;
  uint32_t queue_event_epoch;  // Cleared if a dispatch's note takes the queue event along.

  ThreadContext* thread = nullptr;  // Null if nothing is wanted.
  uint64_t id = 0;
  int64_t time_ns = 0;
  uint32_t packets = 0;
  uint32_t dispatches = 0;
  uint32_t barriers = 0;
  uint32_t signals = 0;
  bool may_lend = true;  // Whether a packet that has no signal may be given one of ours.
  bool single = false;   // It is known to be of one packet.

  // `ringer` is the calling thread's context, or null if that has not been looked up.
  explicit Submission(ThreadContext* ringer)
      : dispatch_epoch(GateEpoch(ChunkType::kDispatchEvents)),
        barrier_epoch(UnpausedEpoch(ChunkType::kQueueDeviceEvents)),
        queue_event_epoch(UnpausedEpoch(ChunkType::kQueueEvents)) {
    const uint32_t epoch = std::max({dispatch_epoch, barrier_epoch, queue_event_epoch});
    if (epoch) Stamp(ringer && ringer->epoch() == epoch ? *ringer : ThreadContext::In(epoch));
  }
  // Of one dispatch, by a thread that is in session `epoch` and is not paused.
  Submission(ThreadContext& ringer, uint32_t epoch)
      : dispatch_epoch(epoch),
        barrier_epoch(0),
        queue_event_epoch(GateEpoch(ChunkType::kQueueEvents) == epoch ? epoch : 0),
        single(true) {
    Stamp(ringer);
  }

  void Stamp(ThreadContext& ringer) {
    thread = &ringer;
    id = ringer.NewId();
    time_ns = ringer.clock().NowNs();
  }
};

ShadowQueue::ShadowQueue(QueueHeader* queue, uint32_t device, uint32_t number, bool ring_on_device,
                         bool reread, Kernels& kernels, SignalWatches& watches)
    : device_(device),
      number_(number),
      ring_on_device_(ring_on_device),
      kernels_(kernels),
      watches_(watches),
      guard_(reread ? std::make_unique<RereadGuard>(queue->size) : nullptr),
      write_index_(RealQueue(queue).write_index()),
      owners_(queue->size),
      queue_(queue),
      published_(write_index_),
      flights_(watches, MaxFlights(*queue)) {}

uint64_t ShadowQueue::CasWriteIndex(uint64_t expected, uint64_t value) {
  if (__atomic_compare_exchange_n(&write_index_, &expected, value, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE)) {
    const uint32_t epoch = GateEpoch(ChunkType::kDispatchEvents);
    if (epoch) NoteOwner(epoch, expected, value - expected);
  }
  return expected;
}

// One function, so that the submission stays in registers (test/bench/hsa.js).
__attribute__((hot, flatten)) void ShadowQueue::RingDoorbell(int64_t value) {
  if (!mutex_.try_lock()) WaitForLock();
  std::lock_guard lock(mutex_, std::adopt_lock);
  rings_directly_ = overtaken_ = false;
  ThreadContext* ringer = ThreadContext::Existing();
  if (RARE(!ringer || !RingForOneDispatch(value, *ringer))) RingForAny(value, ringer);
}

// The usual doorbell is for one plain dispatch that has no signal, on a plain queue, in a session
// that both the queue and the thread have seen before. This is a third of the instructions of the
// general way (test/bench/hip.js).
bool ShadowQueue::RingForOneDispatch(uint64_t index, ThreadContext& ringer) {
  const uint32_t epoch = GateEpoch(ChunkType::kDispatchEvents);
  if (RARE(epoch == 0 || epoch != planned_epoch_ || epoch != ringer.epoch())) return false;
  if (RARE(guard_ || ring_on_device_ || detouring_ || !queue_.direct())) return false;
  if (RARE(LoadRelaxed(g_any_pause) || HasDispatchTap())) return false;
  const OpenCall& call = ringer.call();
  if (RARE(call.link.graph || call.record.direction != CopyDirection::kNone)) return false;
  const QueueMemory& real = MemoryOf(queue_.handle());
  if (RARE(index != published_ || LoadWriteIndex() != index + 1 ||
           LoadAcquire(real.write_index) != index ||
           index - LoadAcquire(real.read_index) >= queue_.size())) {
    return false;
  }
  Packet& packet = queue_.PacketAt(index);
  if (RARE(TypeOf(packet) != kDispatchPacket || packet.completion_signal)) return false;

  Submission submission(ringer, epoch);
  TimeDispatch(packet, false, index, submission);
  published_ = index + 1;
  PrepareForNext();
  if (RARE(submission.queue_event_epoch)) {
    submission.packets = submission.dispatches = 1;
    RecordSubmission(submission);
  }
  queue_.StoreWriteIndex(index + 1);
  queue_.Ring(static_cast<int64_t>(index));
  return true;
}

__attribute__((noinline, flatten)) void ShadowQueue::RingForAny(int64_t value,
                                                                ThreadContext* ringer) {
  if (const uint64_t real = queue_.write_index(); real > published_) {
    if (HasToolAbove()) {
      AdoptReleased(real);
    } else {
      NoticeBypass();
    }
  }
  if (const uint32_t epoch = GateEpoch(ChunkType::kDispatchEvents); epoch != planned_epoch_) {
    FollowPlan(epoch);
  }
  if (guard_) guard_->NoteDoorbell();
  if (HasDispatchTap() && static_cast<uint64_t>(value) >= published_ &&
      TypeOf(queue_.PacketAt(value)) == kDispatchPacket) {
    TapDispatch(queue_.PacketAt(value), number_);
  }
  OpenCall* call = ringer && ringer->call().is_open() ? &ringer->call() : nullptr;
  if (call && call->record.direction != CopyDirection::kNone) NoteCopyKernel(value, *call);
  // Hardware goes by the doorbell's value, so a program can do without the write index.
  const bool rang = Publish(std::max(LoadWriteIndex(), static_cast<uint64_t>(value) + 1), ringer);
  if (!rang && bypassed_) queue_.Ring(value);
  if (call && call->link.graph) NumberWaitingNodes(value, call->link);
}

__attribute__((cold, noinline)) void ShadowQueue::WaitForLock() {
  __atomic_fetch_add(&waiting_ringers_, 1, __ATOMIC_SEQ_CST);
  mutex_.lock();
  __atomic_fetch_sub(&waiting_ringers_, 1, __ATOMIC_SEQ_CST);
}

// rocprofiler-sdk shadows the write index as we do. When it lies above us, it gives each dispatch a
// signal, stores the real index, and then rings through us. The device may take those packets at
// any moment, so we read copies of them, and edit nothing.
__attribute__((noinline)) void ShadowQueue::AdoptReleased(uint64_t limit) {
  const auto is_taken = [&](uint64_t index) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);  // The packet must be copied before this check.
    return TypeOf(queue_.PacketAt(index)) == kInvalidPacket || queue_.read_index() > index;
  };
  Submission submission(nullptr);
  submission.may_lend = false;
  for (uint64_t index = published_; index < limit; ++index) {
    Packet copy = queue_.PacketAt(index);
    if (index >= queue_.read_index() + queue_.size() || TypeOf(copy) == kInvalidPacket ||
        is_taken(index)) {
      AddRelaxed(g_control.unseen_packets, 1);
      continue;
    }
    Edit(copy, index, submission);
    // If it ended before we began to watch its signal, the next ticks there are another's.
    if (is_taken(index)) flights_.AbandonNewest(index);
  }
  if (submission.packets && submission.queue_event_epoch) RecordSubmission(submission);
  owners_.ForgetBefore(limit);
  FollowRealIndex(limit);
}

bool ShadowQueue::Publish(uint64_t limit, ThreadContext* ringer) {
  return guard_ ? PublishGuarded(limit, ringer) : PublishAs<false>(limit, ringer);
}

__attribute__((noinline, flatten)) bool ShadowQueue::PublishGuarded(uint64_t limit,
                                                                    ThreadContext* ringer) {
  return PublishAs<true>(limit, ringer);
}

template <bool kGuarded>
bool ShadowQueue::PublishAs(uint64_t limit, ThreadContext* ringer) {
  const uint64_t read_index = queue_.read_index();
  if (read_index > published_) Skip(read_index);
  // Slots a lap past the read index still hold valid packets of the previous lap.
  limit = std::min(limit, read_index + queue_.size());
  if (ring_on_device_) FenceDeviceMemory();
  const auto ready = [&] {
    return published_ < limit && TypeOf(queue_.PacketAt(published_)) != kInvalidPacket;
  };
  if (!ready()) return false;
  Submission submission(ringer);
  submission.single = published_ + 1 == limit;
  do {
    Packet& packet = queue_.PacketAt(published_);
    if (kGuarded && submission.thread &&
        guard_->MayBeReread(packet, published_, LoadWriteIndex())) {
      EditAndHold(packet, submission);
    } else {
      Edit(packet, published_, submission);
    }
    ++published_;
  } while (ready());
  PrepareForNext();
  if (submission.queue_event_epoch) RecordSubmission(submission);
  kGuarded && guard_->holding() ? HandOverUnheld(false) : HandOver(published_);
  return true;
}

void ShadowQueue::PrepareForNext() {
  owners_.ForgetBefore(published_);
  // Taking our lock waits for the program's stores to its packet, whose line the device had last.
  PrefetchToWrite(&queue_.PacketAt(published_ + 2));
}

void ShadowQueue::HandOver(uint64_t end) {
  if (detouring_) {
    detouring_ = detour_->HandOver(end);
    return;
  }
  if (ring_on_device_) FenceDeviceMemory();
  // The doorbell gets our index, never the program's value. That can be ahead of the published
  // packets, which hangs the queue.
  queue_.StoreWriteIndex(end);
  queue_.Ring(static_cast<int64_t>(end - 1));
}

void ShadowQueue::EditAndHold(const Packet& packet, Submission& submission) {
  // A packet is held only if the poller is there to release it, and nobody else uses the real write
  // index: they would hand the held packet's slot out again.
  submission.may_lend = g_tool->poller.polling() && !bypassed_ && !HasToolAbove();
  Packet copy = packet;
  Edit(copy, published_, submission);
  submission.may_lend = true;
  if (copy.completion_signal) guard_->Hold(published_, copy.completion_signal);
}

void ShadowQueue::HandOverUnheld(bool probe) {
  // A thread that sleeps on our lock has not moved on. It stays there while we hold the lock.
  while (guard_->holding() &&
         (guard_->FirstIsFollowed(LoadWriteIndex()) ||
          (probe && guard_->FirstThreadHasMovedOn() && LoadAcquire(waiting_ringers_) == 0))) {
    guard_->ReleaseFirst(queue_);
  }
  const uint64_t end = guard_->holding() ? guard_->first_held() : published_;
  if (end > queue_.write_index()) HandOver(end);
  if (guard_->holding()) g_tool->poller.Hurry();
}

void ShadowQueue::Edit(Packet& packet, uint64_t index, Submission& submission) {
  const PacketKind kind = KindOf(packet);
  // In a marker or an unknown packet, the signal's field need not hold a signal.
  const Handle signal = kind < PacketKind::kMarker ? packet.completion_signal : 0;
  if (!submission.thread) {
    if (signal) watches_.BeginUnwatched(signal);
    return;
  }
  ++submission.packets;
  submission.signals += signal != 0;
  bool timed = false;
  if (kind == PacketKind::kDispatch || kind == PacketKind::kClusterDispatch) {
    timed = submission.dispatch_epoch &&
            TimeDispatch(packet, kind == PacketKind::kClusterDispatch, index, submission);
    ++submission.dispatches;
  } else if (kind == PacketKind::kBarrier) {
    timed = submission.barrier_epoch && TimeBarrier(packet, index, submission);
    ++submission.barriers;
  } else if (kind == PacketKind::kCommandBuffer) {
    if (submission.dispatch_epoch && !std::exchange(reported_command_buffer_, true)) {
      ReportCommandBuffer();
    }
  } else if (kind == PacketKind::kUnknown) {
    ReportUnknown(packet);
  }
  if (!timed && signal) watches_.Begin(signal, nullptr);
}

FlightList::Flight* ShadowQueue::StartTiming(ChunkType type, uint32_t epoch, Packet& packet,
                                             uint64_t index, bool may_lend) {
  if (!may_lend && !packet.completion_signal) {
    CountDropped(type);
    return nullptr;
  }
  FlightList::Flight* flight = flights_.Prepare(type, epoch, packet.completion_signal);
  if (flight) flights_.Attach(*flight, packet, index);
  return flight;
}

bool ShadowQueue::TimeDispatch(Packet& packet, bool clustered, uint64_t index,
                               Submission& submission) {
  const KnownKernel& function = kernel_cache_.Find(kernels_, packet.kernel_object);
  // A graph's kernel takes its number whether or not it is recorded.
  const SlotOwner* owner = owners_.Find(index);
  if (RARE(!owner || LoadRelaxed(owner->link.direction) != CopyDirection::kNone)) {
    owner = &LinkUnusual(index, *submission.thread, function.role);
  }
  if (RARE(!LoadRelaxed(owner->link.call_id)) && GateEpoch(ChunkType::kApiCalls)) {
    calls::NoteUnlinkedWork();
  }
  if (IsRejected(function)) {
    flights_.CountFiltered(submission.dispatch_epoch);
    return false;
  }
  FlightList::Flight* flight = StartTiming(ChunkType::kDispatchEvents, submission.dispatch_epoch,
                                           packet, index, submission.may_lend);
  if (RARE(!flight)) return false;
  ThreadContext& ringer = *submission.thread;
  flights_.Enlist<DispatchNote>(*flight, ringer.NewId(), [&](DispatchNote& note) {
    clustered ? DescribeClusters(packet, note.geometry) : DescribeGrid(packet, note.geometry);
    note.position = submission.dispatches;
    note.submission_id = submission.id;
    note.submit_time_ns = submission.time_ns;
    note.executable_id = function.executable_id;
    note.function_ordinal = function.ordinal;
    note.device = device_;
    note.queue = number_;
    note.ringing_thread_id = ringer.thread_id();
    note.signal_count = submission.signals;
    note.thread_id = LoadRelaxed(owner->thread_id);
    note.range_id = LoadRelaxed(owner->scope.range_id);
    note.correlation_id = LoadRelaxed(owner->scope.correlation_id);
    note.call_id = LoadRelaxed(owner->link.call_id);
    note.stream_key = LoadRelaxed(owner->link.stream_key);
    note.graph = LoadRelaxed(owner->link.graph);
    note.node_key = LoadRelaxed(owner->node_key);
    note.direction = LoadRelaxed(owner->link.direction);
    const bool with_event =
        submission.single && submission.queue_event_epoch == submission.dispatch_epoch;
    note.queue_event_id = USUAL(with_event) ? ringer.NewId() : 0;
    if (with_event) submission.queue_event_epoch = 0;
    if (RARE(detouring_))
      detour_->Select(index, note, packet.kernel_object, submission.dispatch_epoch);
  });
  return true;
}

bool ShadowQueue::TimeBarrier(Packet& packet, uint64_t index, const Submission& submission) {
  FlightList::Flight* flight = StartTiming(ChunkType::kQueueDeviceEvents, submission.barrier_epoch,
                                           packet, index, submission.may_lend);
  if (!flight) return false;
  const SlotOwner owner = owners_.Read(index, *submission.thread);
  const uint64_t id = submission.thread->NewId();
  flights_.Enlist<QueueDeviceEvent>(*flight, id, [&](QueueDeviceEvent& note) {
    note.type = QueueEventType::kBarrier;
    note.device = device_;
    note.queue = number_;
    note.submission_id = submission.id;
    note.thread_id = owner.thread_id;
    note.call_id = owner.link.call_id;
    note.stream_key = owner.link.stream_key;
    note.operation_count = 1;
  });
  return true;
}

__attribute__((noinline)) void ShadowQueue::RecordSubmission(Submission submission) const {
  submission.thread->EmitUnconfirmed<QueueEvent>(
      ChunkType::kQueueEvents, [&](QueueEvent& event, uint64_t id) {
        event.event_id = id;
        event.host_time_ns = submission.time_ns;
        event.type = submission.barriers == submission.packets          ? QueueEventType::kBarrier
                     : submission.packets == 1 && submission.dispatches ? QueueEventType::kDispatch
                                                                        : QueueEventType::kExecute;
        event.device = device_;
        event.queue = number_;
        event.submission_id = submission.id;
        event.thread_id = submission.thread->thread_id();
        event.signal_count = submission.signals;
        event.barrier_count = submission.barriers;
        event.operation_count = submission.packets;
      });
}

}  // namespace halprof::hsa
