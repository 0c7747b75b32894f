// Asks its recorder for two sessions, and makes a mark in each and one after each.
#include <halprof.h>

#include <initializer_list>

int main() {
  constexpr uint32_t kTimeoutMs = 30'000;
  for (const char* name : {"first", "second"}) {
    if (halprof_begin(kTimeoutMs) != HALPROF_OK) return 10;
    halprof_mark(name);
    if (halprof_flush(kTimeoutMs) != HALPROF_OK || halprof_end(kTimeoutMs) != HALPROF_OK) return 11;
    halprof_mark("between");
  }
}
