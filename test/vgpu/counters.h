// A GPU's performance counters. No event is really counted: each is a fixed function of the kernels
// that ended while counting was on. docs/virtual-gpu.md gives the functions.
#pragma once
#include <cstdint>
#include <map>
#include <optional>

#include "config.h"

namespace vgpu {

// The part of the chip that a register access is addressed to.
struct Place {
  uint32_t xcc, engine, array, instance;
};

class Counters {
 public:
  // Both ignore a register that is not a counter's.
  void Write(uint32_t address, uint32_t value);
  std::optional<uint32_t> Read(uint32_t address, const Place& place) const;

  // The shader's counters see a kernel only if its queue has them enabled.
  void AddKernel(uint64_t waves, uint64_t duration_ns, bool queue_enabled);

 private:
  enum Block { kGrbm, kSq, kTa, kL2 };
  struct Totals {
    uint64_t elapsed_ns = 0;
    uint64_t busy_ns = 0, waves = 0;
    uint64_t enabled_busy_ns = 0, enabled_waves = 0, enabled_wave_ns = 0;
  };

  void Control(uint32_t value);
  uint64_t ValueOf(Block block, uint32_t event, const Place& place) const;
  uint64_t ShaderTotal(uint32_t event) const;

  std::map<uint32_t, uint32_t> selects_;  // By register.
  std::optional<uint64_t> counting_since_ns_;
  Totals live_, sampled_;
};

}  // namespace vgpu
