// How `halprof/hip` gets a dispatch's raw ticks, which HIP has no call for. It sets a tap on its
// thread and launches. The HSA tool then puts the tap's signal into the dispatch that this thread
// submits. The device writes the ticks into the signal, and a session treats it as one of the
// program's own.
#pragma once

#include <cstdint>

#include "base/atomic.h"
#include "base/rare.h"
#include "hsa/abi.h"

namespace halprof::hsa {

struct DispatchTap {
  Handle offered = 0;
  // Set by the tool. A packet that has a signal keeps it, and then that one holds the ticks.
  Handle signal = 0;
  uint32_t queue = 0;
};

__attribute__((visibility("hidden"))) inline __thread DispatchTap* t_dispatch_tap;
// Whether any thread has ever set a tap. It spares every other program a call at each doorbell.
__attribute__((visibility("hidden"))) inline bool g_has_set_tap;

inline bool HasDispatchTap() { return RARE(LoadRelaxed(g_has_set_tap)) && t_dispatch_tap; }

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
