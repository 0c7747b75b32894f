// The few calls that halprof makes of HIP's module and event API. CUDA's driver API has the same
// calls with the same numbers, so one table serves both. Building needs neither vendor's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/status.h"
#include "generated/hip.h"

namespace halprof::hip {

using Result = int;
constexpr Result kSuccess = 0;
constexpr Result kOutOfMemory = 2;
constexpr Result kNoDevice = 100;
constexpr Result kNotFound = 500;
constexpr Result kNotReady = 600;

// Contexts, modules, functions, streams and events.
using Handle = void*;
using Address = uint64_t;

enum FunctionAttribute : int {
  kMaxThreadsPerBlock = 0,
  kStaticSharedBytes = 1,
  kPrivateBytes = 3,
  kRegisters = 4,
  kMaxDynamicSharedBytes = 8,
};

constexpr unsigned kNonBlockingStream = 1;
constexpr int kRelaxedCaptureMode = 2;

struct Api {
  Runtime runtime;
  std::string path;

  Result (*Init)(unsigned flags);
  Result (*Version)(int* version);
  Result (*DeviceCount)(int* count);
  Result (*DeviceName)(char* name, int length, int device);
  Result (*DevicePciAddress)(char* address, int length, int device);
  Result (*DeviceTotalBytes)(size_t* bytes, int device);
  Result (*CurrentDevice)(int* device);
  Result (*CurrentContext)(Handle* context);

  Result (*ModuleLoad)(Handle* module, const void* image);
  Result (*ModuleUnload)(Handle module);
  Result (*ModuleFunction)(Handle* function, Handle module, const char* name);
  Result (*FunctionGetAttribute)(int* value, int attribute, Handle function);
  Result (*Occupancy)(int* blocks, Handle function, int block_threads, size_t shared_bytes);

  Result (*Allocate)(Address* address, size_t bytes);
  Result (*Free)(Address address);
  Result (*Upload)(Address to, const void* from, size_t bytes);
  Result (*Download)(void* to, Address from, size_t bytes);

  Result (*StreamCreate)(Handle* stream, unsigned flags);
  Result (*StreamDestroy)(Handle stream);
  Result (*StreamSynchronize)(Handle stream);
  Result (*StreamIsCapturing)(Handle stream, int* status);
  Result (*ExchangeCaptureMode)(int* mode);

  Result (*EventCreate)(Handle* event, unsigned flags);
  Result (*EventDestroy)(Handle event);
  Result (*EventRecord)(Handle event, Handle stream);
  // Gives kNotReady until both events are complete, so it is also our only way to poll. HIP's
  // event query and wait invalidate graph captures, and look at a stream that may be gone.
  Result (*EventElapsed)(float* ms, Handle start, Handle stop);

  // The grid is in blocks.
  Result (*Launch)(Handle function, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z,
                   uint32_t block_x, uint32_t block_y, uint32_t block_z, uint32_t shared_bytes,
                   Handle stream, void** parameters, void** extra);

  // HIP only. The launch's grid is in work-items, and its events take the dispatch's timestamps.
  const char* (*HipErrorName)(Result result);
  Result (*HipSetDevice)(int device);
  Result (*HipLaunchWithEvents)(Handle function, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z,
                                uint32_t block_x, uint32_t block_y, uint32_t block_z,
                                size_t shared_bytes, Handle stream, void** parameters, void** extra,
                                Handle start, Handle stop, uint32_t flags);

  // CUDA only.
  Result (*CudaErrorName)(Result result, const char** name);
  Result (*CudaRetainPrimaryContext)(Handle* context, int device);
  Result (*CudaSetContext)(Handle context);
  Result (*CudaSetFunctionAttribute)(Handle function, int attribute, int value);

  // "<operation>: <the runtime's name for the result>", or success.
  Status Check(const char* operation, Result result) const;

  // The device's PCI address in lower case, such as "0000:c3:00.0". Empty if the runtime does not
  // say.
  std::string PciAddressOf(int device) const;
  std::string NameOf(int device) const;
};

// Takes the copy of the runtime that the process has, or else loads one by the usual library
// search. It does not initialise the runtime. The table lasts as long as the process.
Status LoadApi(Runtime runtime, const Api** api);

}  // namespace halprof::hip
