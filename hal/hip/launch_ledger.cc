#include "hip/launch_ledger.h"

#include <algorithm>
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

LaunchLedger::Kernel& LaunchLedger::Find(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
  Kernel& kernel = kernels_.emplace_back();
  kernel.name = name;
  kernel.function = FunctionNamed(kernel.name);
  by_name_[kernel.name] = &kernel;
  return kernel;
}

void LaunchLedger::Enter(uint32_t epoch) {
  Report();
  epoch_ = epoch;
  samples_.Claim(ChunkType::kLaunchSamples, epoch, 0);
  counts_.Claim(ChunkType::kLaunchCounts, epoch, 0);
}

void LaunchLedger::Count(Kernel& kernel, Fate fate) {
  ++totals_[fate];
  ++kernel.unreported[fate];
  if (!std::exchange(kernel.listed, true)) unreported_.push_back(&kernel);
}

void LaunchLedger::Write(Kernel& kernel, const LaunchSample& sample, std::string_view text,
                         bool valid) {
  Count(kernel, kSampled);
  invalid_ += !valid;
  const uint32_t slots = 1 + SlotsFor(static_cast<uint32_t>(text.size()), sizeof sample);
  if (!samples_.Claim(ChunkType::kLaunchSamples, epoch_, slots)) return;
  *samples_.Next<LaunchSample>() = sample;
  samples_.AppendText(text);
  samples_.PublishRegardless();
}

void LaunchLedger::Report() {
  // Once that session is over and another has begun, there is nobody to tell.
  const uint32_t active = GateEpoch(ChunkType::kLaunchCounts);
  const bool heard = active == epoch_ || active == 0;
  for (Kernel* kernel : unreported_) {
    const uint64_t* counts = kernel->unreported;
    if (heard && counts_.Claim(ChunkType::kLaunchCounts, epoch_)) {
      LaunchCounts& record = *new (counts_.Next<LaunchCounts>()) LaunchCounts;
      record.executable_id = kernel->function.executable_id;
      record.function_ordinal = kernel->function.ordinal;
      record.sampled = counts[kSampled];
      record.unsampled = counts[kUnsampled];
      record.default_stream = counts[kDefaultStream];
      record.capturing = counts[kCapturing];
      record.pool_full = counts[kPoolFull];
      record.failed = counts[kFailed];
      record.unfinished = counts[kUnfinished];
      record.filtered = counts[kFiltered];
      counts_.PublishRegardless();
    }
    std::fill_n(kernel->unreported, kFateCount, 0);
    kernel->listed = false;
  }
  unreported_.clear();
}

void LaunchLedger::AddTotalsTo(halprof_launch_counts_t& counts) const {
  counts.sampled += totals_[kSampled];
  counts.invalid += invalid_;
  counts.unsampled += totals_[kUnsampled];
  counts.default_stream += totals_[kDefaultStream];
  counts.capturing += totals_[kCapturing];
  counts.pool_full += totals_[kPoolFull];
  counts.failed += totals_[kFailed];
  counts.unfinished += totals_[kUnfinished];
  counts.filtered += totals_[kFiltered];
}

}  // namespace halprof::hip
