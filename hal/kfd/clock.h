#pragma once

#include <cstdint>

#include "base/descriptor.h"
#include "base/status.h"
#include "generated/records.h"

namespace halprof {

// Pairs a GPU's tick counter with the host clock, through /dev/kfd.
class KfdClock {
 public:
  // Checks that Open would be allowed, without opening /dev/kfd. While a process has that open, the
  // driver refuses to change a GPU's compute partitions, so it is opened only for a session.
  static Status CheckAccess();
  Status Open();
  bool opened() const { return static_cast<bool>(kfd_); }

  // Fills the flags, the tick and the host times. The tick is 0 if the GPU gave no answer, as one
  // that is suspended or withheld may not. The driver takes a per-process lock that has
  // been seen held for 200 ms, so call this on a thread that can wait.
  Status Sample(uint32_t gpu_id, ClockCorrelation* sample) const;

 private:
  Descriptor kfd_;
};

}  // namespace halprof
