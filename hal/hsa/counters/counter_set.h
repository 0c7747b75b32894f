#pragma once

#include <deque>
#include <vector>

#include "hsa/counters/counter_builder.h"
#include "hsa/counters/gpu_memory.h"

namespace halprof::hsa {

// One planned set of counters on one GPU, with a pool of the packets that count it.
class CounterSet {
 public:
  CounterSet(const PlannedSet& planned, const CounterBuilder& builder, GpuMemory& memory)
      : planned_(planned), builder_(builder), memory_(memory) {}

  // Builds the first packets, and describes the set to this and every later session.
  Status Open(const Gpu& gpu, uint32_t device);
  uint64_t id() const { return id_; }

  // Packets that are not in use, or null. With `may_build` it makes more when there are none.
  const CounterPackets* Take(bool may_build);
  void GiveBack(const CounterPackets* packets) { spare_.push_back(packets); }

  // The values that the packets' `read` has written, counter after counter.
  std::vector<uint64_t> Read(const CounterPackets& packets) const;
  // What was counted from one reading to a later one. False if the counters were reset in between.
  bool Subtract(const std::vector<uint64_t>& earlier, std::vector<uint64_t>* later) const;

 private:
  const PlannedSet planned_;
  const CounterBuilder& builder_;
  GpuMemory& memory_;
  uint64_t id_ = 0;
  CounterLayout layout_;
  std::vector<bool> narrow_;  // By value: whether its register has only 32 bits.
  std::deque<CounterPackets> all_;
  std::vector<const CounterPackets*> spare_;
};

}  // namespace halprof::hsa
