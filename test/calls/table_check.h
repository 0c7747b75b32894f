// Compiles only if hal/calls/hip_structs.h agrees with the HIP headers on the include path.
// table.test.js adds a SIGNATURE or a TRACED for each claim of hal/preload/hip_functions.inc.
#include <hip/hip_runtime.h>
// These need the above.
#include <hip/amd_detail/hip_prof_str.h>

#include <hip/amd_detail/hip_api_trace.hpp>
#include <type_traits>

#include "calls/hip_structs.h"
#include "preload/hip_function.h"

using namespace halprof::calls;
using namespace halprof::preload;

template <typename Parameter>
constexpr bool FitsLetter(char letter) {
  if (letter == 'S') return std::is_same_v<Parameter, hipStream_t>;
  if (letter == 'C') return std::is_same_v<Parameter, hipStream_t*>;
  if (letter == 'G') return std::is_same_v<Parameter, hipGraphExec_t>;
  if (letter == 'K') return std::is_same_v<Parameter, hipMemcpyKind>;
  if (letter == 'N') return std::is_same_v<Parameter, size_t>;
  const int size = sizeof(Parameter);
  return !std::is_floating_point_v<Parameter> && (size < 4 ? 4 : size) == SizeOfParameter(letter);
}

template <typename... Parameters>
constexpr bool Fits(hipError_t (*)(Parameters...), const char* signature) {
  const auto next = [&] {
    while (IsDigit(*signature)) ++signature;
    return *signature ? *signature++ : '\0';
  };
  return (FitsLetter<Parameters>(next()) && ...) && next() == '\0';
}

#define SIGNATURE(Pointer, signature) static_assert(Fits(Pointer{}, signature))

// `start` is the signature as far as that member.
#define TRACED(member, start)                                                               \
  static_assert(PlacesInTrace(start).end - SizeOfParameter(start[sizeof start - 2]) + 16 == \
                offsetof(hip_api_data_t, args.member))

#define FIELD(Ours, ours, Theirs, theirs) \
  static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs))

FIELD(Copy3d, from.array, hipMemcpy3DParms, srcArray);
FIELD(Copy3d, from.address, hipMemcpy3DParms, srcPtr.ptr);
FIELD(Copy3d, to.array, hipMemcpy3DParms, dstArray);
FIELD(Copy3d, to.address, hipMemcpy3DParms, dstPtr.ptr);
FIELD(Copy3d, extent, hipMemcpy3DParms, extent);
FIELD(Copy3d, kind, hipMemcpy3DParms, kind);

#define DRIVER_END(Ours, end, Theirs, prefix)               \
  FIELD(Ours, end.memory_type, Theirs, prefix##MemoryType); \
  FIELD(Ours, end.host, Theirs, prefix##Host);              \
  FIELD(Ours, end.device, Theirs, prefix##Device);          \
  FIELD(Ours, end.array, Theirs, prefix##Array)

DRIVER_END(DriverCopy2d, from, hip_Memcpy2D, src);
DRIVER_END(DriverCopy2d, to, hip_Memcpy2D, dst);
FIELD(DriverCopy2d, extent, hip_Memcpy2D, WidthInBytes);
DRIVER_END(DriverCopy3d, from, HIP_MEMCPY3D, src);
DRIVER_END(DriverCopy3d, to, HIP_MEMCPY3D, dst);
FIELD(DriverCopy3d, extent, HIP_MEMCPY3D, WidthInBytes);

static_assert(+kHostToDeviceKind == hipMemcpyHostToDevice);
static_assert(+kDeviceToHostKind == hipMemcpyDeviceToHost);
static_assert(+kDeviceToDeviceKind == hipMemcpyDeviceToDevice);
static_assert(+kDeviceToDeviceNoCuKind == hipMemcpyDeviceToDeviceNoCU);

#if HIP_VERSION_MAJOR >= 7
FIELD(PeerCopy3d, from.address, hipMemcpy3DPeerParms, srcPtr.ptr);
FIELD(PeerCopy3d, to.array, hipMemcpy3DPeerParms, dstArray);
FIELD(PeerCopy3d, to.address, hipMemcpy3DPeerParms, dstPtr.ptr);
FIELD(PeerCopy3d, extent, hipMemcpy3DPeerParms, extent);
FIELD(LaunchConfiguration, stream, hipLaunchConfig_t, stream);
FIELD(LaunchConfiguration, stream, HIP_LAUNCH_CONFIG, hStream);
#endif
