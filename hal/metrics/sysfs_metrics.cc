#include "metrics/sysfs_metrics.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <string_view>
#include <utility>

#include "base/files.h"
#include "metrics/gpu_metrics_table.h"

namespace halprof {
namespace {

// The table states its size in 16 bits.
constexpr size_t kMaxTableBytes = UINT16_MAX;
constexpr size_t kMaxTextBytes = 64;

// hwmon numbers its sensors from 1, and says in a label file what each one measures.
constexpr int kMaxSensorNumber = 16;

struct SensorLabel {
  std::string_view kind;
  std::string_view label;
  MetricId metric;
};

constexpr SensorLabel kSensorLabels[] = {
    {"temp", "edge", kEdgeTemperature},         //
    {"temp", "junction", kHotspotTemperature},  //
    {"temp", "hotspot", kHotspotTemperature},   //
    {"temp", "mem", kMemoryTemperature},        //
    {"temp", "memory", kMemoryTemperature},     //
    {"freq", "sclk", kComputeClock},            //
    {"freq", "gfxclk", kComputeClock},          //
    {"freq", "mclk", kMemoryClock},             //
    {"freq", "uclk", kMemoryClock},
};

// Empty on failure. sysfs makes the contents anew for each read at offset 0, so one read is both
// fresh and consistent.
std::string ReadFromStart(const Descriptor& file, size_t max_bytes) {
  std::string bytes(max_bytes, '\0');
  const ssize_t length = TEMP_FAILURE_RETRY(pread(file.get(), bytes.data(), bytes.size(), 0));
  bytes.resize(length < 0 ? 0 : static_cast<size_t>(length));
  return bytes;
}

std::string ReadLine(const Descriptor& file) {
  std::string text = ReadFromStart(file, kMaxTextBytes);
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

std::string ReadLineAt(const std::string& path) {
  return ReadLine(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
}

template <typename Integer>
std::optional<uint64_t> ParseScaled(const std::string& text, uint32_t factor) {
  Integer value;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || __builtin_mul_overflow(value, factor, &value)) {
    return std::nullopt;
  }
  return static_cast<uint64_t>(value);
}

std::optional<uint64_t> Find(const std::vector<MetricReading>& readings, uint64_t metric_id) {
  for (const MetricReading& reading : readings) {
    if (reading.metric_id == metric_id) return reading.value_bits;
  }
  return std::nullopt;
}

}  // namespace

Status SysfsMetrics::Open(const std::string& pci_directory, std::unique_ptr<SysfsMetrics>* out) {
  std::unique_ptr<SysfsMetrics> metrics(new SysfsMetrics);
  metrics->table_file_ = metrics->OpenFile(pci_directory + "/gpu_metrics");
  metrics->AddTextFile(pci_directory + "/gpu_busy_percent", kComputeActivity, 1000);
  metrics->AddTextFile(pci_directory + "/mem_busy_percent", kMemoryActivity, 1000);
  if (metrics->table_file_) {
    metrics->revision_ =
        DecodeGpuMetrics(ReadFromStart(*metrics->table_file_, kMaxTableBytes)).revision;
  }
  // Only APUs have table formats 2 and 3, or a northbridge voltage.
  bool is_apu = metrics->revision_ >> 8 == 2 || metrics->revision_ >> 8 == 3;
  std::vector<std::string> names;
  ListFolder(pci_directory + "/hwmon", &names);
  for (const std::string& name : names) {
    if (name.rfind("hwmon", 0) != 0) continue;
    const std::string directory = pci_directory + "/hwmon/" + name;
    metrics->AddHwmonFiles(directory);
    is_apu |= ReadLineAt(directory + "/in1_label") == "vddnb";
  }
  metrics->AddMemoryFiles(pci_directory, is_apu);
  if (!metrics->any_file_open_) {
    if (!metrics->first_open_error_.ok()) return metrics->first_open_error_;
    return {StatusCode::kNotFound, "no amdgpu metric files in " + pci_directory};
  }
  *out = std::move(metrics);
  return {};
}

std::optional<Descriptor> SysfsMetrics::OpenFile(const std::string& path) {
  const int number = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = errno;
  if (number >= 0) {
    any_file_open_ = true;
  } else if (error == ENOENT || error == ENOTDIR) {
    return std::nullopt;
  } else if (first_open_error_.ok()) {
    first_open_error_ = ErrnoStatus("open " + path, error);
  }
  return Descriptor(number);
}

void SysfsMetrics::AddTextFile(const std::string& path, MetricId metric, uint32_t factor) {
  if (auto file = OpenFile(path)) text_files_.push_back({metric, factor, std::move(*file)});
}

// On an APU whose VRAM carve-out is smaller than its GTT, which is the system memory that the GPU
// may map, the driver serves a compute program's device allocations from GTT. Both count there.
void SysfsMetrics::AddMemoryFiles(const std::string& pci_directory, bool is_apu) {
  const std::string vram = pci_directory + "/mem_info_vram_";
  const std::string gtt = pci_directory + "/mem_info_gtt_";
  const auto vram_bytes = ParseScaled<uint64_t>(ReadLineAt(vram + "total"), 1);
  const auto gtt_bytes = ParseScaled<uint64_t>(ReadLineAt(gtt + "total"), 1);
  // An APU with no carve-out, such as MI300A, has the table and the sensors of a discrete GPU.
  const bool has_vram = vram_bytes ? *vram_bytes > 0 : access((vram + "total").c_str(), F_OK) == 0;
  const bool uses_gtt = gtt_bytes && (!has_vram || (is_apu && vram_bytes < gtt_bytes));
  for (const auto& [name, metric] :
       {std::pair{"used", kLocalMemoryUsed}, std::pair{"total", kLocalMemoryTotal}}) {
    std::optional<Descriptor> file = OpenFile((uses_gtt ? gtt : vram) + name);
    if (!file) continue;
    text_files_.push_back({metric, 1, std::move(*file)});
    if (uses_gtt && has_vram) text_files_.back().addend = OpenFile(vram + name);
  }
}

void SysfsMetrics::AddHwmonFiles(const std::string& directory) {
  AddTextFile(directory + "/power1_average", kSocketPower);
  AddTextFile(directory + "/power1_input", kSocketPower);
  for (const char* kind : {"temp", "freq"}) {
    for (int number = 1; number <= kMaxSensorNumber; ++number) {
      const std::string sensor = directory + "/" + kind + std::to_string(number);
      const std::string label = ReadLineAt(sensor + "_label");
      for (const SensorLabel& known : kSensorLabels) {
        if (known.kind == kind && known.label == label)
          AddTextFile(sensor + "_input", known.metric);
      }
    }
  }
}

SysfsSample SysfsMetrics::Sample() {
  SysfsSample sample;
  GpuMetricsTable table;
  if (table_file_) {
    table = DecodeGpuMetrics(ReadFromStart(*table_file_, kMaxTableBytes));
    sample.partial = !table.understood;
  }
  for (const MetricDescriptor& metric : kMetricDescriptors) {
    std::optional<uint64_t> value = Find(table.readings, metric.id);
    bool has_text_file = false;
    for (const TextFile& file : text_files_) {
      if (value || file.metric != metric.id) continue;
      has_text_file = true;
      const std::string text = ReadLine(file.descriptor);
      value = metric.value_kind == MetricValueKind::kI64 ? ParseScaled<int64_t>(text, file.factor)
                                                         : ParseScaled<uint64_t>(text, file.factor);
      if (value && file.addend) {
        const auto addend = ParseScaled<uint64_t>(ReadLine(*file.addend), file.factor);
        if (!addend || __builtin_add_overflow(*value, *addend, &*value)) value.reset();
      }
    }
    if (!value && !has_text_file) value = Find(table.doubtful_readings, metric.id);
    if (value) {
      sample.values.push_back({metric.id, *value});
    } else if (has_text_file) {
      sample.partial = true;
    }
  }
  return sample;
}

}  // namespace halprof
