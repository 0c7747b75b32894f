// How a profiled batch gets raw ticks, which HIP has no call for. While a thread's tap is set, the
// HSA tool lends the tap's signal to the dispatch that the thread submits. The device writes the
// ticks into the signal, and a session sees it as one of the program's own.
#pragma once

#include <cstdint>

#include "hsa/abi.h"

namespace halprof::hsa {

struct DispatchTap {
  Handle offered = 0;
  // Set by the tool. A packet that has a signal keeps it, and then that one holds the ticks.
  Handle signal = 0;
  uint32_t queue = 0;
};

__attribute__((visibility("hidden"))) inline __thread DispatchTap* t_dispatch_tap;

// `packet` is the calling thread's own, and is not yet published.
inline void TapDispatch(Packet& packet, uint32_t queue) {
  if (!packet.completion_signal) packet.completion_signal = t_dispatch_tap->offered;
  t_dispatch_tap->signal = packet.completion_signal;
  t_dispatch_tap->queue = queue;
}

}  // namespace halprof::hsa

// For the addon, which is built with the library. It is no part of halprof.h. Null clears the tap.
extern "C" __attribute__((visibility("default"))) void halprof_internal_set_tap(
    halprof::hsa::DispatchTap* tap);
