// Reading AQL packets. Everything is inline, because it runs at each doorbell (test/bench/hsa.js).
#pragma once

#include <cstdint>
#include <cstring>

#include "base/atomic.h"
#include "generated/records.h"
#include "hsa/abi.h"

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

inline void DescribeGrid(const Packet& packet, DispatchEvent& record) {
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t grid = packet.grid_size[axis], size = packet.workgroup_size[axis];
    record.grid_size[axis] = grid;
    record.workgroup_size[axis] = size;
    record.workgroup_count[axis] = size <= 1 || grid == 0 ? grid : (grid - 1) / size + 1;
  }
}

// A figure that does not fit its field is left 0, for unknown.
inline void DescribeClusters(const Packet& packet, DispatchEvent& record) {
  ClusterGrid clusters;
  std::memcpy(&clusters, packet.grid_size, sizeof clusters);
  const uint64_t counts[] = {clusters.count_x, clusters.count_y, clusters.count_z};
  const auto narrow = [](uint64_t n) { return n > UINT32_MAX ? 0 : static_cast<uint32_t>(n); };
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t workgroups = counts[axis] * clusters.size[axis];
    record.workgroup_size[axis] = packet.workgroup_size[axis];
    record.workgroup_count[axis] = narrow(workgroups);
    record.grid_size[axis] = narrow(workgroups * packet.workgroup_size[axis]);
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
