// The routine parts of a HIP program. Any failure ends the process.
#pragma once
#include <hip/hip_runtime_api.h>

#include "program.h"

#define HIP_CHECK(call) CheckHip(call, #call)

inline void CheckHip(hipError_t error, const char* call) {
  if (error != hipSuccess) Fail(std::string(call) + " failed: " + hipGetErrorName(error));
}

// From <hip/hip_ext.h>, which needs all of AMD's device headers. The grid is in work-items.
hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t grid_x, uint32_t grid_y,
                                    uint32_t grid_z, uint32_t block_x, uint32_t block_y,
                                    uint32_t block_z, size_t shared_bytes, hipStream_t stream,
                                    void** parameters, void** extra, hipEvent_t start,
                                    hipEvent_t stop, uint32_t flags);

template <typename T>
T* AllocateDevice(size_t count) {
  void* memory;
  HIP_CHECK(hipMalloc(&memory, count * sizeof(T)));
  return static_cast<T*>(memory);
}

inline hipFunction_t FindFunction(hipModule_t module, const char* name) {
  hipFunction_t function;
  HIP_CHECK(hipModuleGetFunction(&function, module, name));
  return function;
}

// Launches `blocks` blocks of 64 threads. The arguments must have the kernel's own types.
template <typename... Values>
void Launch(hipFunction_t function, uint32_t blocks, hipStream_t stream, Values... values) {
  void* parameters[] = {&values..., nullptr};
  HIP_CHECK(
      hipModuleLaunchKernel(function, blocks, 1, 1, 64, 1, 1, 0, stream, parameters, nullptr));
}
