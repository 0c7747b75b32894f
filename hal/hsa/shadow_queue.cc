// What a ShadowQueue does at the doorbell. The rest is in shadow_queue_upkeep.cc.
#include "hsa/shadow_queue.h"

#include <algorithm>
#include <string>
#include <utility>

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

// A dispatch outside any range that has a correlation id gets its event id plus this. The sum is a
// safe integer in JavaScript, and far from the counters that frameworks use.
constexpr uint64_t kOwnCorrelationBase = uint64_t{1} << 52;

}  // namespace

// The packets of one doorbell.
struct ShadowQueue::Submission {
  // The session that wants each type, or 0. Paused dispatches are still counted.
  const uint32_t dispatch_epoch = GateEpoch(ChunkType::kDispatchEvents);
  const uint32_t barrier_epoch = UnpausedEpoch(ChunkType::kQueueDeviceEvents);
  const uint32_t queue_event_epoch = UnpausedEpoch(ChunkType::kQueueEvents);

  ThreadContext* thread = nullptr;  // Null if nothing is wanted.
  uint64_t id = 0;
  int64_t time_ns = 0;
  uint32_t packets = 0;
  uint32_t dispatches = 0;
  uint32_t barriers = 0;
  uint32_t signals = 0;
  bool may_lend = true;  // Whether a packet that has no signal may be given one of ours.

  Submission() {
    const uint32_t epoch = std::max({dispatch_epoch, barrier_epoch, queue_event_epoch});
    if (epoch == 0) return;
    thread = &ThreadContext::In(epoch);
    id = thread->NewId();
    time_ns = thread->clock().NowNs();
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
      owner_mask_(2 * uint64_t{queue->size} - 1),
      owners_(owner_mask_ + 1),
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

void ShadowQueue::NoteOwner(uint32_t epoch, uint64_t first, uint64_t count) {
  ThreadContext& thread = ThreadContext::In(epoch);
  const RangeScope scope = thread.scope();
  const CallLink& link = thread.call().link;
  if (link.call_id) thread.call().record.device = device_;
  // A slot with no owner noted is credited to the thread that rings the doorbell. The program's
  // later store of the packet's header releases these stores.
  for (uint64_t index = first; index != first + std::min(count, owner_mask_ + 1); ++index) {
    SlotOwner& owner = owners_[index & owner_mask_];
    StoreRelaxed(owner.index, index);
    StoreRelaxed(owner.thread_id, thread.thread_id());
    StoreRelaxed(owner.scope.range_id, scope.range_id);
    StoreRelaxed(owner.scope.correlation_id, scope.correlation_id);
    StoreRelaxed(owner.node_key, 0);
    StoreRelaxed(owner.link.call_id, link.call_id);
    StoreRelaxed(owner.link.stream_key, link.stream_key);
    StoreRelaxed(owner.link.graph, link.graph);
    StoreRelaxed(owner.link.direction, link.direction);
  }
  PrefetchToWrite(&owners_[(first + count + 3) & owner_mask_]);
}

// One function, so that the submission stays in registers (test/bench/hsa.js).
__attribute__((flatten)) void ShadowQueue::RingDoorbell(int64_t value) {
  if (!mutex_.try_lock()) WaitForLock();
  std::lock_guard lock(mutex_, std::adopt_lock);
  rings_directly_ = overtaken_ = false;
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
  if (t_dispatch_tap && static_cast<uint64_t>(value) >= published_ &&
      TypeOf(queue_.PacketAt(value)) == kDispatchPacket) {
    TapDispatch(queue_.PacketAt(value), number_);
  }
  OpenCall* call = ThreadContext::CurrentCall();
  if (call && call->record.direction != CopyDirection::kNone) NoteCopyKernel(value, *call);
  // Hardware goes by the doorbell's value, so a program can do without the write index.
  const bool rang = Publish(std::max(LoadWriteIndex(), static_cast<uint64_t>(value) + 1));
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
  Submission submission;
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
  FollowRealIndex(limit);
}

bool ShadowQueue::Publish(uint64_t limit) {
  return guard_ ? PublishGuarded(limit) : PublishAs<false>(limit);
}

__attribute__((noinline, flatten)) bool ShadowQueue::PublishGuarded(uint64_t limit) {
  return PublishAs<true>(limit);
}

template <bool kGuarded>
bool ShadowQueue::PublishAs(uint64_t limit) {
  const uint64_t read_index = queue_.read_index();
  if (read_index > published_) Skip(read_index);
  // Slots a lap past the read index still hold valid packets of the previous lap.
  limit = std::min(limit, read_index + queue_.size());
  if (ring_on_device_) FenceDeviceMemory();
  const auto ready = [&] {
    return published_ < limit && TypeOf(queue_.PacketAt(published_)) != kInvalidPacket;
  };
  if (!ready()) return false;
  Submission submission;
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
  if (submission.queue_event_epoch) RecordSubmission(submission);
  kGuarded && guard_->holding() ? HandOverUnheld(false) : HandOver(published_);
  return true;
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

ShadowQueue::SlotOwner ShadowQueue::OwnerOf(uint64_t index, ThreadContext& ringer) const {
  const SlotOwner& owner = owners_[index & owner_mask_];
  const uint32_t thread_id = LoadRelaxed(owner.thread_id);
  if (LoadRelaxed(owner.index) != index || thread_id == 0) {
    return {index, ringer.thread_id(), 0, ringer.scope(), ringer.call().link};
  }
  const RangeScope scope = {LoadRelaxed(owner.scope.range_id),
                            LoadRelaxed(owner.scope.correlation_id)};
  const CallLink link = {LoadRelaxed(owner.link.call_id), LoadRelaxed(owner.link.stream_key),
                         LoadRelaxed(owner.link.graph), LoadRelaxed(owner.link.direction)};
  return {index, thread_id, LoadRelaxed(owner.node_key), scope, link};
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
  SlotOwner owner = OwnerOf(index, *submission.thread);
  if (!owner.link.call_id || owner.link.direction != CopyDirection::kNone) {
    LinkUnusual(owner, function.role);
  }
  if (IsRejected(function)) {
    flights_.CountFiltered(submission.dispatch_epoch);
    return false;
  }
  FlightList::Flight* flight = StartTiming(ChunkType::kDispatchEvents, submission.dispatch_epoch,
                                           packet, index, submission.may_lend);
  if (!flight) return false;
  const uint64_t id = submission.thread->NewId();
  flights_.Enlist<DispatchEvent>(*flight, id, [&](DispatchEvent& note) {
    note.executable_id = function.executable_id;
    note.function_ordinal = function.ordinal;
    note.device = device_;
    note.queue = number_;
    note.submit_time_ns = submission.time_ns;
    note.submission_id = submission.id;
    note.range_id = owner.scope.range_id;
    note.correlation_id =
        owner.scope.correlation_id ? owner.scope.correlation_id : kOwnCorrelationBase + id;
    note.thread_id = owner.thread_id;
    note.call_id = owner.link.call_id;
    note.stream_key = owner.link.stream_key;
    note.graph = owner.link.graph;
    note.graph_node = owner.link.graph ? owner.node_key - 1 : 0;
    note.direction = owner.link.direction;
    note.position = submission.dispatches;
    clustered ? DescribeClusters(packet, note) : DescribeGrid(packet, note);
    note.group_segment_bytes = packet.group_segment_size;
    note.private_segment_bytes = packet.private_segment_size;
    if (detouring_) detour_->Select(index, note, packet.kernel_object, submission.dispatch_epoch);
  });
  return true;
}

bool ShadowQueue::TimeBarrier(Packet& packet, uint64_t index, const Submission& submission) {
  FlightList::Flight* flight = StartTiming(ChunkType::kQueueDeviceEvents, submission.barrier_epoch,
                                           packet, index, submission.may_lend);
  if (!flight) return false;
  const SlotOwner owner = OwnerOf(index, *submission.thread);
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

void ShadowQueue::RecordSubmission(const Submission& submission) const {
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
