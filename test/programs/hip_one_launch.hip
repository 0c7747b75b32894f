// Launches one kernel of its own, with three blocks.
#include "hip_device.h"
#include "hip_program.h"

extern "C" KERNEL void only_kernel() {}

int main() {
  only_kernel<<<3, 64>>>();
  HIP_CHECK(hipDeviceSynchronize());
}
