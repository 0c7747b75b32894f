// Hardware counters and thread traces, as the rest of the HSA tool sees them. Nothing here runs,
// and aqlprofile is not loaded, until a session has a plan (plan.h).
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "hsa/counters/detour.h"

namespace halprof::hsa {

class Meters {
 public:
  // The GPU's meter, following the plan of session `epoch`. Null if that has no plan.
  GpuMeter* Following(uint32_t epoch, Handle agent, uint32_t device);
  // Call with a queue that nobody has written to yet. If intervals are being sampled, this lets the
  // counters see the queue, and returns true.
  bool EnableCounting(Handle agent, uint32_t device, const RealQueue& queue);

  // The polling thread's round.
  PollPace Poll();
  // The session is flushing or ending, or the process is exiting.
  void Harvest(LockWait lock_wait);
  // Waits a short while for the results of one detour's dispatches, or of all the GPU's.
  static void AwaitResults(GpuMeter& gpu, const Detour* only, LockWait lock_wait);
  // The last moment at which aqlprofile may be called.
  void Close();
  // The runtime is shutting down, and no detour is left.
  void Clear();

 private:
  template <typename Visit>
  void ForEachGpu(LockWait lock_wait, Visit visit);

  std::mutex mutex_;  // Taken before any GPU's.
  std::map<Handle, std::shared_ptr<GpuMeter>> gpus_;
  bool closed_ = false;
};

// Call after using aqlprofile, so that Meters::Close runs before the exit handlers that it now has.
void CloseMetersAtExit();

}  // namespace halprof::hsa
