#include "hip/launch_reporter.h"

#include <mutex>

#include "producer/registry.h"

namespace halprof::hip {
namespace {

// A name is registered once for all threads and timers.
halprof_function_t FunctionNamed(const std::string& name) {
  static std::mutex mutex;
  static auto& functions = *new std::unordered_map<std::string, halprof_function_t>;
  std::lock_guard lock(mutex);
  const auto [entry, added] = functions.try_emplace(name);
  if (added) entry->second = RegisterFunction(RegisterExecutable("", 1), 0, name);
  return entry->second;
}

}  // namespace

LaunchReporter::Kernel& LaunchReporter::Find(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
  Kernel& kernel = kernels_.emplace_back();
  kernel.name = name;
  kernel.function = FunctionNamed(kernel.name);
  by_name_[kernel.name] = &kernel;
  return kernel;
}

void LaunchReporter::Enter(uint32_t epoch) {
  Report();
  epoch_ = epoch;
  samples_.Claim(ChunkType::kLaunchSamples, epoch, 0);
  counts_.Claim(ChunkType::kLaunchCounts, epoch, 0);
}

void LaunchReporter::Count(Kernel& kernel, LaunchOutcome outcome) {
  ++(totals_.*outcome);
  ++(kernel.unreported.*outcome);
  if (!std::exchange(kernel.listed, true)) unreported_.push_back(&kernel);
}

void LaunchReporter::Write(Kernel& kernel, const LaunchSample& sample, std::string_view text,
                           bool valid) {
  Count(kernel, &LaunchCounts::sampled);
  invalid_ += !valid;
  if (!samples_.WriteWithText(ChunkType::kLaunchSamples, epoch_, sample, text)) return;
  samples_.PublishRegardless();
}

void LaunchReporter::Report() {
  // The counts are discarded if their session is over and another has begun.
  const uint32_t active = GateEpoch(ChunkType::kLaunchCounts);
  const bool heard = active == epoch_ || active == 0;
  for (Kernel* kernel : unreported_) {
    if (heard && counts_.Claim(ChunkType::kLaunchCounts, epoch_)) {
      LaunchCounts& record = *new (counts_.Next<LaunchCounts>()) LaunchCounts(kernel->unreported);
      record.executable_id = kernel->function.executable_id;
      record.function_ordinal = kernel->function.ordinal;
      counts_.PublishRegardless();
    }
    kernel->unreported = {};
    kernel->listed = false;
  }
  unreported_.clear();
}

void LaunchReporter::AddTotalsTo(halprof_launch_counts_t& counts) const {
  counts.sampled += totals_.sampled;
  counts.invalid += invalid_;
  counts.unsampled += totals_.unsampled;
  counts.default_stream += totals_.default_stream;
  counts.capturing += totals_.capturing;
  counts.pool_full += totals_.pool_full;
  counts.failed += totals_.failed;
  counts.unfinished += totals_.unfinished;
  counts.filtered += totals_.filtered;
}

}  // namespace halprof::hip
