// Decodes `gpu_metrics`, the binary table in which amdgpu publishes its firmware's sensors.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "metrics/metric_descriptors.h"

namespace halprof {

struct GpuMetricsTable {
  // format << 8 | content, or 0 if there is no header.
  uint32_t revision = 0;
  // False if the version is unknown or the table is cut short or malformed.
  bool understood = false;
  // In the descriptors' units, most preferred first: a metric may appear twice.
  std::vector<MetricReading> readings;
  // Fields whose unit some firmware changes without changing the version, scaled by the usual
  // unit. The driver corrects for the firmware in its text files, so those are better.
  std::vector<MetricReading> doubtful_readings;
};

// Accepts any bytes.
GpuMetricsTable DecodeGpuMetrics(std::string_view bytes);

}  // namespace halprof
