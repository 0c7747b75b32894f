// Builds the packets that count with aqlprofile. It calls nothing of the HSA runtime, so the addon
// can also use it to find out whether a plan will work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hsa/counters/aqlprofile.h"
#include "hsa/counters/plan.h"
#include "kfd/topology.h"

namespace halprof::hsa {

// `start` resets the counters. `read` writes them to `results`, and leaves them counting.
struct CounterPackets {
  Packet start, stop, read;
  uint64_t* results = nullptr;
};

// Where a set's values are among the results. A counter has one for each instance in the hardware.
struct CounterLayout {
  std::vector<uint32_t> value_counts;  // By counter.
  std::vector<uint32_t> positions;     // By value, counter after counter.
};

class CounterBuilder {
 public:
  // Loads aqlprofile, and checks that it knows the GPU.
  Status Open(const Gpu& gpu);
  // Builds packets for the counters, and fills `layout` unless that is null. The packets need
  // nothing of aqlprofile afterwards, so reading their results costs no call into it.
  Status Build(const std::vector<PlannedCounter>& counters, const Aqlprofile::Allocator& allocate,
               CounterPackets* packets, CounterLayout* layout) const;

  const Aqlprofile& library() const { return *library_; }

 private:
  // Lists each counter once for each instance of its block. `owners` gets the counters' indices.
  Status ListEvents(const std::vector<PlannedCounter>& counters,
                    std::vector<Aqlprofile::Event>* events, std::vector<uint32_t>* owners) const;

  const Aqlprofile* library_ = nullptr;
  Handle agent_ = 0;
  std::string target_;
};

// Whether the plan's counters can be built for this GPU.
Status TryPlan(const CounterPlan& plan, const Gpu& gpu);

}  // namespace halprof::hsa
