// The GPUs' counters, as pure functions of CLOCK_MONOTONIC so that all processes agree.
#pragma once
#include <time.h>

#include <cstdint>

#include "config.h"

namespace vgpu {

constexpr uint64_t kNominalTickHz = 100'000'000;
constexpr uint64_t kNever = UINT64_MAX;

uint64_t NowNs(clockid_t clock = CLOCK_MONOTONIC);
uint64_t TickAt(const Gpu& gpu, uint64_t monotonic_ns);

// What the clock ioctl reads now, which for a sleeping GPU is not its tick.
uint64_t ReadCounter(const Gpu& gpu);
// Ends the GPU's sleep, for every process.
void Wake(const Gpu& gpu);

}  // namespace vgpu
