#include "collector/sampler.h"

#include <algorithm>
#include <chrono>

#include "base/clock.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

constexpr int64_t kClockPeriodNs = 250 * kMillisecondNs;
// The least time between clock samples, however many processes connect and call for one.
constexpr int64_t kMinClockGapNs = 5 * kMillisecondNs;

// IREE's numbers.
constexpr uint32_t kSysfsSourceKind = 1;
constexpr uint32_t kPartialSample = 2;

Status OpenSensors(const Gpu& gpu, std::unique_ptr<SysfsMetrics>* metrics) {
  std::string directory = "/sys/bus/pci/devices/" + gpu.pci_address;
  Status status = SysfsMetrics::Open(directory, metrics);
  if (status.ok() || directory.back() == '0') return status;
  // KFD numbers the partitions of one GPU as PCI functions, but only function 0 is in sysfs.
  directory.back() = '0';
  return SysfsMetrics::Open(directory, metrics);
}

std::string DescribeSensors(uint32_t device, const Gpu& gpu, const SysfsMetrics& metrics) {
  Heap heap;
  MetricSourceRecord source;
  source.device = device;
  source.source_id = device + 1;
  source.device_class = DeviceClass::kGpu;
  source.source_kind = kSysfsSourceKind;
  source.source_revision = metrics.revision();
  source.metric_count = std::size(kMetricDescriptors);
  source.name = heap.Add("amdgpu.sysfs." + gpu.pci_address);
  std::string log = EncodeLogEntry(ChunkType::kDeviceMetricSources, source, heap);
  for (const MetricDescriptor& metric : kMetricDescriptors) {
    heap = {};
    MetricDescriptorRecord record;
    record.source_id = source.source_id;
    record.metric_id = metric.id;
    record.unit = metric.unit;
    record.value_kind = metric.value_kind;
    record.semantic = metric.semantic;
    record.plot_hint = metric.plot_hint;
    record.name = heap.Add(metric.name);
    record.description = heap.Add(metric.description);
    log += EncodeLogEntry(ChunkType::kDeviceMetricDescriptors, record, heap);
  }
  return log;
}

}  // namespace

Status Sampler::FindGpus() {
  std::vector<Gpu> gpus;
  if (Status status = DiscoverGpus(&gpus); !status.ok() || gpus.empty()) return status;
  gpus_ = std::move(gpus);
  return KfdClock::CheckAccess();
}

Status Sampler::OpenClocks() {
  std::lock_guard lock(mutex_);
  health_.assign(gpus_.size(), {});
  return gpus_.empty() ? Status{} : clock_.Open();
}

Status Sampler::OpenMetrics(int64_t period_ns, std::string* log) {
  std::lock_guard lock(mutex_);
  metrics_period_ns_ = period_ns;
  for (uint32_t device = 0; device < gpus_.size(); ++device) {
    if (Status status = OpenSensors(gpus_[device], &metrics_.emplace_back()); !status.ok()) {
      metrics_.clear();
      return status;
    }
    *log += DescribeSensors(device, gpus_[device], *metrics_.back());
  }
  return {};
}

Status Sampler::Start() {
  std::lock_guard lock(mutex_);
  if (gpus_.empty()) return {};
  running_ = true;
  next_metrics_ns_ = metrics_.empty() ? INT64_MAX : NowNs();
  return thread_.Start("halprof-sample", [this] { Run(); });
}

void Sampler::Stop() {
  std::unique_lock lock(mutex_);
  running_ = false;
  lock.unlock();
  Hurry();
  thread_.Join();
  lock.lock();
  metrics_.clear();
  clock_ = {};
  clock_samples_ = metric_samples_ = 0;
}

void Sampler::Sample() {
  std::lock_guard lock(mutex_);
  SampleClocks();
  // This may be the session's last chance to see the counter of a GPU that has just woken advance.
  const auto has_just_woken = [](const ClockHealth& health) { return health.has_just_woken; };
  if (std::any_of(health_.begin(), health_.end(), has_just_woken)) {
    SleepNs(kMillisecondNs);
    SampleClocks();
  }
  if (running_ && !metrics_.empty()) SampleMetrics();
}

void Sampler::Hurry() {
  std::lock_guard lock(alarm_mutex_);
  alarmed_ = true;
  alarm_.notify_all();
}

std::vector<Status> Sampler::ClockFaults() {
  std::lock_guard lock(mutex_);
  std::vector<Status> faults;
  for (const ClockHealth& health : health_) {
    Status& fault = faults.emplace_back(health.failure);
    if (!fault.ok() || health.advanced) continue;
    fault = {StatusCode::kFailedPrecondition,
             health.last_tick ? "its counter does not advance: look in dmesg for a GPU reset"
                              : "KFD reports a clock counter of zero or all ones, as it does for a "
                                "GPU that this process may not use: check access to its "
                                "/dev/dri/renderD* node, and dmesg for a GPU reset"};
  }
  return faults;
}

void Sampler::Run() {
  std::unique_lock lock(mutex_);
  while (running_) {
    if (NowNs() >= next_clocks_ns_) SampleClocks();
    if (NowNs() >= next_metrics_ns_) SampleMetrics();
    const int64_t wait_ns = std::min(next_clocks_ns_, next_metrics_ns_) - NowNs();
    lock.unlock();
    std::unique_lock alarm(alarm_mutex_);
    alarm_.wait_for(alarm, std::chrono::nanoseconds(wait_ns), [this] { return alarmed_; });
    const bool hurried = std::exchange(alarmed_, false);
    alarm.unlock();
    lock.lock();
    if (hurried) next_clocks_ns_ = std::min(next_clocks_ns_, sampled_ns_ + kMinClockGapNs);
  }
}

void Sampler::SampleClocks() {
  for (uint32_t device = 0; clock_.opened() && device < gpus_.size(); ++device) {
    ClockCorrelation sample;
    ClockHealth& health = health_[device];
    Status status = clock_.Sample(gpus_[device].gpu_id, &sample);
    if (health.failure.ok()) health.failure = std::move(status);
    health.has_just_woken = health.asleep && sample.device_tick != 0;
    health.asleep = sample.device_tick == 0;
    if (health.asleep) continue;
    health.advanced |= health.last_tick != 0 && sample.device_tick > health.last_tick;
    health.last_tick = sample.device_tick;
    sample.device = device;
    sample.sample_id = ++clock_samples_;
    collector_.AppendSample(ChunkType::kClockCorrelations, &sample);
  }
  sampled_ns_ = NowNs();
  next_clocks_ns_ = sampled_ns_ + kClockPeriodNs;
}

void Sampler::SampleMetrics() {
  ++metric_samples_;
  for (uint32_t device = 0; device < metrics_.size(); ++device) {
    MetricSample sample;
    sample.device = device;
    sample.source_id = device + 1;
    sample.sample_id = metric_samples_;
    sample.host_time_begin_ns = NowNs();
    const SysfsSample readings = metrics_[device]->Sample();
    sample.host_time_end_ns = NowNs();
    sample.flags = readings.partial ? kPartialSample : 0;
    std::string values;
    for (const MetricReading& reading : readings.values) {
      values += BytesOf(MetricValue{reading.metric_id, reading.value_bits});
    }
    sample.values = {0, static_cast<uint32_t>(values.size())};
    collector_.AppendSample(ChunkType::kDeviceMetricSamples, &sample, values);
  }
  next_metrics_ns_ = NowNs() + metrics_period_ns_;
}

}  // namespace halprof
