// How packets take a detour. Turns and results are in detour_measure.cc.
#include "hsa/counters/detour.h"

#include <algorithm>
#include <cstring>

#include "base/keep_errno.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

// A dispatch with all that can surround it, less trace markers, and a fence for whoever asks later.
constexpr uint64_t kSlotsPerSend = 12;

bool IsDispatch(const Packet& packet) {
  return KindOf(packet) == PacketKind::kDispatch || KindOf(packet) == PacketKind::kClusterDispatch;
}

// Whether it may wait for something outside its queue. Any vendor's packet may.
bool MayWait(const Packet& packet) {
  if (TypeOf(packet) != kBarrierAndPacket && TypeOf(packet) != kBarrierOrPacket) return true;
  Handle dependencies[5];
  std::memcpy(dependencies, reinterpret_cast<const char*>(&packet) + kDependenciesOffset,
              sizeof dependencies);
  return std::any_of(dependencies, std::end(dependencies), [](Handle signal) { return signal; });
}

void CopyComputeUnitMask(const QueueHeader* from, const QueueHeader* to) {
  uint32_t mask[32] = {};
  const auto get = Real<QueueGetComputeUnitMask>();
  if (!get || get(from, 8 * sizeof mask, mask) != kSuccess) return;
  uint32_t usual[std::size(mask)] = {};
  if (get(to, 8 * sizeof mask, usual) == kSuccess && std::memcmp(mask, usual, sizeof mask) != 0) {
    Real<QueueSetComputeUnitMask>()(to, 8 * sizeof mask, mask);
  }
}

}  // namespace

Detour::Detour(GpuMeter& gpu, const RealQueue& queue, QueueErrorHandler on_error, bool counting)
    : gpu_(gpu), queue_(queue), on_error_(on_error), counting_(counting) {
  std::lock_guard lock(gpu_.mutex);
  gpu_.detours.push_back(this);
}

Detour::~Detour() {
  std::lock_guard lock(gpu_.mutex);
  gpu_.detours.erase(std::find(gpu_.detours.begin(), gpu_.detours.end(), this));
  lane_.reset();
  // A trace that never ended, or is still being read, keeps its memory for good.
  static_cast<void>(tracer_.release());
  // The program's queue is about to go, but it may not have got past the slots that use these.
  if (queue_.read_index() < next_) return;
  for (const Handle signal : signals_) {
    if (LoadAcquire(MemoryOf(signal).value) == 0) Real<SignalDestroy>()(signal);
  }
}

void Detour::UseQueue(const RealQueue& queue) {
  std::lock_guard lock(gpu_.mutex);
  queue_ = queue;
}

bool Detour::HandOver(uint64_t end) {
  const KeepErrno keep_errno;
  std::lock_guard lock(gpu_.mutex);
  next_ = std::max(next_, queue_.write_index());
  end_ = end;
  const bool was_held = held_.has_value();
  Advance();
  if (held_ && !was_held) g_tool->poller.Hurry();
  return diverted_ || held_ || gpu_.MeasuresDispatches() || (gpu_.EnablePacket() && !counting_);
}

PollPace Detour::Poll() {
  if (!lane_) return PollPace::kQuiet;
  Advance();
  // Waking is most of what a counted dispatch costs this thread (test/bench/counters.js).
  if (held_ && lane_was_full_ && !tracer_) return PollPace::kSoon;
  if (held_ || tracer_) return PollPace::kUrgent;
  if (AwaitsResults()) return PollPace::kBusy;
  // A GPU has few hardware queues, so ours is given up as soon as it is idle and not needed.
  if (!gpu_.MeasuresDispatches() && !gpu_.closed() && lane_->HasPassed(lane_->last_fence())) {
    lane_.reset();
    diverted_ = lane_counting_ = false;
    waits_until_ = runs_until_ = measures_until_ = 0;
  }
  return PollPace::kQuiet;
}

void Detour::Advance() {
  Collect();
  place_ = std::exchange(ticket_, 0);
  had_turn_ = false;
  const uint64_t first = next_;
  while (held_ ? Send() : next_ < end_) held_ ? held_.reset() : Take();
  if (lane_) lane_->Ring();
  if (next_ == first) return;
  FenceDeviceMemory();
  queue_.StoreWriteIndex(next_);
  queue_.Ring(static_cast<int64_t>(next_ - 1));
}

void Detour::Take() {
  const uint64_t index = next_++;
  // Those before it went to the device without us, and get no sample.
  while (sent_ < selected() && At(sent_).index < index) ++sent_;
  const bool measured = sent_ < selected() && At(sent_).index == index;
  Packet& slot = queue_.PacketAt(index);
  Packet in_slot = {};
  in_slot.header = kBarrierAndPacket;
  const Packet* enable = counting_ ? nullptr : gpu_.EnablePacket();
  if (!diverted_ && !((enable || gpu_.MeasuresDispatches()) && Enter(enable, &in_slot))) {
    sent_ += measured;
    return;
  }
  held_ = {slot, measured, 0};
  if (!std::exchange(diverted_, true)) {
    counting_ = counting_ || enable;
  } else if (!gpu_.MeasuresDispatches()) {
    diverted_ = !Leave(&in_slot);
  }
  WritePacket(slot, in_slot);
}

Handle Detour::NewSignal() {
  Handle signal;
  if (Real<SignalCreate>()(1, 0, nullptr, kGpuOnlySignal, &signal) != kSuccess) return 0;
  return signals_.emplace_back(signal);
}

bool Detour::Enter(const Packet* enable, Packet* in_slot) {
  if (failed_epoch_ == gpu_.epoch()) return false;
  if (!lane_) lane_ = OwnQueue::Create(gpu_.agent(), on_error_);
  const Handle drained = lane_ && lane_->FreeSlots() > 2 ? NewSignal() : 0;
  if (!drained) {
    failed_epoch_ = gpu_.epoch();
    gpu_.Report("COUNTERS_UNAVAILABLE", "the runtime had no queue to spare for halprof's packets");
    return false;
  }
  CopyComputeUnitMask(queue_.handle(), lane_->handle());
  *in_slot = enable ? *enable : BarrierPacket(0, 0);
  in_slot->header |= kSystemFences;
  in_slot->completion_signal = drained;
  lane_->EnsureFence(runs_until_);
  lane_->Push(BarrierPacket(drained, 0));
  waits_until_ = lane_->last_fence();
  return true;
}

bool Detour::Leave(Packet* in_slot) {
  held_->exit = NewSignal();
  if (held_->exit) *in_slot = BarrierPacket(held_->exit, 0);
  return held_->exit;
}

bool Detour::Send() {
  const std::vector<Packet>* markers =
      held_->measured ? At(sent_).selection.trace_markers : nullptr;
  lane_was_full_ = lane_->FreeSlots() < kSlotsPerSend + (markers ? markers->size() : 0);
  if (lane_was_full_) return false;
  if (const Packet* enable = gpu_.EnablePacket(); enable && !std::exchange(lane_counting_, true)) {
    lane_->Push(*enable);
  }
  const Packet& packet = held_->packet;
  if (IsDispatch(packet)) {
    if (!SendDispatch()) return false;
  } else if (MayWait(packet)) {
    // Other queues must be able to tell that our kernels have ended, however long this waits.
    lane_->EnsureFence(runs_until_);
    lane_->Push(packet);
    waits_until_ = lane_->last_fence();
  } else {
    lane_->Push(packet);
  }
  if (held_->exit) lane_->Push(BarrierPacket(0, held_->exit));
  return true;
}

}  // namespace halprof::hsa
