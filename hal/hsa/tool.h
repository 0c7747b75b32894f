#pragma once

#include <algorithm>

#include "hsa/agents.h"
#include "hsa/allocations.h"
#include "hsa/copies.h"
#include "hsa/counters/code_objects.h"
#include "hsa/hip_blocks.h"
#include "hsa/kernels.h"
#include "hsa/poller.h"
#include "hsa/queues.h"
#include "hsa/signal_watches.h"

namespace halprof::hsa {

// All that the HSA tool knows. It is never destroyed, as the runtime calls in until the very end.
// A forked child gets a new one: its parent's queues do not work there, and locks may be held.
struct Tool {
  Agents agents;
  Kernels kernels;
  SignalWatches watches;
  CodeObjects code_objects;
  Meters meters;
  Queues queues{agents, kernels, watches, meters};
  Copies copies{watches};
  LiveMemory live_memory;
  Allocations pool_memory{agents, live_memory};
  Allocations virtual_memory{agents, live_memory};
  Allocations pinned_memory{agents, live_memory};
  HipBlocks hip_blocks{live_memory};
  Poller poller{[this] {
    copies.HarvestAll(LockWait::kForever);
    const PollPace pace = queues.Poll();
    return std::max(pace, meters.Poll());
  }};
};

// Set before any hook is installed.
__attribute__((visibility("hidden"))) extern Tool* g_tool;

// Connects this process to the recorder if it is not connected, and says which ROCm it runs.
void AnnounceProcess();

// Whether a tool that was loaded after us sees doorbells first. One can come at any time.
bool HasToolAbove();

// Makes a queue for halprof's own use. Null if the runtime refuses.
QueueHeader* CreateUnshadowedQueue(Handle agent, uint32_t size, QueueErrorHandler on_error);

void InstallQueueHooks();
void InstallSignalHooks();
void InstallCopyHooks();
void InstallMemoryHooks();
void InstallCallHooks();
void InstallCodeHooks();

}  // namespace halprof::hsa
