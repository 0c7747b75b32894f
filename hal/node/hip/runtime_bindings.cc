#include <map>
#include <mutex>

#include "base/atomic.h"
#include "node/hip/bindings.h"
#include "node/hip/gpu_call.h"
#include "node/hip/library.h"

namespace halprof::hip {
namespace {

Status FindGpu(Backend backend, int device, const Gpu** gpu) {
  static std::mutex mutex;
  static auto& gpus = *new std::map<std::pair<Backend, int>, Gpu>;
  const Api* api = nullptr;
  if (Status status = LoadApi(backend, &api); !status.ok()) return status;
  int count = 0;
  Result result = api->Init(0);
  if (result == kSuccess) result = api->DeviceCount(&count);
  if (result != kSuccess) {
    return {StatusCode::kUnavailable,
            api->Check((api->path + " found no usable GPU").c_str(), result).message};
  }
  if (device >= count) {
    return {StatusCode::kNotFound, "there is no device " + std::to_string(device) + ": " +
                                       api->path + " shows " + std::to_string(count)};
  }
  std::lock_guard lock(mutex);
  Handle context = nullptr;
  if (backend == Backend::kCuda && !gpus.count({backend, device})) {
    result = api->CudaRetainPrimaryContext(&context, device);
  }
  if (result != kSuccess) return api->Check("opening the device", result);
  *gpu = &gpus.try_emplace({backend, device}, Gpu{*api, device, context}).first->second;
  return {};
}

napi_value Open(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  const Gpu* gpu = nullptr;
  const Status status = FindGpu(Backend{call.Uint32At(0)}, call.Uint32At(1), &gpu);
  if (!status.ok()) return call.Check(status);
  const Api& api = gpu->api;
  size_t bytes = 0;
  int version = 0;
  api.DeviceTotalBytes(&bytes, gpu->device);
  api.Version(&version);
  return call.Object({{"handle", Word(call, gpu)},
                      {"name", call.String(api.NameOf(gpu->device))},
                      {"pciAddress", call.String(api.PciAddressOf(gpu->device))},
                      {"memoryBytes", call.Number(static_cast<double>(bytes))},
                      {"library", call.String(api.path)},
                      {"version", call.Number(version)}});
}

napi_value LoadOwnLibrary(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  return call.Check(LoadLibrary(call.StringAt(0)));
}

napi_value NewId(napi_env env, napi_callback_info) {
  static uint64_t next = 1;
  return Values(env).Number(static_cast<double>(AddRelaxed(next, 1)));
}

// The handle that a call made, unless the call failed.
template <typename T>
napi_value Made(const GpuCall& call, const char* operation, Result result, const T& handle) {
  return result == kSuccess ? Word(call, handle) : call.Done(operation, result);
}

napi_value LoadModule(const GpuCall& call) {
  Handle module = nullptr;
  const Result result = call.api.ModuleLoad(&module, call.BytesAt(1).first);
  return Made(call, "the runtime refused it", result, module);
}

napi_value UnloadModule(const GpuCall& call) {
  return call.Done("unloading a module", call.api.ModuleUnload(call.PointerAt(1)));
}

napi_value FindKernel(const GpuCall& call) {
  const Api& api = call.api;
  Handle function = nullptr;
  const Result result = api.ModuleFunction(&function, call.PointerAt(1), call.StringAt(2).c_str());
  if (result == kNotFound) return nullptr;
  if (result != kSuccess) return call.Done("finding a kernel", result);
  int threads = 0;
  api.FunctionGetAttribute(&threads, kMaxThreadsPerBlock, function);
  return call.Object({{"handle", Word(call, function)}, {"maxThreads", call.Number(threads)}});
}

// CUDA gives a kernel more than 48 KiB only if it has been asked to.
napi_value AllowSharedBytes(const GpuCall& call) {
  const Api& api = call.api;
  const int bytes = static_cast<int>(call.Uint32At(2));
  int allowed = 0;
  if (api.backend == Backend::kCuda &&
      api.FunctionGetAttribute(&allowed, kMaxDynamicSharedBytes, call.PointerAt(1)) == kSuccess &&
      bytes > allowed) {
    // If it refuses, so will the launch.
    api.CudaSetFunctionAttribute(call.PointerAt(1), kMaxDynamicSharedBytes, bytes);
  }
  return nullptr;
}

napi_value Allocate(const GpuCall& call) {
  Address address = 0;
  const Result result = call.api.Allocate(&address, static_cast<size_t>(call.NumberAt(1)));
  return Made(call, "allocating device memory", result, address);
}

napi_value Free(const GpuCall& call) {
  return call.Done("freeing device memory", call.api.Free(call.WordAt(1)));
}

napi_value Upload(const GpuCall& call) {
  const auto [data, bytes] = call.BytesAt(2);
  Result result = call.api.Upload(call.WordAt(1), data, bytes);
  // CUDA can return while the copy, which is on the default stream, is still under way.
  if (result == kSuccess && call.api.backend == Backend::kCuda) {
    result = call.api.StreamSynchronize(nullptr);
  }
  return call.Done("copying to the device", result);
}

napi_value Download(const GpuCall& call) {
  const auto [data, bytes] = call.BytesAt(2);
  return call.Done("copying from the device", call.api.Download(data, call.WordAt(1), bytes));
}

napi_value CreateStream(const GpuCall& call) {
  Handle stream = nullptr;
  const Result result = call.api.StreamCreate(&stream, kNonBlockingStream);
  return Made(call, "creating a stream", result, stream);
}

napi_value DestroyStream(const GpuCall& call) {
  return call.Done("destroying a stream", call.api.StreamDestroy(call.PointerAt(1)));
}

napi_value Synchronize(const GpuCall& call) {
  return call.Done("waiting for a stream", call.api.StreamSynchronize(call.PointerAt(1)));
}

napi_value CreateEvent(const GpuCall& call) {
  Handle event = nullptr;
  const Result result = call.api.EventCreate(&event, 0);
  return Made(call, "creating an event", result, event);
}

napi_value DestroyEvent(const GpuCall& call) {
  return call.Done("destroying an event", call.api.EventDestroy(call.PointerAt(1)));
}

napi_value RecordEvent(const GpuCall& call) {
  return call.Done("recording an event",
                   call.api.EventRecord(call.PointerAt(2), call.PointerAt(1)));
}

napi_value ElapsedNs(const GpuCall& call) {
  float ms = 0;
  const Result result = call.api.EventElapsed(&ms, call.PointerAt(1), call.PointerAt(2));
  if (result == kNotReady) return nullptr;
  return result == kSuccess ? call.Number(ms * 1e6) : call.Done("reading events", result);
}

napi_value Launch(const GpuCall& call) {
  return call.Done("the runtime refused it", call.Launch(call.LaunchAt(2), call.PointerAt(1),
                                                         call.PointerAt(3), call.PointerAt(4)));
}

}  // namespace

napi_value RuntimeBindings(const Values& values) {
  return values.Object({{"open", values.Function(Open)},
                        {"loadLibrary", values.Function(LoadOwnLibrary)},
                        {"newId", values.Function(NewId)},
                        {"loadModule", Bind<LoadModule>(values)},
                        {"unloadModule", Bind<UnloadModule>(values)},
                        {"findKernel", Bind<FindKernel>(values)},
                        {"allowSharedBytes", Bind<AllowSharedBytes>(values)},
                        {"allocate", Bind<Allocate>(values)},
                        {"free", Bind<Free>(values)},
                        {"upload", Bind<Upload>(values)},
                        {"download", Bind<Download>(values)},
                        {"createStream", Bind<CreateStream>(values)},
                        {"destroyStream", Bind<DestroyStream>(values)},
                        {"synchronize", Bind<Synchronize>(values)},
                        {"createEvent", Bind<CreateEvent>(values)},
                        {"destroyEvent", Bind<DestroyEvent>(values)},
                        {"recordEvent", Bind<RecordEvent>(values)},
                        {"elapsedNs", Bind<ElapsedNs>(values)},
                        {"launch", Bind<Launch>(values)}});
}

}  // namespace halprof::hip
