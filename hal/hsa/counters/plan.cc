#include "hsa/counters/plan.h"

#include <cstdio>
#include <cstring>

namespace halprof::hsa {

CounterPlan ParsePlan(const std::string& text) {
  CounterPlan plan;
  const char* rest = text.c_str();
  char word[32], address[32];
  int used = 0;
  if (sscanf(rest, "plan %u %31s %u %31s %n", &plan.id, word, &plan.queue, address, &used) != 4) {
    return {};
  }
  plan.intervals = std::strcmp(word, "interval") == 0;
  if (address[0] != '*') plan.pci_address = address;
  for (uint32_t number;;) {
    rest += used;
    if (sscanf(rest, "set %31s %u %n", word, &number, &used) == 2) {
      plan.sets.push_back({word, number, {}});
    } else if (!plan.sets.empty() &&
               sscanf(rest, "counter %31s %u %n", word, &number, &used) == 2) {
      plan.sets.back().counters.push_back({word, number});
    } else {
      break;
    }
  }
  if (std::strncmp(rest, "trace ", 6) == 0) plan.trace_glob = rest + 6;
  return plan;
}

}  // namespace halprof::hsa
