// How a detour takes turns with the GPU's other queues, and turns results into samples and traces.
#include <algorithm>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "hsa/counters/detour.h"

namespace halprof::hsa {
namespace {

// How long a queue may keep its turn without finishing a packet.
constexpr int64_t kTurnTimeoutNs = 1000 * kMillisecondNs;

}  // namespace

void Detour::Select(uint64_t index, const DispatchNote& note, uint64_t kernel_object,
                    uint32_t epoch) {
  const KeepErrno keep_errno;
  std::lock_guard lock(gpu_.mutex);
  if (epoch != gpu_.epoch()) return;
  const DispatchEvent dispatch = DispatchOf(note);
  const Selection selection = gpu_.Select(dispatch, kernel_object);
  if (!selection.set && !selection.trace_markers) return;
  CounterSample sample;
  sample.flags = kSampleOfDispatch;
  sample.scope = CounterSampleScope::kDispatch;
  sample.dispatch_event_id = dispatch.event_id;
  sample.submission_id = dispatch.submission_id;
  sample.executable_id = dispatch.executable_id;
  sample.function_ordinal = dispatch.function_ordinal;
  sample.device = dispatch.device;
  sample.queue = dispatch.queue;
  sample.range_id = dispatch.range_id;
  measurements_.push_back({index, epoch, selection, sample});
}

bool Detour::SendDispatch() {
  Measurement* measurement = held_->measured ? &At(sent_) : nullptr;
  if (measurement && !TakesSamples(measurement->epoch)) measurement = nullptr;
  bool overlapped = false;
  if (gpu_.MeasuresDispatches() && !TakeTurn(measurement, &overlapped)) return false;
  measurement ? PushMeasured(*measurement, overlapped) : lane_->Push(held_->packet);
  runs_until_ = lane_->last_fence();
  sent_ += held_->measured;
  return true;
}

bool Detour::TakeTurn(bool measures, bool* overlapped) {
  if (!lane_->HasPassed(waits_until_)) return false;
  // Reading a trace runs a kernel of the runtime's, and our next trace needs the buffer.
  if (tracer_ && (unread_trace_ || !HasStalled())) return false;
  const auto goes_first = [&](Detour* other) {
    if (other == this) return false;
    if (other->ticket_ && (!place_ || other->ticket_ < place_)) return true;
    return other->Excludes(measures) && !other->HasStalled();
  };
  if (std::any_of(gpu_.detours.begin(), gpu_.detours.end(), goes_first)) {
    ticket_ = place_ && !had_turn_ ? place_ : ++gpu_.last_ticket;
    return false;
  }
  for (Detour* other : gpu_.detours) {
    if (other == this || !other->Excludes(measures)) continue;
    other->MarkOverlapped();
    *overlapped = true;
  }
  had_turn_ = true;
  return true;
}

bool Detour::Excludes(bool other_measures) {
  if (tracer_ || (lane_ && !lane_->HasPassed(other_measures ? runs_until_ : measures_until_))) {
    return true;
  }
  progress_ns_ = 0;
  return false;
}

bool Detour::HasStalled() {
  // The clock starts when somebody first waits, so a queue that is alone never reads it.
  const int64_t now_ns = NowNs();
  const uint64_t read_index = lane_->read_index();
  if (std::exchange(seen_read_index_, read_index) != read_index || progress_ns_ == 0) {
    progress_ns_ = now_ns;
  }
  return now_ns - progress_ns_ > kTurnTimeoutNs;
}

void Detour::MarkOverlapped() {
  Collect();
  for (uint64_t number = read_; number < sent_; ++number)
    At(number).sample.flags |= kSampleOverlapped;
  if (unread_trace_) unread_trace_->flags |= kTraceOverlapped;
}

void Detour::PushMeasured(Measurement& measurement, bool overlapped) {
  const auto [set, markers] = measurement.selection;
  CounterSample& sample = measurement.sample;
  if (overlapped) sample.flags |= kSampleOverlapped;
  const CounterPackets* counters = measurement.packets = set ? gpu_.TakePackets(*set) : nullptr;
  if (markers && tracer_)
    gpu_.Report("TRACES_MISSING", "a trace took too long to copy from the GPU");
  const bool traced = markers && !tracer_ && (tracer_ = gpu_.TakeTracer());

  if (counters) lane_->Push(counters->start);
  if (traced) {
    lane_->Push(tracer_->start());
    for (const Packet& marker : *markers) lane_->Push(marker);
  }
  Packet dispatch = held_->packet;
  dispatch.header |= kBarrierBit;
  lane_->Push(dispatch);
  if (traced) lane_->Push(tracer_->stop());
  if (counters) {
    lane_->Push(counters->read);
    lane_->Push(counters->stop);
    lane_counting_ = false;
  }
  measures_until_ = measurement.fence = lane_->PushFence();
  if (!traced) return;

  ExecutableTrace& trace = unread_trace_.emplace();
  trace.format = TraceFormat::kAmdgpuAtt;
  trace.flags = overlapped ? kTraceOfDispatch | kTraceOverlapped : uint32_t{kTraceOfDispatch};
  trace.dispatch_event_id = sample.dispatch_event_id;
  trace.submission_id = sample.submission_id;
  trace.executable_id = sample.executable_id;
  trace.function_ordinal = sample.function_ordinal;
  trace.device = sample.device;
  trace.queue = sample.queue;
  trace_fence_ = measurement.fence;
  trace_epoch_ = measurement.epoch;
}

void Detour::Collect() {
  for (; read_ < sent_; ++read_) {
    Measurement& measurement = At(read_);
    if (!measurement.packets) continue;
    if (!lane_->HasPassed(measurement.fence)) break;
    measurement.values = measurement.selection.set->Read(*measurement.packets);
    measurement.selection.set->GiveBack(std::exchange(measurement.packets, nullptr));
  }
  WriteFinished();
  if (unread_trace_ && lane_->HasPassed(trace_fence_)) {
    if (!gpu_.closed() && TakesSamples(trace_epoch_)) {
      tracer_->BeginReading(*unread_trace_, trace_epoch_);
    }
    unread_trace_.reset();
    progress_ns_ = 0;
  }
  if (tracer_ && !unread_trace_ && !tracer_->reading()) gpu_.GiveBack(std::move(tracer_));
}

void Detour::OnEnding(uint64_t event_id, const TickResult& outcome) {
  if (LoadRelaxed(gpu_.wedged)) return;
  std::lock_guard lock(gpu_.mutex);
  for (uint64_t number = ended_; number < selected(); ++number) {
    Measurement& measurement = At(number);
    if (measurement.sample.dispatch_event_id != event_id) continue;
    measurement.ended = true;
    if (outcome.flaw == TimingFlaw::kNone && outcome.start_tick != 0) {
      measurement.sample.flags |= kSampleHasTicks;
      measurement.sample.start_tick = outcome.start_tick;
      measurement.sample.end_tick = outcome.end_tick;
    }
    break;
  }
  while (ended_ < selected() && At(ended_).ended) ++ended_;
  Collect();
}

void Detour::WriteFinished() {
  for (; written_ < std::min(read_, ended_); ++written_) {
    Measurement& measurement = measurements_.front();
    if (!measurement.values.empty()) {
      measurement.sample.counter_set_id = measurement.selection.set->id();
      gpu_.samples.Write(measurement.epoch, measurement.sample, measurement.values);
    }
    measurements_.pop_front();
  }
}

}  // namespace halprof::hsa
