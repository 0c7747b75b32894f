// Reading AQL packets. Everything is inline, because it runs at each doorbell (test/bench/hsa.js).
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/atomic.h"
#include "hsa/abi.h"
#include "protocol/dispatch_note.h"

namespace halprof::hsa {

// Pairs with the program's store of the header, which it writes last.
inline uint8_t TypeOf(const Packet& packet) {
  return static_cast<uint8_t>(LoadAcquire(packet.header));
}

// Such a packet starts only when every earlier one of its queue has ended.
inline bool HasBarrierBit(const Packet& packet) { return packet.header & kBarrierBit; }

inline bool ReleasesToSystem(const Packet& packet) { return (packet.header >> 11 & 3) == 2; }

// The kinds before kMarker have a completion signal.
enum class PacketKind {
  kDispatch,
  kClusterDispatch,
  kBarrier,
  kAgentDispatch,
  kCommandBuffer,
  kMarker,
  kUnknown,
};

inline PacketKind KindOf(const Packet& packet) {
  const uint8_t type = TypeOf(packet);
  if (type == kDispatchPacket) return PacketKind::kDispatch;
  if (type == kBarrierAndPacket || type == kBarrierOrPacket) return PacketKind::kBarrier;
  if (type == kAgentDispatchPacket) return PacketKind::kAgentDispatch;
  switch (type == kVendorPacket ? static_cast<uint8_t>(packet.setup) : 0) {
    case kClusterDispatchFormat:
      return PacketKind::kClusterDispatch;
    case kBarrierValueFormat:
      return PacketKind::kBarrier;
    case kCommandBufferFormat:
      return PacketKind::kCommandBuffer;
    case kInterceptMarkerFormat:
      return PacketKind::kMarker;
    default:
      return PacketKind::kUnknown;
  }
}

inline void DescribeGrid(const Packet& packet, DispatchGeometry& geometry) {
  static_assert(offsetof(Packet, kernel_object) - offsetof(Packet, workgroup_size) ==
                sizeof geometry);
  std::memcpy(&geometry, reinterpret_cast<const char*>(&packet) + offsetof(Packet, workgroup_size),
              sizeof geometry);
  geometry.in_workgroups = 0;
}

// A count that does not fit its field is left 0, for unknown.
inline void DescribeClusters(const Packet& packet, DispatchGeometry& geometry) {
  DescribeGrid(packet, geometry);
  geometry.in_workgroups = 1;
  ClusterGrid clusters;
  std::memcpy(&clusters, packet.grid_size, sizeof clusters);
  const uint64_t counts[] = {clusters.count_x, clusters.count_y, clusters.count_z};
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t workgroups = counts[axis] * clusters.size[axis];
    geometry.extent[axis] = workgroups > UINT32_MAX ? 0 : static_cast<uint32_t>(workgroups);
  }
}

// Device memory is mapped write-combining, where release and acquire order nothing.
inline void FenceDeviceMemory() {
#if defined(__x86_64__)
  __builtin_ia32_mfence();
#else
  __sync_synchronize();
#endif
}

}  // namespace halprof::hsa
