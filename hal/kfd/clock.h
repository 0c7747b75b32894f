#pragma once

#include <cstdint>

#include "base/descriptor.h"
#include "base/status.h"
#include "generated/records.h"

namespace halprof {

// Pairs a GPU's tick counter with the host clock, through /dev/kfd.
class KfdClock {
 public:
  Status Open();

  // Fills the flags, the tick and the host times. The driver takes a per-process lock that has
  // been seen held for 200 ms, so call this on a thread that can wait.
  Status Sample(uint32_t gpu_id, ClockCorrelation* sample) const;

 private:
  Descriptor kfd_;
};

}  // namespace halprof
