#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <random>

#include "base/thread.h"
#include "hip/event_pool.h"

namespace halprof::hip {

struct TimerSettings {
  const Api* api = nullptr;  // Null if the timer is off.
  bool serial = false;
  uint32_t sample_every = 17;
  uint32_t pool_size = 64;
  bool allow_default_stream = false;
};

// One thread's share of a launch timer. Only that thread calls Begin and End. Any thread may call
// the other methods.
class ThreadTimer {
 public:
  explicit ThreadTimer(const TimerSettings& settings);

  // Whether it recorded an event, so that End has work to do.
  bool Begin(const halprof_launch_t& launch, uint32_t epoch);
  void End(bool launched);

  // Hands the session all that is complete. Returns whether samples are still to come.
  bool Collect(LockWait lock_wait);
  // Counts the samples that are still to come as unfinished.
  void Abandon(LockWait lock_wait);
  // Frees the events. The lane is not used again.
  void Close();

  void AddCountsTo(halprof_launch_counts_t& counts);

 private:
  // These need the lock.
  // Decides whether to sample the launch, and if so starts the sample.
  LaunchOutcome TrySample(const halprof_launch_t& launch, LaunchReporter::Kernel& kernel);
  // Counts down to the next sample. True if it is this launch.
  bool IsSampleDue();
  EventPool& PoolOf(Handle context);
  void Describe(const halprof_launch_t& launch, EventPool::Sample& sample) const;

  const TimerSettings settings_;
  // Contended only while another thread collects.
  std::mutex mutex_;
  LaunchReporter reporter_;
  std::list<EventPool> pools_;
  EventPool* open_ = nullptr;  // Between Begin and End.
  std::minstd_rand random_;
  uint32_t countdown_;
  int64_t reported_ns_ = 0;
};

}  // namespace halprof::hip
