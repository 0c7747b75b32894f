// What a session wants counted and traced. src/record/session/counter-plan.ts writes it as text:
//
//   plan ID dispatch|interval QUEUE PCI_ADDRESS     QUEUE is kAbsent, and the address *, for any
//   set TARGET ID                                   a set that fits the counter registers of TARGET
//   counter BLOCK EVENT                             a counter of the set above
//   trace GLOB                                      the rest of the text selects kernels to trace
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generated/records.h"

namespace halprof::hsa {

struct PlannedCounter {
  std::string block;
  uint32_t event;
};

struct PlannedSet {
  std::string target;
  uint32_t id;  // The same for the same counters, in any session.
  std::vector<PlannedCounter> counters;
};

struct CounterPlan {
  uint32_t id = 0;  // 0 if the session wants neither counters nor traces from the GPUs.
  bool intervals = false;
  uint32_t queue = kAbsent;
  std::string pci_address;  // Empty for every GPU.
  std::vector<PlannedSet> sets;
  std::optional<std::string> trace_glob;
};

CounterPlan ParsePlan(const std::string& text);

}  // namespace halprof::hsa
