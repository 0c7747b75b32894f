// Samples one GPU's sensors from amdgpu's files in sysfs. docs/metrics.md lists the sources.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "base/status.h"
#include "metrics/metric_descriptors.h"

namespace halprof {

// Holds the files open until it is destroyed. Use it from one thread at a time.
class SysfsMetrics {
 public:
  // `pci_directory` is such as /sys/bus/pci/devices/0000:03:00.0. Fails only if none of its metric
  // files can be opened: with NOT_FOUND if there are none.
  static Status Open(const std::string& pci_directory, std::unique_ptr<SysfsMetrics>* out);

  // The version of `gpu_metrics` as format << 8 | content, or 0 if Open could not read it.
  uint32_t revision() const { return revision_; }

  // Reads the files afresh, and gives values in order of id. It blocks while the driver asks the
  // GPU's firmware. It never fails: what cannot be read marks the sample partial.
  SysfsSample Sample();

 private:
  // A file that holds one decimal number.
  struct TextFile {
    MetricId metric;
    uint32_t factor;
    Descriptor descriptor;
    std::optional<Descriptor> addend = {};  // A second file, whose number is added to the first's.
  };

  SysfsMetrics() = default;

  // Empty if there is no such file. A file that exists but will not open gives an invalid
  // descriptor. Reading that fails, which marks each sample as partial.
  std::optional<Descriptor> OpenFile(const std::string& path);
  void AddTextFile(const std::string& path, MetricId metric, uint32_t factor = 1);
  void AddMemoryFiles(const std::string& pci_directory, bool is_apu);
  void AddHwmonFiles(const std::string& directory);

  std::optional<Descriptor> table_file_;
  // Most preferred first, where a metric has several.
  std::vector<TextFile> text_files_;
  uint32_t revision_ = 0;
  bool any_file_open_ = false;
  Status first_open_error_;
};

}  // namespace halprof
