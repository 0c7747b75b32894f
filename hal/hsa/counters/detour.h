// Counting or tracing a dispatch takes packets on both sides of it, and the program's queue has no
// spare slots. So while a session measures, the program's packets take a detour: each is copied to
// a queue of ours, and its slot becomes an empty barrier. The program's queue still runs, so its
// read index gives the program flow control as before.
//
//   the program's queue    signal A    empty                                    wait for B
//   ours                   wait for A, packet 1    start, dispatch 2, read, stop    packet 3,
//   signal B
//
// The first and the last slot keep the order across the two queues. So a detour can begin and end
// at any packet, and sessions without counters never come here.
//
// The counters belong to the whole GPU, so its queues take turns. A dispatch stays on the host
// until all that it waits for has passed, and no other queue runs a kernel that would disturb it or
// that it would disturb. The device is never told to wait for a turn, and nothing that has one
// waits for another packet. Only kernels that need each other to end can block, and a timeout lets
// those go.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "hsa/counters/gpu_meter.h"
#include "hsa/flight_list.h"
#include "hsa/poller.h"

namespace halprof::hsa {

class Detour final : public EndingListener {
 public:
  // `counting` says that the queue has already run the GPU's EnablePacket.
  Detour(GpuMeter& gpu, const RealQueue& queue, QueueErrorHandler on_error, bool counting);
  ~Detour();

  // These take the GPU's lock.
  // The dispatch at `index` is being timed for session `epoch`, and has yet to be handed over.
  void Select(uint64_t index, const DispatchNote& note, uint64_t kernel_object, uint32_t epoch);
  // Passes on the program's packets before `end`, now or as soon as they may go. False once the
  // detour is over, and packets can go straight to the device again.
  bool HandOver(uint64_t end);
  void OnEnding(uint64_t event_id, const TickResult& outcome) override;
  void UseQueue(const RealQueue& queue);
  GpuMeter& gpu() const { return gpu_; }

  // These need that lock.
  PollPace Poll();
  bool AwaitsResults() const { return read_ < sent_ || tracer_; }
  bool ReadsTrace() const { return tracer_ && !unread_trace_; }

 private:
  // A selected dispatch. Its sample is written once it has both its values and its ticks.
  struct Measurement {
    uint64_t index;
    uint32_t epoch;
    Selection selection;
    CounterSample sample;
    const CounterPackets* packets = nullptr;  // While the device has them.
    uint64_t fence = 0;
    std::vector<uint64_t> values = {};
    bool ended = false;
  };
  // A packet that has left the program's queue, and is not yet in ours.
  struct Held {
    Packet packet;
    bool measured;  // If so, it is the measurement numbered `sent_`.
    Handle exit;    // If it is the last to take the detour, the signal to lower after it.
  };

  Measurement& At(uint64_t number) { return measurements_[number - written_]; }
  uint64_t selected() const { return written_ + measurements_.size(); }

  // Passes on what may go, and collects what has finished.
  void Advance();
  // Takes the packet at `next_`, or leaves it to the device if there is no detour.
  void Take();
  // These two say what the first and the last slot are to hold. False if that cannot be.
  bool Enter(const Packet* enable, Packet* in_slot);
  bool Leave(Packet* in_slot);
  Handle NewSignal();
  // These return false if the held packet has to wait.
  bool Send();
  bool SendDispatch();
  bool TakeTurn(bool measures, bool* overlapped);
  void PushMeasured(Measurement& measurement, bool overlapped);

  // Whether this queue's kernels and another's dispatch must be kept apart.
  bool Excludes(bool other_measures);
  // Whether this queue has gone so long without progress that nobody waits for it any more.
  bool HasStalled();
  void MarkOverlapped();

  void Collect();
  void WriteFinished();

  GpuMeter& gpu_;
  RealQueue queue_;
  const QueueErrorHandler on_error_;
  bool counting_;
  uint64_t next_ = 0, end_ = 0;  // The program's packets that have yet to be taken.
  bool diverted_ = false;
  uint32_t failed_epoch_ = 0;  // A session in which no detour could be made.
  std::optional<Held> held_;
  std::vector<Handle> signals_;  // The program's queue may use them for as long as it lives.

  std::unique_ptr<OwnQueue> lane_;
  bool lane_counting_ = false;
  bool lane_was_full_ = false;  // At the last Send.
  // The fences of `lane_` behind its last packet that may wait, dispatch, and measured dispatch.
  uint64_t waits_until_ = 0, runs_until_ = 0, measures_until_ = 0;
  uint64_t seen_read_index_ = 0;
  int64_t progress_ns_ = 0;

  uint64_t ticket_ = 0;  // Its place in the line for a turn, or 0.
  uint64_t place_ = 0;   // The ticket with which the current Advance began.
  bool had_turn_ = false;

  // Measurements are numbered in order. These count those that are past each stage.
  std::deque<Measurement> measurements_;
  uint64_t sent_ = 0, read_ = 0, ended_ = 0, written_ = 0;

  // The one trace that is being taken or read.
  std::unique_ptr<Tracer> tracer_;
  std::optional<ExecutableTrace> unread_trace_;
  uint64_t trace_fence_ = 0;
  uint32_t trace_epoch_ = 0;
};

}  // namespace halprof::hsa
