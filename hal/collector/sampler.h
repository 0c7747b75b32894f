#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/thread.h"
#include "collector/collector.h"
#include "kfd/clock.h"
#include "kfd/topology.h"
#include "metrics/sysfs_metrics.h"

namespace halprof {

// Samples the GPUs' clocks and sensors into the collector. Either can block in the driver, so the
// sampler has a thread apart from the one that empties rings. A GPU's index is its device number.
class Sampler {
 public:
  explicit Sampler(Collector& collector) : collector_(collector) {}
  ~Sampler() { Stop(); }

  // Checks that every GPU's clock can be read.
  Status Open(std::vector<Gpu> gpus);
  const std::vector<Gpu>& gpus() const { return gpus_; }
  void Close();

  // ---- A session's life, in order

  // Appends the metric sources and their descriptors to `log`.
  Status OpenMetrics(int64_t period_ns, std::string* log);
  Status Start();
  // Samples now, on the calling thread. Metrics are left out until Start. Returns the first
  // failure since the last call, the thread's included.
  Status Sample();
  void Stop();

 private:
  void Run();
  void SampleClocks();
  void SampleMetrics();

  Collector& collector_;
  std::vector<Gpu> gpus_;
  Thread thread_;

  std::mutex mutex_;  // Held while sampling, so that samples are in order.
  std::condition_variable stopped_;
  KfdClock clock_;
  bool running_ = false;
  Status failure_;
  uint64_t clock_samples_ = 0;
  int64_t next_clocks_ns_ = 0;
  std::vector<std::unique_ptr<SysfsMetrics>> metrics_;
  uint64_t metric_samples_ = 0;
  int64_t metrics_period_ns_ = 0;
  int64_t next_metrics_ns_ = INT64_MAX;
};

}  // namespace halprof
