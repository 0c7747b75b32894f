#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "hip/api.h"
#include "hip/launch_reporter.h"

namespace halprof::hip {

// One thread's event pairs on one device, and the samples that they are taking. Nothing here waits
// for the device. Its owner does the locking.
class EventPool {
 public:
  struct Sample {
    LaunchSample record;
    std::string text;
    LaunchReporter::Kernel* kernel = nullptr;  // Null once nobody wants the result.
    Handle stream = nullptr;
    Handle start = nullptr;
    Handle stop = nullptr;
    // In a sample that calibrates, this event is recorded just before `start`. The time between the
    // two, an empty pair, is what the events themselves cost.
    Handle before = nullptr;
    bool calibrates = false;
  };

  // The device of `context` must be current. It is announced to the session.
  EventPool(const Api& api, Handle context, uint32_t capacity);
  // The events are not freed unless this is called: at exit the runtime may be gone.
  void DestroyEvents();

  Handle context() const { return context_; }
  uint32_t device() const { return device_; }
  size_t pending() const { return pending_.size(); }
  bool full() const { return pending_.size() >= capacity_; }

  // The sample to fill in before Start. The pool must not be full.
  Sample& Next();
  // These record the next sample's events, before and after its launch. Each is false if the
  // runtime refused, which leaves the sample free.
  bool Start();
  bool Stop();

  // Writes the samples that have completed.
  void Collect(LaunchReporter& reporter);
  // Counts the pending samples as unfinished. Their events are reused once they complete.
  void Abandon(LaunchReporter& reporter);
  // The pending samples that have not been abandoned.
  size_t wanted() const;

 private:
  // Writes the sample if it is wanted. False if its events have not completed.
  bool Read(Sample& sample, LaunchReporter& reporter);
  void Calibrate(const Sample& sample);

  const Api& api_;
  const Handle context_;
  const uint32_t capacity_;
  const uint32_t device_;
  // Samples move between these without allocating.
  std::list<Sample> free_;
  std::list<Sample> pending_;
  std::vector<Handle> busy_streams_;
  uint64_t started_ = 0;
  std::vector<int64_t> empty_pairs_ns_;  // The latest few.
  int64_t empty_pair_ns_ = 0;            // Their median.
};

}  // namespace halprof::hip
