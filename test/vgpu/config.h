// The virtual machine's settings, from the environment that test/support/rocm.js prepares.
#pragma once
#include <cstdint>

namespace vgpu {

constexpr int kMaxGpus = 4;
constexpr int kFirstRenderMinor = 128;

// What the clock ioctl answers for a GPU. A sleeping GPU wakes when any process binds it.
enum class Counter { kRunning, kZero, kAsleepZero, kAsleepAllOnes, kAsleepHigh, kAsleepFrozen };

struct Gpu {
  int index;
  uint32_t id;  // What ioctls and the topology call gpu_id.
  uint64_t tick_offset;
  int64_t drift_ppb;
  Counter counter;
};

// What all the GPUs are made of, as topology.js publishes it.
struct Chip {
  uint32_t major_version;
  uint32_t xccs;
  uint32_t engines;  // Shader engines, in each XCC.
  uint32_t compute_units;
  uint32_t l2_instances;       // In each XCC.
  uint32_t wave_cycles_event;  // The number of SQ_WAVE_CYCLES.

  bool gfx11() const { return major_version == 11; }
};

enum class Fault { kNone, kNoKfd, kNoPermission, kZeroCounter };

// Trivially destructible, since threads still read it while the process exits.
struct Config {
  const char* root;      // VGPU_ROOT: the folder that stands in for sysfs. Null turns us off.
  const char* log_path;  // VGPU_LOG. Null for no log.
  Gpu gpus[kMaxGpus];    // VGPU_GPUS: "id:tick_offset:drift_ppb:counter", joined by commas.
  int gpu_count;
  Chip chip;                  // VGPU_CHIP: its fields, joined by colons.
  int64_t boottime_offset_s;  // VGPU_BOOTTIME_OFFSET_S
  Fault fault;                // VGPU_FAULT: no-kfd, no-permission or zero-counter.
  // What firmware may do either way. docs/virtual-gpu.md describes each.
  bool read_index_at_end;      // VGPU_READ_INDEX=end
  bool reads_ahead;            // VGPU_FETCH=ahead
  bool profiling_at_creation;  // VGPU_PROFILING_LATCH=creation

  const Gpu* FindGpu(uint32_t id) const;
};

const Config& config();

// Ends the process with a message, as a real GPU does to a program that faults it.
[[noreturn]] void Die(const char* format, ...) __attribute__((format(printf, 1, 2)));

}  // namespace vgpu
