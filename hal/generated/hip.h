// Generated from schemas/ by `npm run generate`. Do not edit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof::hip {

enum class Runtime : uint32_t {
  kHip = 0,
  kCuda = 1,
};

enum class TimerMode : uint32_t {
  kDeferred = 0,
  kSerial = 1,
  kOff = 2,
};

struct PackedLaunch {
  void* function = {};
  uint32_t grid[3] = {};
  uint32_t block[3] = {};
  uint32_t shared_bytes = {};
  uint32_t argument_bytes = {};
  uint8_t arguments[4096] = {};
};
static_assert(sizeof(PackedLaunch) == 4136);
static_assert(offsetof(PackedLaunch, function) == 0);
static_assert(offsetof(PackedLaunch, grid) == 8);
static_assert(offsetof(PackedLaunch, block) == 20);
static_assert(offsetof(PackedLaunch, shared_bytes) == 32);
static_assert(offsetof(PackedLaunch, argument_bytes) == 36);
static_assert(offsetof(PackedLaunch, arguments) == 40);

}  // namespace halprof::hip
