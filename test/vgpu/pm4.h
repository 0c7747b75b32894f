// Runs buffers of PM4 commands, as far as aqlprofile's counters and thread traces need.
#pragma once
#include <cstdint>

#include "counters.h"
#include "memory.h"
#include "thread_trace.h"

namespace vgpu {

constexpr uint32_t kMaxXccs = 8, kMaxEngines = 8;

// The registers that all of one GPU's queues share.
struct ChipState {
  Counters counters;
  ThreadTrace traces[kMaxXccs][kMaxEngines];
  uint32_t gfx_index[kMaxXccs] = {};  // GRBM_GFX_INDEX, which addresses the other registers.
};

// One queue's interpreter.
class Pm4 {
 public:
  Pm4(const Memory& memory, const Gpu& gpu, ChipState& chip)
      : memory_(memory), gpu_(gpu), chip_(chip) {}

  // Runs the commands from word `*at` on. It returns false, to be called again, at one that waits
  // for the queue's kernels while `kernels_running`.
  bool Run(uint64_t address, uint32_t words, uint32_t* at, bool kernels_running);
  void EndKernel(uint64_t waves, uint64_t duration_ns);

 private:
  void WriteRegister(uint32_t xcc, uint32_t address, uint32_t value);
  uint32_t ReadRegister(uint32_t xcc, uint32_t address) const;
  void CopyData(uint32_t xcc, const uint32_t* command);

  const Memory& memory_;
  const Gpu& gpu_;
  ChipState& chip_;
  bool counting_enabled_ = false;
  bool tracing_enabled_ = false;
  // The commands before word `predicated_until_` run only on the XCCs in `predicate_`.
  uint32_t predicate_ = 0, predicated_until_ = 0;
};

}  // namespace vgpu
