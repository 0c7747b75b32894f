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
  explicit Sampler(Collector& collector) : collector_(collector) {
    collector.OnGreeting([this] { Hurry(); });
  }
  ~Sampler() { Stop(); }

  // Lists the GPUs and, if there are any, checks that the driver can be opened.
  Status FindGpus();
  std::vector<Gpu> gpus() { return gpus_; }

  // ---- A session's life, in order

  Status OpenClocks();
  // Appends the metric sources and their descriptors to `log`.
  Status OpenMetrics(int64_t period_ns, std::string* log);
  Status Start();
  // Samples now, on the calling thread. Metrics are left out until Start.
  void Sample();
  // Has the thread sample the clocks soon, as when a program may just have woken a GPU. It returns
  // at once.
  void Hurry();
  // For each GPU, why its samples so far cannot be relied on, if so.
  std::vector<Status> ClockFaults();
  void Stop();

 private:
  struct ClockHealth {
    Status failure;  // The session's first failure to read this clock.
    uint64_t last_tick = 0;
    bool advanced = false;
    bool asleep = false;  // These two are of the latest sample.
    bool has_just_woken = false;
  };

  void Run();
  void SampleClocks();
  void SampleMetrics();

  Collector& collector_;
  std::vector<Gpu> gpus_;
  Thread thread_;
  // Hurry takes this lock and not `mutex_`, which is held while the driver blocks. The collector's
  // thread calls Hurry, and must never wait for that.
  std::mutex alarm_mutex_;
  std::condition_variable alarm_;
  bool alarmed_ = false;

  std::mutex mutex_;  // Held while sampling, so that samples are in order.
  KfdClock clock_;
  bool running_ = false;
  std::vector<ClockHealth> health_;
  uint64_t clock_samples_ = 0;
  int64_t sampled_ns_ = 0;
  int64_t next_clocks_ns_ = 0;
  std::vector<std::unique_ptr<SysfsMetrics>> metrics_;
  uint64_t metric_samples_ = 0;
  int64_t metrics_period_ns_ = 0;
  int64_t next_metrics_ns_ = INT64_MAX;
};

}  // namespace halprof
