// Whether the program has paused recording, as ROCTx lets it, for all threads or for some.
#pragma once

#include <cstdint>

#include "producer/control_block.h"

namespace halprof {

// Not 0 while any thread may be paused.
__attribute__((visibility("hidden"))) extern uint32_t g_any_pause;

__attribute__((cold)) bool IsThisThreadPaused();
inline bool IsPaused() { return LoadRelaxed(g_any_pause) && IsThisThreadPaused(); }

// As GateEpoch, but 0 during a pause. It is for records that a pause leaves out without counting.
inline uint32_t UnpausedEpoch(ChunkType type) { return IsPaused() ? 0 : GateEpoch(type); }

// `thread_id` is the kernel's, or 0 for every thread. False if too many threads have been singled
// out already.
bool SetPaused(uint64_t thread_id, bool paused);

}  // namespace halprof
