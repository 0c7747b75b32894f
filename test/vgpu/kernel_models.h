// What kernels do. No instruction is executed: a kernel's name selects a model.
#pragma once
#include "kernel_symbols.h"
#include "memory.h"

namespace vgpu {

struct Launch {
  const Memory& memory;
  const Kernel& kernel;
  uint64_t kernarg_address;
  uint64_t work_items;

  template <typename T = uint64_t>
  T Argument(uint64_t byte_offset) const {
    return memory.Read<T>(kernarg_address + byte_offset);
  }
};

// Applies the kernel's effect on memory and returns its duration in ns, which may be kNever.
uint64_t RunKernel(const Launch& launch);

// Applies the effect of one of the copy and fill kernels that ROCr and HIP launch by themselves.
void RunRuntimeKernel(const Launch& launch);

}  // namespace vgpu
