// Launches 20,000 kernels a second until it is stopped, one HIP call each, in steps of 200. Each
// kernel's time, and each pause between launches, has 40% jitter.
#include <roctracer/roctx.h>

#include <array>
#include <chrono>
#include <random>
#include <thread>
#include <utility>

#include "hip_device.h"
#include "hip_program.h"

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr unsigned kKernels = 40, kLaunches = 200;

// It lasts as long as it is told to. This assumes the 100 MHz counter of gfx9 and later.
template <unsigned Id>
KERNEL void timed_layer(unsigned long ns) {
  const unsigned long start = __builtin_readsteadycounter();
  while (__builtin_readsteadycounter() - start < ns / 10) __builtin_amdgcn_s_sleep(1);
}

template <unsigned... Ids>
static auto Kernels(std::integer_sequence<unsigned, Ids...>) {
  return std::array{&timed_layer<Ids>...};
}

int main() {
  const auto kernels = Kernels(std::make_integer_sequence<unsigned, kKernels>());
  std::mt19937 random(1);
  const auto jittered = [&](double ns) {
    return static_cast<unsigned long>(ns * std::uniform_real_distribution(0.6, 1.4)(random));
  };
  for (auto due = Clock::now();; std::this_thread::sleep_until(due += 10ms)) {
    roctxRangePush("decode");
    for (unsigned launch = 0; launch < kLaunches; ++launch) {
      const unsigned id = launch % kKernels;
      kernels[id]<<<8 + id * id, 64>>>(jittered(3000 + 500 * id));
      const auto until = Clock::now() + std::chrono::nanoseconds(jittered(8000));
      while (Clock::now() < until) continue;
    }
    HIP_CHECK(hipDeviceSynchronize());
    roctxRangePop();
  }
}
