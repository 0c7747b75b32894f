// The structs of HIP's that describe a copy or a launch, so that building needs nothing from AMD.
// test/calls/table.test.js holds them against HIP's headers.
#pragma once

#include <cstdint>

namespace halprof::calls {

// hipMemcpyKind
enum CopyKind : uint32_t {
  kHostToDeviceKind = 1,
  kDeviceToHostKind = 2,
  kDeviceToDeviceKind = 3,
  kDeviceToDeviceNoCuKind = 1024,
};

// One end of a hipMemcpy3DParms: an array, or else a pitched pointer.
struct PitchedEnd {
  const void* array;
  uint64_t position[3];
  const void* address;
  uint64_t pitch_and_size[3];
};

// hipMemcpy3DParms. If an end is an array, the extent's width is in that array's elements.
struct Copy3d {
  PitchedEnd from, to;
  uint64_t extent[3];
  uint32_t kind;
};

// hipMemcpy3DPeerParms
struct PeerCopy3d {
  PitchedEnd from;
  int from_device;
  PitchedEnd to;
  int to_device;
  uint64_t extent[3];
};

// One end of a hip_Memcpy2D or a HIP_MEMCPY3D. The numbers of `memory_type` changed in HIP 6.
template <int kPositionWords, int kPitchWords>
struct DriverEnd {
  uint64_t position[kPositionWords];
  uint32_t memory_type;
  const void* host;
  const void* device;
  const void* array;
  uint64_t pitch[kPitchWords];
};

// hip_Memcpy2D
struct DriverCopy2d {
  DriverEnd<2, 1> from, to;
  uint64_t extent[2];
};

// HIP_MEMCPY3D, as HIP 6 and later have it.
struct DriverCopy3d {
  DriverEnd<4, 2> from, to;
  uint64_t extent[3];
};

// hipLaunchConfig_t and HIP_LAUNCH_CONFIG, as far as their stream.
struct LaunchConfiguration {
  uint32_t shape[8];
  uintptr_t stream;
};

}  // namespace halprof::calls
