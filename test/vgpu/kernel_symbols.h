// Names kernels from the code objects in device memory, without asking the runtime.
#pragma once
#include <string>
#include <unordered_map>

#include "memory.h"

namespace vgpu {

struct Kernel {
  std::string symbol;  // Less `.kd`. Empty for ROCr's own kernels, which come in no code object.
  int code_object_version = 0;
};

class KernelSymbols {
 public:
  explicit KernelSymbols(const Memory& memory) : memory_(memory) {}

  // The result is valid until Forget.
  const Kernel& Find(uint64_t kernel_object);
  // Call when code may have changed: addresses get reused.
  void Forget() {
    if (!known_.empty()) known_.clear();
  }

 private:
  const Memory& memory_;
  std::unordered_map<uint64_t, Kernel> known_;
};

}  // namespace vgpu
