// Another build of a kernel of kernels.hip, under the same name, as an autotuner makes.
#include "hip_device.h"

extern "C" KERNEL void timed_wait(unsigned long ns) {
  const unsigned long start = __builtin_readsteadycounter();
  while (__builtin_readsteadycounter() - start < ns / 10) __builtin_amdgcn_s_sleep(2);
}
