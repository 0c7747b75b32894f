// The AQL packets and runtime structures that the command processor reads and writes.
#pragma once
#include <cstddef>
#include <cstdint>

namespace vgpu {

enum PacketType : uint8_t { kVendor, kInvalid, kDispatch, kBarrierAnd, kAgentDispatch, kBarrierOr };
enum VendorFormat : uint8_t { kPm4 = 1, kBarrierValue = 2 };
enum Condition : uint32_t { kEqual, kNotEqual, kLess, kGreaterOrEqual };

struct Packet {
  uint16_t header;
  uint8_t vendor_format;
  uint8_t unused;
  uint16_t workgroup[2];  // The third is in `dispatch`, as the union must start 8 bytes in.
  union {
    struct {
      uint16_t workgroup_z;
      uint32_t grid[3];
      uint32_t private_segment_bytes;
      uint32_t group_segment_bytes;
      uint64_t kernel_object;
      uint64_t kernarg_address;
      uint64_t reserved;
    } dispatch;
    uint64_t dependencies[5];
    // The rest of the PM4 command that jumps to a buffer of commands.
    struct {
      uint32_t address_low;
      uint32_t address_high;
      uint32_t words : 20;
    } jump;
    struct {
      uint64_t signal;
      int64_t value;
      int64_t mask;
      Condition condition;
    } barrier_value;
  };
  uint64_t completion_signal;

  PacketType type() const { return static_cast<PacketType>(header & 0xff); }
  bool barrier_bit() const { return header & 0x100; }
};
static_assert(sizeof(Packet) == 64 && offsetof(Packet, dispatch.kernel_object) == 32);

// amd_signal_t, to which a signal handle points.
struct Signal {
  int64_t kind;
  int64_t value;
  uint64_t event_mailbox;
  uint32_t event_id;
  uint64_t start_tick;
  uint64_t end_tick;
};
static_assert(offsetof(Signal, start_tick) == 32);

// The start of amd_queue_t.
struct QueueDescriptor {
  uint64_t unused0[4];
  uint64_t id;
  uint64_t unused1[11];
  uint64_t read_index;
  uint32_t unused2[11];
  uint32_t properties;
};
static_assert(offsetof(QueueDescriptor, read_index) == 128);
static_assert(offsetof(QueueDescriptor, properties) == 180);

constexpr uint32_t kProfilingProperty = 1 << 3;

}  // namespace vgpu
