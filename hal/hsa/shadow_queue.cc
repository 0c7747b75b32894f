#include "hsa/shadow_queue.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/clock.h"
#include "hip/dispatch_tap.h"
#include "hsa/api_table.h"
#include "hsa/packets.h"
#include "hsa/problems.h"
#include "producer/registry.h"

namespace halprof::hsa {
namespace {

__attribute__((cold, noinline)) void ReportUnknown(const Packet& packet) {
  ReportOnce("PACKET_UNKNOWN", "packets of type " + std::to_string(TypeOf(packet)) + ", format " +
                                   std::to_string(static_cast<uint8_t>(packet.setup)) +
                                   " were passed on unread, and they may have been dispatches");
}

// We do not look inside one: it may be in memory that the host cannot read.
__attribute__((cold, noinline)) void ReportCommandBuffer() {
  ReportOnce("PACKET_UNKNOWN",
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

ShadowQueue::ShadowQueue(QueueHeader* queue, uint32_t device, uint32_t number, bool ring_on_device,
                         Kernels& kernels, SignalWatches& watches)
    : device_(device),
      number_(number),
      ring_on_device_(ring_on_device),
      kernels_(kernels),
      watches_(watches),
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
  const ThreadContext& thread = ThreadContext::In(epoch);
  const Scope scope = thread.scope();
  // A slot with no note is taken for the thread's that rings the doorbell. The packet's header
  // releases these stores.
  for (uint64_t index = first; index != first + std::min(count, owner_mask_ + 1); ++index) {
    Owner& owner = owners_[index & owner_mask_];
    StoreRelaxed(owner.index, index);
    StoreRelaxed(owner.thread_id, thread.thread_id());
    StoreRelaxed(owner.scope.range_id, scope.range_id);
    StoreRelaxed(owner.scope.correlation_id, scope.correlation_id);
  }
}

// One function, so that the submission stays in registers (test/bench/hsa.js).
__attribute__((flatten)) void ShadowQueue::RingDoorbell(int64_t value) {
  std::lock_guard lock(mutex_);
  rings_directly_ = overtaken_ = false;
  NoticeBypass();
  if (hip::t_dispatch_tap && static_cast<uint64_t>(value) >= published_ &&
      TypeOf(queue_.PacketAt(value)) == kDispatchPacket) {
    hip::TapDispatch(queue_.PacketAt(value), number_);
  }
  // Hardware goes by the doorbell's value, so a program can do without the write index.
  const bool rang = Publish(std::max(LoadWriteIndex(), static_cast<uint64_t>(value) + 1));
  if (!rang && bypassed_) queue_.Ring(value);
}

void ShadowQueue::CatchUp() {
  std::lock_guard lock(mutex_);
  NoticeBypass();
}

void ShadowQueue::Skip(uint64_t index) {
  NoticeBypass();
  if (index <= published_) return;
  AddRelaxed(g_control.unseen_packets, index - published_);
  published_ = index;
  queue_.StoreWriteIndex(index);
}

void ShadowQueue::NoticeBypass() {
  const uint64_t real = queue_.write_index();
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
    Edit(queue_.PacketAt(published_), published_, submission);
    ++published_;
  } while (ready());
  if (submission.queue_event_epoch) RecordSubmission(submission);
  if (ring_on_device_) FenceDeviceMemory();
  // Never the program's value: it can be ahead of what is published, and that hangs the queue.
  queue_.StoreWriteIndex(published_);
  queue_.Ring(static_cast<int64_t>(published_ - 1));
  return true;
}

void ShadowQueue::Edit(Packet& packet, uint64_t index, Submission& submission) {
  const Kind kind = KindOf(packet);
  // What others keep in the signal's place need not be an address.
  const Handle signal = kind < Kind::kMarker ? packet.completion_signal : 0;
  if (!submission.thread) {
    if (signal) watches_.BeginUnwatched(signal);
    return;
  }
  ++submission.packets;
  submission.signals += signal != 0;
  bool timed = false;
  if (kind == Kind::kDispatch || kind == Kind::kClusterDispatch) {
    timed = submission.dispatch_epoch &&
            TimeDispatch(packet, kind == Kind::kClusterDispatch, index, submission);
    ++submission.dispatches;
  } else if (kind == Kind::kBarrier) {
    timed = submission.barrier_epoch && TimeBarrier(packet, index, submission);
    ++submission.barriers;
  } else if (kind == Kind::kCommandBuffer) {
    if (submission.dispatch_epoch && !std::exchange(reported_command_buffer_, true)) {
      ReportCommandBuffer();
    }
  } else if (kind == Kind::kUnknown) {
    ReportUnknown(packet);
  }
  if (!timed && signal) watches_.Begin(signal, nullptr);
}

ShadowQueue::Owner ShadowQueue::OwnerOf(uint64_t index, const ThreadContext& ringer) const {
  const Owner& owner = owners_[index & owner_mask_];
  const uint64_t thread_id = LoadRelaxed(owner.thread_id);
  if (LoadRelaxed(owner.index) != index || thread_id == 0) {
    return {index, ringer.thread_id(), ringer.scope()};
  }
  const Scope scope = {LoadRelaxed(owner.scope.range_id), LoadRelaxed(owner.scope.correlation_id)};
  return {index, thread_id, scope};
}

bool ShadowQueue::TimeDispatch(Packet& packet, bool clustered, uint64_t index,
                               Submission& submission) {
  const halprof_function_t& function = kernel_cache_.Find(kernels_, packet.kernel_object);
  if (IsRejected(function)) {
    flights_.CountFiltered(submission.dispatch_epoch);
    return false;
  }
  FlightList::Flight* flight = flights_.Prepare(
      ChunkType::kDispatchEvents, submission.dispatch_epoch, packet.completion_signal);
  if (!flight) return false;
  flights_.Attach(*flight, packet, index);
  const uint64_t id = submission.thread->NewId();
  const Owner owner = OwnerOf(index, *submission.thread);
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
    note.thread_id = static_cast<uint32_t>(owner.thread_id);
    note.position = submission.dispatches;
    clustered ? DescribeClusters(packet, note) : DescribeGrid(packet, note);
    note.group_segment_bytes = packet.group_segment_size;
    note.private_segment_bytes = packet.private_segment_size;
  });
  return true;
}

bool ShadowQueue::TimeBarrier(Packet& packet, uint64_t index, const Submission& submission) {
  FlightList::Flight* flight = flights_.Prepare(ChunkType::kQueueDeviceEvents,
                                                submission.barrier_epoch, packet.completion_signal);
  if (!flight) return false;
  flights_.Attach(*flight, packet, index);
  const Owner owner = OwnerOf(index, *submission.thread);
  const uint64_t id = submission.thread->NewId();
  flights_.Enlist<QueueDeviceEvent>(*flight, id, [&](QueueDeviceEvent& note) {
    note.type = QueueEventType::kBarrier;
    note.device = device_;
    note.queue = number_;
    note.submission_id = submission.id;
    note.thread_id = static_cast<uint32_t>(owner.thread_id);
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

Pace ShadowQueue::Poll() {
  std::lock_guard lock(mutex_);
  const uint64_t read_index = queue_.read_index();
  NoticeBypass();
  if (read_index > published_) overtaken_ = bypassed_ = true;
  if (overtaken_) Skip(std::max(read_index, LoadWriteIndex()));
  // A program that writes the doorbell itself would wait for ever. One that is merely between its
  // packet and its doorbell is given a round to get there.
  const bool waiting = !overtaken_ && published_ < LoadWriteIndex() &&
                       published_ < read_index + queue_.size() &&
                       TypeOf(queue_.PacketAt(published_)) != kInvalidPacket;
  if (waiting && (rings_directly_ || waiting_at_ == published_)) {
    rings_directly_ = Publish(LoadWriteIndex());
  }
  waiting_at_ = waiting ? published_ : UINT64_MAX;
  flights_.Harvest(read_index, Patience::kForever);
  flights_.NudgeEarly();
  if (rings_directly_) return Pace::kUrgent;
  return std::exchange(polled_at_, published_) != published_ || waiting ? Pace::kBusy
                                                                        : Pace::kQuiet;
}

void ShadowQueue::HarvestAll(Patience patience) {
  if (const auto lock = Acquire(mutex_, patience)) {
    Skip(queue_.read_index());
    flights_.HarvestAll(patience);
  }
}

void ShadowQueue::UseHandle(QueueHeader* queue) {
  std::lock_guard lock(mutex_);
  queue_ = RealQueue(queue);
}

void ShadowQueue::AfterDestroy(bool stopped) {
  std::lock_guard lock(mutex_);
  flights_.HarvestAll(Patience::kForever);
  if (!stopped) flights_.LeakSignalsInFlight();
  flights_.Abandon();
  flights_.DestroySignals();
}

void ShadowQueue::BeforeShutDown(int64_t deadline_ns) {
  std::unique_lock lock(mutex_);
  Skip(queue_.read_index());
  flights_.HarvestAll(Patience::kForever);
  // The runtime leaves queues running while it frees the signals, and a packet that ended then
  // would fault on a signal that it has only because of us.
  const bool stopped = !flights_.HasSignalsInFlight() || queue_.Stop();
  // ROCm 7.2 counts itself closed before it unloads its tools, and so refuses to stop a queue.
  while (!stopped && flights_.HasSignalsInFlight() && NowNs() < deadline_ns) {
    SleepNs(kMillisecondNs);
    flights_.HarvestAll(Patience::kForever);
  }
  lock.unlock();
  // It would also count our signals among the program's leaks, on standard error.
  AfterDestroy(stopped);
}

}  // namespace halprof::hsa
