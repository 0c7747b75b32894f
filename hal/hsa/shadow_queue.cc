#include "hsa/shadow_queue.h"

#include <algorithm>

#include "base/clock.h"
#include "hsa/api_table.h"
#include "producer/registry.h"

namespace halprof::hsa {
namespace {

// Pairs with the program's store of the header, which it writes last.
uint8_t TypeOf(const Packet& packet) { return static_cast<uint8_t>(LoadAcquire(packet.header)); }

bool IsBarrier(const Packet& packet) {
  const uint8_t type = TypeOf(packet);
  return type == kBarrierAndPacket || type == kBarrierOrPacket ||
         (type == kVendorPacket && static_cast<uint8_t>(packet.setup) == kBarrierValueFormat);
}

}  // namespace

// The packets of one doorbell.
struct ShadowQueue::Submission {
  // The session that wants each type, or 0.
  const uint32_t dispatch_epoch = GateEpoch(ChunkType::kDispatchEvents);
  const uint32_t barrier_epoch = GateEpoch(ChunkType::kQueueDeviceEvents);
  const uint32_t queue_event_epoch = GateEpoch(ChunkType::kQueueEvents);

  ThreadContext* thread = nullptr;  // Null if nothing is wanted.
  uint64_t id = 0;
  int64_t time_ns = 0;
  uint32_t packets = 0;
  uint32_t dispatches = 0;
  uint32_t barriers = 0;
  uint32_t signals = 0;

  Submission() {
    const uint32_t epoch = std::max({dispatch_epoch, barrier_epoch, queue_event_epoch});
    if (epoch == 0) return;
    thread = &ThreadContext::In(epoch);
    id = thread->NewId();
    time_ns = NowNs();
  }
};

ShadowQueue::ShadowQueue(QueueHeader* queue, uint32_t device, uint32_t number, Kernels& kernels,
                         SignalWatches& watches)
    : queue_(queue),
      device_(device),
      number_(number),
      kernels_(kernels),
      watches_(watches),
      write_index_(Real<QueueLoadWriteIndex>()(queue)),
      published_(write_index_),
      flights_(watches, queue->size) {}

uint64_t ShadowQueue::AddWriteIndex(uint64_t count) {
  const uint64_t first = __atomic_fetch_add(&write_index_, count, __ATOMIC_ACQ_REL);
  NoteOwner(first, count);
  return first;
}

uint64_t ShadowQueue::CasWriteIndex(uint64_t expected, uint64_t value) {
  if (__atomic_compare_exchange_n(&write_index_, &expected, value, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE)) {
    NoteOwner(expected, value - expected);
  }
  return expected;
}

void ShadowQueue::NoteOwner(uint64_t first, uint64_t count) {
  const uint32_t epoch = GateEpoch(ChunkType::kDispatchEvents);
  if (epoch == 0) return;
  const ThreadContext& thread = ThreadContext::In(epoch);
  const Scope scope = thread.scope();
  // A slot with no note is taken for the thread's that rings the doorbell. The packet's header
  // releases these stores.
  for (uint64_t index = first; index != first + std::min<uint64_t>(count, kOwners); ++index) {
    Owner& owner = owners_[index % kOwners];
    StoreRelaxed(owner.index, index);
    StoreRelaxed(owner.thread_id, thread.thread_id());
    StoreRelaxed(owner.scope.range_id, scope.range_id);
    StoreRelaxed(owner.scope.correlation_id, scope.correlation_id);
  }
}

Packet& ShadowQueue::PacketAt(uint64_t index) const {
  return static_cast<Packet*>(queue_->base_address)[index & (queue_->size - 1)];
}

void ShadowQueue::RingDoorbell(int64_t value) {
  std::lock_guard lock(mutex_);
  rings_directly_ = false;
  NoticeBypass();
  // Hardware goes by the doorbell's value, so a program can do without the write index.
  const bool rang = Publish(std::max(LoadWriteIndex(), static_cast<uint64_t>(value) + 1));
  if (!rang && bypassed_) Real<SignalStoreRelease>()(queue_->doorbell_signal, value);
}

void ShadowQueue::NoticeBypass() {
  const uint64_t real = Real<QueueLoadWriteIndex>()(queue_);
  if (real <= published_) return;
  bypassed_ = true;
  AddRelaxed(g_control.unseen_packets, real - published_);
  published_ = real;
  for (uint64_t seen = LoadWriteIndex(); seen < real;) {
    __atomic_compare_exchange_n(&write_index_, &seen, real, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
  }
}

bool ShadowQueue::Publish(uint64_t limit) {
  // Slots a lap past the read index still hold valid packets of the previous lap.
  limit = std::min(limit, Real<QueueLoadReadIndex>()(queue_) + queue_->size);
  const auto ready = [&] {
    return published_ < limit && TypeOf(PacketAt(published_)) != kInvalidPacket;
  };
  if (!ready()) return false;
  Submission submission;
  do {
    Edit(PacketAt(published_), published_, submission);
    ++published_;
  } while (ready());
  if (submission.queue_event_epoch) RecordSubmission(submission);
  // Never the program's value: it can be ahead of what is published, and that hangs the queue.
  Real<QueueStoreWriteIndexRelease>()(queue_, published_);
  Real<SignalStoreRelease>()(queue_->doorbell_signal, static_cast<int64_t>(published_ - 1));
  return true;
}

void ShadowQueue::Edit(Packet& packet, uint64_t index, Submission& submission) {
  const Handle signal = packet.completion_signal;
  bool timed = false;
  if (submission.thread) {
    ++submission.packets;
    submission.signals += signal != 0;
    if (TypeOf(packet) == kDispatchPacket) {
      timed = submission.dispatch_epoch && TimeDispatch(packet, index, submission);
      ++submission.dispatches;
    } else if (IsBarrier(packet)) {
      timed = submission.barrier_epoch && TimeBarrier(packet, index, submission);
      ++submission.barriers;
    }
  }
  if (!timed && signal && (submission.thread || watches_.MayBeInUse(signal))) {
    watches_.Begin(signal, nullptr);
  }
}

void ShadowQueue::Describe(DispatchEvent& record, uint64_t index,
                           const Submission& submission) const {
  record.event_id = submission.thread->NewId();
  record.device = device_;
  record.queue = number_;
  record.submission_id = submission.id;
  record.submit_time_ns = submission.time_ns;
  const Owner& owner = owners_[index % kOwners];
  const auto thread_id = static_cast<uint32_t>(LoadRelaxed(owner.thread_id));
  if (LoadRelaxed(owner.index) == index && thread_id != 0) {
    record.thread_id = thread_id;
    record.range_id = LoadRelaxed(owner.scope.range_id);
    record.correlation_id = LoadRelaxed(owner.scope.correlation_id);
  } else {
    const Scope scope = submission.thread->scope();
    record.thread_id = submission.thread->thread_id();
    record.range_id = scope.range_id;
    record.correlation_id = scope.correlation_id;
  }
}

bool ShadowQueue::TimeDispatch(Packet& packet, uint64_t index, Submission& submission) {
  const halprof_function_t& function = kernel_cache_.Find(kernels_, packet.kernel_object);
  if (IsRejected(function)) {
    flights_.CountFiltered(submission.dispatch_epoch);
    return false;
  }
  FlightList::Flight* flight =
      flights_.Prepare(ChunkType::kDispatchEvents, submission.dispatch_epoch, packet);
  if (!flight) return false;
  DispatchEvent& record = flight->record;
  Describe(record, index, submission);
  record.executable_id = function.executable_id;
  record.function_ordinal = function.ordinal;
  record.position = submission.dispatches;
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t grid = packet.grid_size[axis], size = packet.workgroup_size[axis];
    record.grid_size[axis] = grid;
    record.workgroup_size[axis] = size;
    record.workgroup_count[axis] = size <= 1 || grid == 0 ? grid : (grid - 1) / size + 1;
  }
  record.group_segment_bytes = packet.group_segment_size;
  record.private_segment_bytes = packet.private_segment_size;
  flights_.Launch(*flight, packet, index);
  return true;
}

bool ShadowQueue::TimeBarrier(Packet& packet, uint64_t index, const Submission& submission) {
  FlightList::Flight* flight =
      flights_.Prepare(ChunkType::kQueueDeviceEvents, submission.barrier_epoch, packet);
  if (!flight) return false;
  Describe(flight->record, index, submission);
  flights_.Launch(*flight, packet, index);
  return true;
}

void ShadowQueue::RecordSubmission(const Submission& submission) const {
  submission.thread->Emit<QueueEvent>(ChunkType::kQueueEvents, [&](QueueEvent& event, uint64_t id) {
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

bool ShadowQueue::Poll() {
  std::lock_guard lock(mutex_);
  NoticeBypass();
  // A program that writes the doorbell itself would wait for ever. One that is merely between its
  // packet and its doorbell is given a round to get there.
  const bool waiting = published_ < LoadWriteIndex() &&
                       published_ < Real<QueueLoadReadIndex>()(queue_) + queue_->size &&
                       TypeOf(PacketAt(published_)) != kInvalidPacket;
  if (waiting && (rings_directly_ || waiting_at_ == published_)) {
    rings_directly_ = Publish(LoadWriteIndex());
  }
  waiting_at_ = waiting ? published_ : UINT64_MAX;
  if (!flights_.empty()) flights_.Harvest(Real<QueueLoadReadIndex>()(queue_), Patience::kForever);
  return rings_directly_;
}

void ShadowQueue::HarvestAll(Patience patience) {
  if (const auto lock = Acquire(mutex_, patience)) {
    NoticeBypass();
    flights_.HarvestAll(patience);
  }
}

void ShadowQueue::AfterDestroy() {
  Abandon();
  flights_.DestroySignals();
}

void ShadowQueue::Abandon() {
  std::lock_guard lock(mutex_);
  flights_.HarvestAll(Patience::kForever);
  flights_.Abandon();
}

}  // namespace halprof::hsa
