// The test kernels. The virtual GPU models them by name (test/vgpu/kernel_models.cc), and their
// code does the same on hardware.
#include "hip_device.h"

using u32 = unsigned;
using u64 = unsigned long;

// Assumes the 100 MHz counter of gfx9 and later.
DEVICE static void wait_ns(u64 ns) {
  const u64 start = __builtin_readsteadycounter();
  while (__builtin_readsteadycounter() - start < ns / 10) __builtin_amdgcn_s_sleep(1);
}

extern "C" KERNEL void timed_wait(u64 duration_ns) { wait_ns(duration_ns); }

template <typename T, int kTile>
KERNEL void timed_gemm(u64 duration_ns, T* out) {
  SHARED volatile u32 tile[kTile * kTile];
  tile[thread_index() % (kTile * kTile)] = 1;
  wait_ns(duration_ns);
  if (out) *out = static_cast<T>(static_cast<float>(tile[0]));
}
template KERNEL void timed_gemm<float, 16>(u64, float*);
template KERNEL void timed_gemm<_Float16, 32>(u64, _Float16*);
template KERNEL void timed_gemm<__bf16, 64>(u64, __bf16*);

namespace attention {
// The array is indexed at run time, which gives the kernel a private segment.
KERNEL void timed_softmax(u64 duration_ns, float* out) {
  volatile float row[64];
  row[thread_index() % 64] = 1;
  wait_ns(duration_ns);
  if (out) *out = row[thread_index() % 64];
}
}  // namespace attention

extern "C" KERNEL void never_finish() { wait_ns(~0ul); }

extern "C" KERNEL void increment_words(u32* x, u64 count) {
  if (global_index() < count) x[global_index()] += 1;
}

extern "C" KERNEL void copy_words(u32* destination, const u32* source, u64 count) {
  if (global_index() < count) destination[global_index()] = source[global_index()];
}

extern "C" KERNEL void fill_words(u32* destination, u64 count, u32 value) {
  if (global_index() < count) destination[global_index()] = value;
}
