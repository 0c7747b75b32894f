// The metrics that a device can report. Ids and names are IREE's, so a capture converts without
// a mapping.
#pragma once

#include <cstdint>
#include <vector>

#include "generated/records.h"

namespace halprof {

enum MetricId : uint64_t {
  kComputeClock = 1,
  kMemoryClock = 2,
  kEdgeTemperature = 3,
  kHotspotTemperature = 4,
  kMemoryTemperature = 5,
  kSocketPower = 6,
  kComputeActivity = 8,
  kMemoryActivity = 9,
  kLocalMemoryUsed = 10,
  kLocalMemoryTotal = 11,
  kThrottleStatus = 14,
};

struct MetricDescriptor {
  uint64_t id;
  const char* name;
  const char* description;
  MetricUnit unit;
  MetricValueKind value_kind;
  MetricSemantic semantic;
  MetricPlotHint plot_hint;
};

// In order of id.
inline constexpr MetricDescriptor kMetricDescriptors[] = {
    {kComputeClock, "clock.compute.current", "Clock of the compute units.", MetricUnit::kHertz,
     MetricValueKind::kU64, MetricSemantic::kInstant, MetricPlotHint::kFrequency},
    {kMemoryClock, "clock.memory.current", "Clock of the memory controller.", MetricUnit::kHertz,
     MetricValueKind::kU64, MetricSemantic::kInstant, MetricPlotHint::kFrequency},
    {kEdgeTemperature, "temperature.edge", "Temperature at the edge of the die.",
     MetricUnit::kMillidegreesCelsius, MetricValueKind::kI64, MetricSemantic::kInstant,
     MetricPlotHint::kTemperature},
    {kHotspotTemperature, "temperature.hotspot", "Temperature of the die's hottest sensor.",
     MetricUnit::kMillidegreesCelsius, MetricValueKind::kI64, MetricSemantic::kInstant,
     MetricPlotHint::kTemperature},
    {kMemoryTemperature, "temperature.memory", "Temperature of the device's memory.",
     MetricUnit::kMillidegreesCelsius, MetricValueKind::kI64, MetricSemantic::kInstant,
     MetricPlotHint::kTemperature},
    {kSocketPower, "power.socket", "Power drawn by the whole package.", MetricUnit::kMicrowatts,
     MetricValueKind::kU64, MetricSemantic::kInstant, MetricPlotHint::kPower},
    {kComputeActivity, "activity.compute", "Share of time that the compute units were busy.",
     MetricUnit::kMillipercent, MetricValueKind::kU64, MetricSemantic::kAverage,
     MetricPlotHint::kPercentage},
    {kMemoryActivity, "activity.memory", "Share of time that the memory controller was busy.",
     MetricUnit::kMillipercent, MetricValueKind::kU64, MetricSemantic::kAverage,
     MetricPlotHint::kPercentage},
    {kLocalMemoryUsed, "memory.local.used", "Device memory in use by all processes.",
     MetricUnit::kBytes, MetricValueKind::kU64, MetricSemantic::kInstant, MetricPlotHint::kMemory},
    {kLocalMemoryTotal, "memory.local.total", "Size of device memory.", MetricUnit::kBytes,
     MetricValueKind::kU64, MetricSemantic::kInstant, MetricPlotHint::kMemory},
    {kThrottleStatus, "throttle.status", "The driver's bits for what is limiting the clocks.",
     MetricUnit::kBitfield, MetricValueKind::kU64, MetricSemantic::kState, MetricPlotHint::kNumber},
};

struct MetricReading {
  uint64_t metric_id;
  // In the descriptor's unit; two's complement for kI64.
  uint64_t value_bits;
};

struct SysfsSample {
  // Something that the device offers could not be read or understood.
  bool partial = false;
  // At most one for each metric. Those that the device lacks are left out.
  std::vector<MetricReading> values;
};

}  // namespace halprof
