#pragma once

#include <memory>
#include <vector>

#include "hsa/counters/counter_set.h"
#include "hsa/counters/own_queue.h"
#include "hsa/counters/sample_writer.h"

namespace halprof::hsa {

// Interval mode on one GPU: reads the counters from a queue of its own, and writes what they gained
// since the last reading. Several sets take the intervals in turn. The owner does the locking.
class IntervalSampler {
 public:
  // Returns once the GPU is counting, so that no later dispatch is missed. Null if it could not be
  // started.
  static std::unique_ptr<IntervalSampler> Start(Handle agent, uint32_t device, uint32_t epoch,
                                                const std::vector<CounterSet*>& sets,
                                                SampleWriter& writer);
  // Stops the counters.
  ~IntervalSampler();

  // Writes the reading that the last call asked for, and asks for the next if it is due. It never
  // waits, so sampling adds no wake-up to the polling thread's (test/bench/counters.js).
  void Poll(int64_t now_ns);
  // Writes what has been counted up to now.
  void SampleNow();

 private:
  struct Turn {
    CounterSet* set;
    const CounterPackets* packets;
  };

  IntervalSampler(uint32_t device, uint32_t epoch, SampleWriter& writer)
      : device_(device), epoch_(epoch), writer_(writer) {}
  void AskForReading();
  void WriteReading();
  // Waits a short while for all that has been asked for.
  bool AwaitQueue();

  const uint32_t device_, epoch_;
  SampleWriter& writer_;
  std::unique_ptr<OwnQueue> queue_;
  std::vector<Turn> turns_;
  size_t turn_ = 0;
  bool reading_ = false;  // One has been asked for, and not yet written.
  int64_t asked_ns_ = 0;
  uint64_t last_tick_ = 0;
  std::vector<uint64_t> last_values_;  // Empty just after a start.
};

}  // namespace halprof::hsa
