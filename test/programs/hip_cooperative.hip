// Makes three cooperative launches. Launch n has n blocks.
#include "hip_device.h"
#include "hip_program.h"

// HIP 5.2 divides by a kernel's count of registers, so this must use some.
extern "C" KERNEL void cooperating(unsigned* out) {
  if (out) out[global_index()] = block_index();
}

int main() {
  unsigned* out = nullptr;
  void* parameters[] = {&out};
  for (uint32_t blocks = 1; blocks <= 3; ++blocks) {
    HIP_CHECK(hipLaunchCooperativeKernel(reinterpret_cast<const void*>(cooperating), dim3(blocks),
                                         dim3(64), parameters, 0, nullptr));
  }
  HIP_CHECK(hipDeviceSynchronize());
}
