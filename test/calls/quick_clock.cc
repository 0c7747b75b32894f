// Reads QuickClock between two readings of the host clock, and prints how far it ever was outside
// them, and how far it ever went back, in ns.
#include "producer/quick_clock.cc"

#include <cstdio>

using namespace halprof;

int main() {
  QuickClock clock;
  int64_t behind = 0, ahead = 0, back = 0, previous = 0;
  for (int i = 0; i < 1'000'000; ++i) {
    if (i % 50'000 == 0) SleepNs(kMillisecondNs);
    const int64_t before = NowNs(), quick = clock.NowNs(), after = NowNs();
    behind = std::max(behind, before - quick);
    ahead = std::max(ahead, quick - after);
    back = std::max(back, previous - quick);
    previous = quick;
  }
  printf("{\"behind\":%ld,\"ahead\":%ld,\"back\":%ld}\n", behind, ahead, back);
}
