#pragma once

namespace halprof {

// Starts to fetch a cache line that another core may hold, to own it. Any address is safe.
inline void PrefetchToWrite(const void* address) {
#if defined(__x86_64__)
  // Without a target flag the builtin fetches only to read. Where a CPU lacks this, it is a no-op.
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace halprof
