// Devices, modules, memory, streams, events and launches, for JavaScript.
#include <map>
#include <mutex>

#include "base/atomic.h"
#include "node/bindings.h"
#include "node/hip/gpu_call.h"
#include "node/libhalprof.h"

namespace halprof::hip {
namespace {

Status FindGpu(Runtime runtime, int device, const OpenedGpu** gpu) {
  static std::mutex mutex;
  static auto& gpus = *new std::map<std::pair<Runtime, int>, OpenedGpu>;
  const Api* api = nullptr;
  if (Status status = LoadApi(runtime, &api); !status.ok()) return status;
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
  if (runtime == Runtime::kCuda && !gpus.count({runtime, device})) {
    result = api->CudaRetainPrimaryContext(&context, device);
  }
  if (result != kSuccess) return api->Check("opening the device", result);
  *gpu = &gpus.try_emplace({runtime, device}, OpenedGpu{api, device, context}).first->second;
  return {};
}

napi_value OpenGpu(Call* call, Runtime runtime, int device) {
  const OpenedGpu* gpu = nullptr;
  if (!call->Check(FindGpu(runtime, device, &gpu))) return nullptr;
  const Api& api = *gpu->api;
  size_t bytes = 0;
  int version = 0;
  api.DeviceTotalBytes(&bytes, device);
  api.Version(&version);
  return call->Object({{"handle", gpu},
                       {"name", api.NameOf(device)},
                       {"pciAddress", api.PciAddressOf(device)},
                       {"memoryBytes", bytes},
                       {"library", api.path},
                       {"version", version}});
}

uint64_t NewId() {
  static uint64_t next = 1;
  return AddRelaxed(next, 1);
}

Handle LoadModule(const GpuCall& gpu, Bytes image) {
  Handle module = nullptr;
  gpu.Check("the runtime refused it", gpu.api->ModuleLoad(&module, image.data));
  return module;
}

void UnloadModule(const GpuCall& gpu, Handle module) {
  gpu.Check("unloading a module", gpu.api->ModuleUnload(module));
}

napi_value FindKernel(const GpuCall& gpu, Handle module, const std::string& name) {
  Handle function = nullptr;
  const Result result = gpu.api->ModuleFunction(&function, module, name.c_str());
  if (result == kNotFound || !gpu.Check("finding a kernel", result)) return nullptr;
  int threads = 0;
  gpu.api->FunctionGetAttribute(&threads, kMaxThreadsPerBlock, function);
  return gpu.call->Object({{"handle", function}, {"maxThreads", threads}});
}

// CUDA gives a kernel more than 48 KiB of shared memory only if it has been asked to.
void AllowSharedBytes(const GpuCall& gpu, Handle function, int bytes) {
  int allowed = 0;
  if (gpu.api->runtime == Runtime::kCuda &&
      gpu.api->FunctionGetAttribute(&allowed, kMaxDynamicSharedBytes, function) == kSuccess &&
      bytes > allowed) {
    // If CUDA refuses this, it refuses the launch too, and that is the error to report.
    gpu.api->CudaSetFunctionAttribute(function, kMaxDynamicSharedBytes, bytes);
  }
}

BigInt Allocate(const GpuCall& gpu, size_t bytes) {
  BigInt address = {};
  gpu.Check("allocating device memory", gpu.api->Allocate(&address.word, bytes));
  return address;
}

void Free(const GpuCall& gpu, BigInt address) {
  gpu.Check("freeing device memory", gpu.api->Free(address.word));
}

void Upload(const GpuCall& gpu, BigInt address, Bytes from) {
  Result result = gpu.api->Upload(address.word, from.data, from.size);
  // CUDA can return while the copy, which is on the default stream, is still under way.
  if (result == kSuccess && gpu.api->runtime == Runtime::kCuda) {
    result = gpu.api->StreamSynchronize(nullptr);
  }
  gpu.Check("copying to the device", result);
}

void Download(const GpuCall& gpu, BigInt address, Bytes to) {
  gpu.Check("copying from the device", gpu.api->Download(to.data, address.word, to.size));
}

Handle CreateStream(const GpuCall& gpu) {
  Handle stream = nullptr;
  gpu.Check("creating a stream", gpu.api->StreamCreate(&stream, kNonBlockingStream));
  return stream;
}

void DestroyStream(const GpuCall& gpu, Handle stream) {
  gpu.Check("destroying a stream", gpu.api->StreamDestroy(stream));
}

void Synchronize(const GpuCall& gpu, Handle stream) {
  gpu.Check("waiting for a stream", gpu.api->StreamSynchronize(stream));
}

Handle CreateEvent(const GpuCall& gpu) {
  Handle event = nullptr;
  gpu.Check("creating an event", gpu.api->EventCreate(&event, 0));
  return event;
}

void DestroyEvent(const GpuCall& gpu, Handle event) {
  gpu.Check("destroying an event", gpu.api->EventDestroy(event));
}

void RecordEvent(const GpuCall& gpu, Handle stream, Handle event) {
  gpu.Check("recording an event", gpu.api->EventRecord(event, stream));
}

std::optional<double> ElapsedNs(const GpuCall& gpu, Handle start, Handle stop) {
  float ms = 0;
  const Result result = gpu.api->EventElapsed(&ms, start, stop);
  if (result == kNotReady || !gpu.Check("reading events", result)) return std::nullopt;
  return ms * 1e6;
}

void Launch(const GpuCall& gpu, Handle stream, Bytes packed, Handle start, Handle stop) {
  gpu.Check("the runtime refused it", gpu.Launch(Unpack(packed), stream, start, stop));
}

}  // namespace

napi_value RuntimeBindings(Call& call) {
  return call.Object({{"open", &OpenGpu},
                      {"loadLibrary", &LoadLibhalprof},
                      {"newId", &NewId},
                      {"loadModule", &LoadModule},
                      {"unloadModule", &UnloadModule},
                      {"findKernel", &FindKernel},
                      {"allowSharedBytes", &AllowSharedBytes},
                      {"allocate", &Allocate},
                      {"free", &Free},
                      {"upload", &Upload},
                      {"download", &Download},
                      {"createStream", &CreateStream},
                      {"destroyStream", &DestroyStream},
                      {"synchronize", &Synchronize},
                      {"createEvent", &CreateEvent},
                      {"destroyEvent", &DestroyEvent},
                      {"recordEvent", &RecordEvent},
                      {"elapsedNs", &ElapsedNs},
                      {"launch", &Launch}});
}

}  // namespace halprof::hip
