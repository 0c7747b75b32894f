// The kernels of real-gpu.js. -DSTEPS sets how much work `chain` does.
#include <cstdint>

__device__ static uint64_t now_ns() {
  uint64_t ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
}

extern "C" __global__ void spin(uint64_t ns) {
  for (const uint64_t start = now_ns(); now_ns() - start < ns;) {
  }
}

// Each step depends on the last. The result settles early, so more steps give the same output.
extern "C" __global__ void chain(float* x) {
  float* item = x + blockIdx.x * blockDim.x + threadIdx.x;
  float value = *item;
#pragma unroll 10
  for (int step = 0; step < STEPS; ++step) value = value * 0.5f + 1.0f;
  *item = value;
}

extern "C" __global__ void increment(uint32_t* x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
