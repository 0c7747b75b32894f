#pragma once

namespace halprof {

// Starts to fetch a cache line that another core may hold, ready to be written. Any address is
// safe.
inline void PrefetchToWrite(const void* address) {
#if defined(__x86_64__)
  // Without a compiler flag, the builtin fetches only for reading. A CPU that lacks this
  // instruction ignores it.
  asm volatile("prefetchw %a0" : : "p"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace halprof
