#include "node/hip/gpu_call.h"

namespace halprof::hip {

void ReadParameter(Call& call, GpuCall* out) {
  const OpenedGpu* gpu = nullptr;
  FromJs(call, call.NextArgument(), &gpu);
  if (!gpu) {
    call.Check({StatusCode::kInvalidArgument, "a GPU's handle is needed"});
    return;
  }
  static_cast<OpenedGpu&>(*out) = *gpu;
  out->call = &call;
  if (gpu->api->runtime == Runtime::kHip) {
    gpu->api->CurrentDevice(&out->previous_device_);
    if (out->previous_device_ != gpu->device) gpu->api->HipSetDevice(gpu->device);
  } else {
    gpu->api->CurrentContext(&out->previous_context_);
    if (out->previous_context_ != gpu->context) gpu->api->CudaSetContext(gpu->context);
  }
}

GpuCall::~GpuCall() {
  if (!api) return;
  if (api->runtime == Runtime::kHip) {
    if (previous_device_ != device) api->HipSetDevice(previous_device_);
  } else if (previous_context_ && previous_context_ != context) {
    api->CudaSetContext(previous_context_);
  }
}

Result GpuCall::Launch(PackedLaunch& launch, Handle stream, Handle start, Handle stop) const {
  const auto key = [](uintptr_t number) { return reinterpret_cast<void*>(number); };
  size_t bytes = launch.argument_bytes;
  // `extra` lists the argument buffer and its size. HIP ends the list with 3, and CUDA with 0.
  void* extra[] = {key(1), launch.arguments, key(2), &bytes,
                   key(api->runtime == Runtime::kHip ? 3 : 0)};
  const uint32_t *grid = launch.grid, *block = launch.block;
  if (stop) {
    return api->HipLaunchWithEvents(launch.function, grid[0] * block[0], grid[1] * block[1],
                                    grid[2] * block[2], block[0], block[1], block[2],
                                    launch.shared_bytes, stream, nullptr, extra, start, stop, 0);
  }
  return api->Launch(launch.function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                     launch.shared_bytes, stream, nullptr, extra);
}

}  // namespace halprof::hip
