// Drives SysfsMetrics for the tests. With no argument it prints the descriptors. With a directory
// it prints the result of Open, then one sample for each line of standard input. All output is
// JSON.
#include <iostream>

#include "metrics/sysfs_metrics.h"

using namespace halprof;

static void PrintDescriptors() {
  for (const MetricDescriptor& metric : kMetricDescriptors) {
    std::cout << "{\"id\":" << metric.id << ",\"name\":\"" << metric.name
              << "\",\"unit\":" << static_cast<int>(metric.unit)
              << ",\"valueKind\":" << static_cast<int>(metric.value_kind)
              << ",\"semantic\":" << static_cast<int>(metric.semantic)
              << ",\"plotHint\":" << static_cast<int>(metric.plot_hint) << "}\n";
  }
}

static void PrintSample(const SysfsSample& sample) {
  std::cout << "{\"partial\":" << (sample.partial ? "true" : "false") << ",\"values\":[";
  const char* separator = "";
  for (const MetricReading& reading : sample.values) {
    std::cout << separator << "[" << reading.metric_id << ","
              << static_cast<int64_t>(reading.value_bits) << "]";
    separator = ",";
  }
  std::cout << "]}" << std::endl;
}

int main(int argc, char** argv) {
  if (argc < 2) {
    PrintDescriptors();
    return 0;
  }
  std::unique_ptr<SysfsMetrics> metrics;
  const Status status = SysfsMetrics::Open(argv[1], &metrics);
  if (!status.ok()) {
    std::cout << "{\"code\":" << static_cast<int>(status.code) << ",\"message\":\""
              << status.message << "\"}\n";
    return 0;
  }
  std::cout << "{\"revision\":" << metrics->revision() << "}" << std::endl;
  for (std::string line; std::getline(std::cin, line);) PrintSample(metrics->Sample());
}
