// Layouts are those of `struct gpu_metrics_v*` in Linux's kgd_pp_interface.h. Units are those of
// the *_ppt.c files that fill them. The header is a u16 size, a u8 format and a u8 content
// revision.
#include "metrics/gpu_metrics_table.h"

#include <optional>

namespace halprof {
namespace {

constexpr size_t kHeaderBytes = 4;

// Factors from the table's units to the descriptors'.
constexpr uint32_t kMegahertz = 1'000'000;
constexpr uint32_t kDegrees = 1000;
constexpr uint32_t kCentidegrees = 10;
constexpr uint32_t kWatts = 1'000'000;
constexpr uint32_t kMilliwatts = 1000;
constexpr uint32_t kPercent = 1000;
constexpr uint32_t kCentipercent = 10;
constexpr uint32_t kBits = 1;

constexpr bool kDoubtful = true;

struct Field {
  // The versions that have it, both included.
  uint32_t first_revision;
  uint32_t last_revision;
  MetricId metric;
  uint16_t offset;
  uint8_t width_bytes;
  uint32_t factor;
  bool doubtful = false;
};

// Of two fields for one metric, the first that is filled in wins.
constexpr Field kFields[] = {
    // Discrete GPUs, MI100 and MI200.
    {0x100, 0x100, kEdgeTemperature, 16, 2, kDegrees},
    {0x100, 0x100, kHotspotTemperature, 18, 2, kDegrees},
    {0x100, 0x100, kMemoryTemperature, 20, 2, kDegrees},
    {0x100, 0x100, kComputeActivity, 28, 2, kPercent},
    {0x100, 0x100, kMemoryActivity, 30, 2, kPercent},
    {0x100, 0x100, kSocketPower, 34, 2, kWatts},
    {0x101, 0x103, kEdgeTemperature, 4, 2, kDegrees},
    {0x101, 0x103, kHotspotTemperature, 6, 2, kDegrees},
    {0x101, 0x103, kMemoryTemperature, 8, 2, kDegrees},
    {0x101, 0x103, kComputeActivity, 16, 2, kPercent},
    {0x101, 0x103, kMemoryActivity, 18, 2, kPercent},
    {0x101, 0x103, kSocketPower, 22, 2, kWatts},
    {0x100, 0x103, kComputeClock, 54, 2, kMegahertz},
    {0x100, 0x103, kMemoryClock, 58, 2, kMegahertz},
    {0x103, 0x103, kThrottleStatus, 112, 8, kBits},  // The same bits on every chip.
    {0x100, 0x103, kThrottleStatus, 68, 4, kBits},

    // MI300. The compute clock is the first die's. 1.4 and 1.5 have a throttle status, which is
    // left out because the driver always writes 0 there.
    {0x104, 0x108, kHotspotTemperature, 4, 2, kDegrees},
    {0x104, 0x108, kMemoryTemperature, 6, 2, kDegrees},
    {0x104, 0x108, kSocketPower, 10, 2, kWatts},
    {0x104, 0x108, kComputeActivity, 12, 2, kPercent},
    {0x104, 0x108, kMemoryActivity, 14, 2, kPercent},
    {0x104, 0x104, kComputeClock, 240, 2, kMegahertz},
    {0x104, 0x104, kMemoryClock, 280, 2, kMegahertz},
    {0x105, 0x105, kComputeClock, 312, 2, kMegahertz},
    {0x105, 0x105, kMemoryClock, 352, 2, kMegahertz},
    {0x106, 0x106, kComputeClock, 264, 2, kMegahertz},
    {0x106, 0x106, kMemoryClock, 304, 2, kMegahertz},
    {0x107, 0x108, kComputeClock, 296, 2, kMegahertz},
    {0x107, 0x108, kMemoryClock, 336, 2, kMegahertz},

    // APUs. Many fill in only the average clocks, which follow the current ones here. By firmware,
    // Renoir's power is in W or mW, and Van Gogh's and Strix's activity in percent or hundredths.
    {0x200, 0x200, kEdgeTemperature, 16, 2, kCentidegrees},
    {0x200, 0x200, kComputeActivity, 40, 2, kCentipercent},
    {0x200, 0x200, kSocketPower, 44, 2, kMilliwatts, kDoubtful},
    {0x200, 0x200, kComputeClock, 80, 2, kMegahertz},
    {0x200, 0x200, kComputeClock, 68, 2, kMegahertz},
    {0x200, 0x200, kMemoryClock, 84, 2, kMegahertz},
    {0x200, 0x200, kMemoryClock, 72, 2, kMegahertz},
    {0x200, 0x200, kThrottleStatus, 112, 4, kBits},
    {0x201, 0x204, kEdgeTemperature, 4, 2, kCentidegrees},
    {0x201, 0x204, kComputeActivity, 28, 2, kCentipercent, kDoubtful},
    {0x201, 0x202, kSocketPower, 40, 2, kMilliwatts, kDoubtful},
    {0x203, 0x204, kSocketPower, 40, 2, kMilliwatts},
    {0x201, 0x204, kComputeClock, 76, 2, kMegahertz},
    {0x201, 0x204, kComputeClock, 64, 2, kMegahertz},
    {0x201, 0x204, kMemoryClock, 80, 2, kMegahertz},
    {0x201, 0x204, kMemoryClock, 68, 2, kMegahertz},
    {0x202, 0x204, kThrottleStatus, 120, 8, kBits},  // The same bits on every chip.
    {0x201, 0x204, kThrottleStatus, 108, 4, kBits},
    {0x300, 0x300, kEdgeTemperature, 4, 2, kCentidegrees},
    {0x300, 0x300, kComputeActivity, 42, 2, kPercent, kDoubtful},
    {0x300, 0x300, kSocketPower, 112, 4, kMilliwatts},
    {0x300, 0x300, kComputeClock, 174, 2, kMegahertz},
    {0x300, 0x300, kMemoryClock, 186, 2, kMegahertz},
};

// Version 1.9 is a u32 count and then a packed list: each entry is a u64 tag and its values.
constexpr uint32_t kAttributeListRevision = 0x109;

struct Attribute {
  uint32_t id;    // An amdgpu_metrics_attr_id.
  uint32_t unit;  // The amdgpu_metrics_attr_unit that `factor` converts from.
  MetricId metric;
  uint32_t factor;
};

constexpr Attribute kAttributes[] = {
    {0, 2, kHotspotTemperature, kDegrees},  //
    {1, 2, kMemoryTemperature, kDegrees},   //
    {3, 3, kSocketPower, kWatts},           //
    {4, 10, kComputeActivity, kPercent},    //
    {5, 10, kMemoryActivity, kPercent},     //
    {33, 1, kComputeClock, kMegahertz},     //
    {37, 1, kMemoryClock, kMegahertz},
};

bool Fits(std::string_view bytes, size_t offset, size_t length) {
  return offset + length <= bytes.size();
}

uint64_t LittleEndian(std::string_view bytes, size_t offset, size_t width_bytes) {
  uint64_t value = 0;
  for (size_t i = width_bytes; i-- > 0;)
    value = value << 8 | static_cast<uint8_t>(bytes[offset + i]);
  return value;
}

// The driver sets every bit of a field that the chip does not measure.
std::optional<uint64_t> Measured(std::string_view bytes, size_t offset, size_t width_bytes) {
  const uint64_t value = LittleEndian(bytes, offset, width_bytes);
  if (value == UINT64_MAX >> (64 - 8 * width_bytes)) return std::nullopt;
  return value;
}

bool DecodeFields(std::string_view bytes, GpuMetricsTable* table) {
  bool known = false;
  bool whole = true;
  for (const Field& field : kFields) {
    if (table->revision < field.first_revision || table->revision > field.last_revision) continue;
    known = true;
    if (!Fits(bytes, field.offset, field.width_bytes)) {
      whole = false;
    } else if (auto value = Measured(bytes, field.offset, field.width_bytes)) {
      auto& readings = field.doubtful ? table->doubtful_readings : table->readings;
      readings.push_back({field.metric, *value * field.factor});
    }
  }
  return known && whole;
}

bool DecodeAttributes(std::string_view bytes, GpuMetricsTable* table) {
  if (!Fits(bytes, kHeaderBytes, 4)) return false;
  bool understood = true;
  size_t offset = kHeaderBytes + 4;
  for (uint64_t left = LittleEndian(bytes, kHeaderBytes, 4); left > 0; --left) {
    if (!Fits(bytes, offset, 8)) return false;
    const uint64_t tag = LittleEndian(bytes, offset, 8);
    offset += 8;
    const size_t value_count = tag & 0x3ff;
    const uint32_t id = tag >> 10 & 0x3ff;
    const uint32_t type = tag >> 20 & 0xf;  // u8, s8, u16, s16, u32, s32, u64, s64.
    const uint32_t unit = tag >> 24 & 0xff;
    const size_t width_bytes = size_t{1} << (type / 2);
    if (type > 7 || value_count == 0 || !Fits(bytes, offset, value_count * width_bytes))
      return false;
    for (const Attribute& attribute : kAttributes) {
      if (attribute.id != id) continue;
      if (attribute.unit != unit) {
        understood = false;
      } else if (auto value = Measured(bytes, offset, width_bytes)) {
        const uint64_t sign_bit = uint64_t{type % 2} << (8 * width_bytes - 1);
        table->readings.push_back(
            {attribute.metric, ((*value ^ sign_bit) - sign_bit) * attribute.factor});
      }
    }
    offset += value_count * width_bytes;
  }
  return understood;
}

}  // namespace

GpuMetricsTable DecodeGpuMetrics(std::string_view bytes) {
  GpuMetricsTable table;
  if (!Fits(bytes, 0, kHeaderBytes)) return table;
  table.revision =
      static_cast<uint32_t>(LittleEndian(bytes, 2, 1) << 8 | LittleEndian(bytes, 3, 1));
  bytes = bytes.substr(0, LittleEndian(bytes, 0, 2));
  table.understood = table.revision == kAttributeListRevision ? DecodeAttributes(bytes, &table)
                                                              : DecodeFields(bytes, &table);
  return table;
}

}  // namespace halprof
