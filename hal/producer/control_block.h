// This process's control block. It stays at one address while the memory behind it is swapped for
// each connection, so the event path reads it with no lock and no pointer to keep alive.
#pragma once

#include <cstdint>

#include "base/atomic.h"
#include "base/descriptor.h"
#include "protocol/control.h"

namespace halprof {

// Until a connection is first tried, every gate is unsettled.
__attribute__((visibility("hidden"))) extern Control g_control;

// The epoch of the session that wants `type`, or 0. Pairs with the collector's store, so that the
// session's settings are seen too.
inline uint32_t GateEpoch(ChunkType type) {
  return LoadSeqCst(g_control.gate.epochs[static_cast<uint32_t>(type)]);
}

inline void CountDropped(ChunkType type, uint64_t count = 1) {
  AddRelaxed(g_control.dropped[static_cast<uint32_t>(type)], count);
}

inline void NoteMishap(Mishap mishap) {
  __atomic_fetch_or(&g_control.mishaps, mishap, __ATOMIC_RELAXED);
}

void SetGates(Control& control, uint32_t epoch);

// Atomically puts `shared` behind g_control.
bool ShareControlBlock(const Descriptor& shared);

// Atomically puts private memory behind g_control, with every gate closed.
void UnshareControlBlock();

}  // namespace halprof
