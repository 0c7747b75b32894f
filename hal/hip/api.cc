#include "hip/api.h"

#include <locale.h>

#include <cctype>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "base/libraries.h"

namespace halprof::hip {
namespace {

// The path of a loaded library whose file name starts with `stem`. PyTorch's wheels carry their own
// HIP, and a second copy beside it would know nothing of its streams.
std::string LoadedCopy(const std::string& stem) {
  for (const std::string& path : LoadedLibraries({stem.c_str()})) {
    // A wheel's copy has a hyphen and a hash after the stem.
    const std::string file = FileName(path);
    if (file.rfind(stem + ".so", 0) == 0 || file.rfind(stem + "-", 0) == 0) return path;
  }
  return "";
}

std::vector<std::string> Candidates(Runtime runtime) {
  // CUDA's unversioned name is often a stub for linking.
  if (runtime == Runtime::kCuda) return {"libcuda.so.1"};
  const char* root = getenv("ROCM_PATH");
  return {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
          std::string(root && *root ? root : "/opt/rocm") + "/lib/libamdhip64.so"};
}

// dlerror's text in English. glibc would translate it into the thread's locale.
std::string UntranslatedDlError() {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const locale_t own = uselocale(plain);
  const std::string text = dlerror();
  uselocale(own);
  if (plain) freelocale(plain);
  return text;
}

Status Unloadable(const std::string& name, std::string reason) {
  if (reason.find("CXXABI_") != std::string::npos || reason.find("GLIBCXX_") != std::string::npos) {
    reason +=
        "; it needs a newer libstdc++ than this process has loaded, so start the process with the "
        "libstdc++.so.6 that came with it in LD_PRELOAD";
  }
  return {StatusCode::kFailedPrecondition, name + " does not load: " + reason};
}

Status Open(Runtime runtime, void** library) {
  const bool hip = runtime == Runtime::kHip;
  const std::string loaded = LoadedCopy(hip ? "libamdhip64" : "libcuda");
  if (!loaded.empty()) {
    *library = dlopen(loaded.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    return *library ? Status{} : Unloadable(loaded, "it is in another link namespace");
  }
  for (const std::string& name : Candidates(runtime)) {
    if ((*library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL))) return {};
    // A library that exists but fails to load is an error. We do not go on to another release.
    const std::string reason = UntranslatedDlError();
    if (reason.rfind(name + ": cannot open", 0) != 0) return Unloadable(name, reason);
  }
  return {StatusCode::kNotFound,
          hip ? "libamdhip64.so was not found: install ROCm's HIP runtime, or add its folder to "
                "LD_LIBRARY_PATH"
              : "libcuda.so.1 was not found: install NVIDIA's driver, or add its folder to "
                "LD_LIBRARY_PATH"};
}

Status Fill(void* library, Api& api) {
  Status status;
  const auto bind = [&](auto& entry, const char* hip, const char* cuda) {
    const char* name = api.runtime == Runtime::kHip ? hip : cuda;
    if (!name) return;
    entry = reinterpret_cast<std::remove_reference_t<decltype(entry)>>(dlsym(library, name));
    if (!entry) status = {StatusCode::kIncompatible, api.path + " is too old: it has no " + name};
  };
  bind(api.Init, "hipInit", "cuInit");
  bind(api.Version, "hipRuntimeGetVersion", "cuDriverGetVersion");
  bind(api.DeviceCount, "hipGetDeviceCount", "cuDeviceGetCount");
  bind(api.DeviceName, "hipDeviceGetName", "cuDeviceGetName");
  bind(api.DevicePciAddress, "hipDeviceGetPCIBusId", "cuDeviceGetPCIBusId");
  bind(api.DeviceTotalBytes, "hipDeviceTotalMem", "cuDeviceTotalMem_v2");
  bind(api.CurrentDevice, "hipGetDevice", "cuCtxGetDevice");
  bind(api.CurrentContext, "hipCtxGetCurrent", "cuCtxGetCurrent");
  bind(api.ModuleLoad, "hipModuleLoadData", "cuModuleLoadData");
  bind(api.ModuleUnload, "hipModuleUnload", "cuModuleUnload");
  bind(api.ModuleFunction, "hipModuleGetFunction", "cuModuleGetFunction");
  bind(api.FunctionGetAttribute, "hipFuncGetAttribute", "cuFuncGetAttribute");
  bind(api.Occupancy, "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
       "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  bind(api.Allocate, "hipMalloc", "cuMemAlloc_v2");
  bind(api.Free, "hipFree", "cuMemFree_v2");
  bind(api.Upload, "hipMemcpyHtoD", "cuMemcpyHtoD_v2");
  bind(api.Download, "hipMemcpyDtoH", "cuMemcpyDtoH_v2");
  bind(api.StreamCreate, "hipStreamCreateWithFlags", "cuStreamCreate");
  bind(api.StreamDestroy, "hipStreamDestroy", "cuStreamDestroy_v2");
  bind(api.StreamSynchronize, "hipStreamSynchronize", "cuStreamSynchronize");
  bind(api.StreamIsCapturing, "hipStreamIsCapturing", "cuStreamIsCapturing");
  bind(api.ExchangeCaptureMode, "hipThreadExchangeStreamCaptureMode",
       "cuThreadExchangeStreamCaptureMode");
  bind(api.EventCreate, "hipEventCreateWithFlags", "cuEventCreate");
  bind(api.EventDestroy, "hipEventDestroy", "cuEventDestroy_v2");
  bind(api.EventRecord, "hipEventRecord", "cuEventRecord");
  bind(api.EventElapsed, "hipEventElapsedTime", "cuEventElapsedTime");
  bind(api.Launch, "hipModuleLaunchKernel", "cuLaunchKernel");
  bind(api.HipErrorName, "hipGetErrorName", nullptr);
  bind(api.HipSetDevice, "hipSetDevice", nullptr);
  // HIP 5 exports it only under its C++ name.
  const char* plain = "hipExtModuleLaunchKernel";
  const char* mangled =
      "_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_"
      "P11ihipEvent_tS6_j";
  bind(api.HipLaunchWithEvents, dlsym(library, plain) ? plain : mangled, nullptr);
  bind(api.CudaErrorName, nullptr, "cuGetErrorName");
  bind(api.CudaRetainPrimaryContext, nullptr, "cuDevicePrimaryCtxRetain");
  bind(api.CudaSetContext, nullptr, "cuCtxSetCurrent");
  bind(api.CudaSetFunctionAttribute, nullptr, "cuFuncSetAttribute");
  return status;
}

StatusCode CodeOf(Result result) {
  if (result == kOutOfMemory) return StatusCode::kResourceExhausted;
  if (result == kNoDevice) return StatusCode::kUnavailable;
  if (result == kNotFound) return StatusCode::kNotFound;
  // From 700 on, the device or a kernel has failed. Below are refusals of what was asked.
  return result < 700 ? StatusCode::kInvalidArgument : StatusCode::kInternal;
}

}  // namespace

Status Api::Check(const char* operation, Result result) const {
  if (result == kSuccess) return {};
  const char* name = nullptr;
  if (runtime == Runtime::kHip) {
    name = HipErrorName(result);
  } else {
    CudaErrorName(result, &name);
  }
  const std::string reason = name ? name : "error " + std::to_string(result);
  return {CodeOf(result), std::string(operation) + ": " + reason};
}

std::string Api::PciAddressOf(int device) const {
  char address[32] = {};
  if (DevicePciAddress(address, sizeof address - 1, device) != kSuccess) return "";
  for (char& letter : address) letter = static_cast<char>(std::tolower(letter));
  return address;
}

std::string Api::NameOf(int device) const {
  char name[256] = {};
  DeviceName(name, sizeof name - 1, device);
  return name;
}

Status LoadApi(Runtime runtime, const Api** result) {
  static std::mutex mutex;
  static const Api* tables[2];
  std::lock_guard lock(mutex);
  const Api*& table = tables[static_cast<size_t>(runtime)];
  if (!table) {
    void* library = nullptr;
    if (Status status = Open(runtime, &library); !status.ok()) return status;
    Api api = {};
    api.runtime = runtime;
    const link_map* map = nullptr;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0) api.path = map->l_name;
    if (Status status = Fill(library, api); !status.ok()) return status;
    table = new Api(api);
  }
  *result = table;
  return {};
}

}  // namespace halprof::hip
