#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "include/halprof.h"
#include "producer/ring_writer.h"

namespace halprof::hip {

// What became of a launch, as the field that counts it. halprof_launch_counts_t explains each.
using LaunchOutcome = uint64_t LaunchCounts::*;

// Counts one thread's launches, and writes those counts and its samples to the session. Its owner
// does the locking. It has rings of its own, because whichever thread collects a sample must be
// able to write it.
class LaunchReporter {
 public:
  struct Kernel {
    std::string name;
    halprof_function_t function;
    LaunchCounts unreported;
    bool listed = false;  // It is in `unreported_`.
  };

  // Registers the kernel on first sight. The result lasts as long as this object.
  Kernel& Find(std::string_view name);

  // Starts on session `epoch`. It opens the rings now, as none can be opened once a session ends.
  void Enter(uint32_t epoch);
  uint32_t epoch() const { return epoch_; }

  void Count(Kernel& kernel, LaunchOutcome outcome);
  // Writes a sample and counts it as sampled. `text` is what the record's spans cover.
  void Write(Kernel& kernel, const LaunchSample& sample, std::string_view text, bool valid);
  // Writes the counts that have been added since the last report.
  void Report();

  void AddTotalsTo(halprof_launch_counts_t& counts) const;

 private:
  std::deque<Kernel> kernels_;
  std::unordered_map<std::string_view, Kernel*> by_name_;
  std::vector<Kernel*> unreported_;
  LaunchCounts totals_;
  uint64_t invalid_ = 0;
  uint32_t epoch_ = 0;
  RingWriter samples_;
  RingWriter counts_;
};

}  // namespace halprof::hip
