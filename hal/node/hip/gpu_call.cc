#include "node/hip/gpu_call.h"

namespace halprof::hip {
namespace {

uint64_t WordOf(napi_env env, napi_value value) {
  uint64_t word = 0;
  bool lossless;
  napi_get_value_bigint_uint64(env, value, &word, &lossless);
  return word;
}

}  // namespace

GpuCall::GpuCall(napi_env env, napi_callback_info info)
    : Call(env, info), gpu(*reinterpret_cast<Gpu*>(WordOf(env, (*this)[0]))), api(gpu.api) {
  if (api.backend == Backend::kHip) {
    api.CurrentDevice(&previous_device_);
    if (previous_device_ != gpu.device) api.HipSetDevice(gpu.device);
  } else {
    api.CurrentContext(&previous_context_);
    if (previous_context_ != gpu.context) api.CudaSetContext(gpu.context);
  }
}

GpuCall::~GpuCall() {
  if (api.backend == Backend::kHip) {
    if (previous_device_ != gpu.device) api.HipSetDevice(previous_device_);
  } else if (previous_context_ && previous_context_ != gpu.context) {
    api.CudaSetContext(previous_context_);
  }
}

uint64_t GpuCall::WordAt(size_t index) const { return WordOf(env(), (*this)[index]); }

Result GpuCall::Launch(PackedLaunch& launch, Handle stream, Handle start, Handle stop) const {
  const auto key = [](uintptr_t number) { return reinterpret_cast<void*>(number); };
  size_t bytes = launch.argument_bytes;
  // The mark that ends the list is the one number on which the two runtimes differ.
  void* extra[] = {key(1), launch.arguments, key(2), &bytes,
                   key(api.backend == Backend::kHip ? 3 : 0)};
  const uint32_t *grid = launch.grid, *block = launch.block;
  if (stop) {
    return api.HipLaunchWithEvents(launch.function, grid[0] * block[0], grid[1] * block[1],
                                   grid[2] * block[2], block[0], block[1], block[2],
                                   launch.shared_bytes, stream, nullptr, extra, start, stop, 0);
  }
  return api.Launch(launch.function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                    launch.shared_bytes, stream, nullptr, extra);
}

napi_value Word(const Values& values, uint64_t word) {
  napi_value result = nullptr;
  napi_create_bigint_uint64(values.env(), word, &result);
  return result;
}

}  // namespace halprof::hip
