#include "hip/thread_timer.h"

#include <algorithm>
#include <cstring>

#include "base/clock.h"
#include "producer/registry.h"
#include "producer/thread_context.h"

namespace halprof::hip {
namespace {

constexpr size_t kMaxNameBytes = 64 << 10;
constexpr size_t kMaxLabelBytes = 256;
// Counts are written this often, so that a program which is killed leaves counts to go with its
// samples.
constexpr int64_t kReportPeriodNs = 100 * kMillisecondNs;
// A serial timer polls without a pause at first, since a sleep would outlast most kernels.
constexpr int64_t kSpinNs = 2 * kMillisecondNs;
constexpr int64_t kPauseNs = 50'000;

std::string_view Truncated(const char* text, size_t limit) {
  return text ? std::string_view(text, strnlen(text, limit)) : std::string_view();
}

// In both runtimes the legacy default stream is 0 or 1. The per-thread default stream, 2, is an
// ordinary one.
bool IsLegacyStream(Handle stream) { return reinterpret_cast<uintptr_t>(stream) <= 1; }

}  // namespace

ThreadTimer::ThreadTimer(const TimerSettings& settings)
    : settings_(settings),
      random_(static_cast<uint32_t>(NowNs()) ^ CurrentThreadId() * 0x9E3779B1u),
      countdown_(std::uniform_int_distribution<uint32_t>(1, settings.sample_every)(random_)) {}

bool ThreadTimer::Begin(const halprof_launch_t& launch, uint32_t epoch) {
  std::lock_guard lock(mutex_);
  // A launch whose End never came.
  if (open_) reporter_.Count(*std::exchange(open_, nullptr)->Next().kernel, &LaunchCounts::failed);
  if (epoch != reporter_.epoch()) {
    for (EventPool& pool : pools_) pool.Abandon(reporter_);
    reporter_.Enter(epoch);
  }
  LaunchReporter::Kernel& kernel = reporter_.Find(Truncated(launch.name, kMaxNameBytes));
  const LaunchOutcome outcome = TrySample(launch, kernel);
  if (outcome != &LaunchCounts::sampled) reporter_.Count(kernel, outcome);
  return outcome == &LaunchCounts::sampled;
}

bool ThreadTimer::IsSampleDue() {
  if (--countdown_ > 0) return false;
  // A fixed gap would see only one kernel of a loop whose length divides it.
  countdown_ = std::uniform_int_distribution<uint32_t>(1, 2 * settings_.sample_every - 1)(random_);
  return true;
}

LaunchOutcome ThreadTimer::TrySample(const halprof_launch_t& launch,
                                     LaunchReporter::Kernel& kernel) {
  const Api& api = *settings_.api;
  if (IsRejected(kernel.function)) return &LaunchCounts::filtered;
  const bool legacy = IsLegacyStream(launch.stream);
  if (legacy && !settings_.allow_default_stream) return &LaunchCounts::default_stream;
  // Asked of every launch, because one that goes into a graph must not count towards estimates.
  // For the legacy stream, an error is how the runtime says that a capture is under way.
  int capturing = 0;
  if (api.StreamIsCapturing(launch.stream, &capturing) != kSuccess) {
    return legacy ? &LaunchCounts::capturing : &LaunchCounts::failed;
  }
  if (capturing) return &LaunchCounts::capturing;
  if (!IsSampleDue()) return &LaunchCounts::unsampled;

  Handle context = nullptr;
  if (api.CurrentContext(&context) != kSuccess || !context) return &LaunchCounts::failed;
  EventPool& pool = PoolOf(context);
  pool.Collect(reporter_);
  if (const int64_t now_ns = NowNs(); now_ns - reported_ns_ > kReportPeriodNs) {
    reported_ns_ = now_ns;
    reporter_.Report();
  }
  if (pool.full()) return &LaunchCounts::pool_full;
  EventPool::Sample& sample = pool.Next();
  Describe(launch, sample);
  sample.kernel = &kernel;
  sample.record.executable_id = kernel.function.executable_id;
  sample.record.function_ordinal = kernel.function.ordinal;
  sample.record.device = pool.device();
  if (!pool.Start()) return &LaunchCounts::failed;
  open_ = &pool;
  return &LaunchCounts::sampled;
}

EventPool& ThreadTimer::PoolOf(Handle context) {
  for (EventPool& pool : pools_) {
    if (pool.context() == context) return pool;
  }
  return pools_.emplace_back(*settings_.api, context, settings_.pool_size);
}

void ThreadTimer::Describe(const halprof_launch_t& launch, EventPool::Sample& sample) const {
  ThreadContext& thread = ThreadContext::In(reporter_.epoch());
  LaunchSample& record = sample.record = {};
  record.event_id = thread.NewId();
  record.thread_id = thread.thread_id();
  record.range_id = thread.scope().range_id;
  record.correlation_id = thread.scope().correlation_id;
  record.queue = kAbsent;
  record.stream_handle = reinterpret_cast<uintptr_t>(sample.stream = launch.stream);
  record.mode = settings_.serial ? LaunchMode::kSerial : LaunchMode::kDeferred;
  std::copy_n(launch.grid, 3, record.workgroup_count);
  std::copy_n(launch.block, 3, record.workgroup_size);
  record.dynamic_shared_bytes = launch.shared_bytes;

  const std::string_view backend = Truncated(launch.backend, kMaxLabelBytes);
  const std::string_view phase = Truncated(launch.phase, kMaxLabelBytes);
  sample.text.assign(backend).append(phase);
  record.backend = {0, static_cast<uint32_t>(backend.size())};
  record.phase = {record.backend.length, static_cast<uint32_t>(phase.size())};

  const Api& api = *settings_.api;
  const auto attribute = [&](FunctionAttribute which) -> uint32_t {
    int value = 0;
    const bool known =
        launch.function && api.FunctionGetAttribute(&value, which, launch.function) == kSuccess;
    return known ? value : kAbsent;
  };
  record.static_shared_bytes = attribute(kStaticSharedBytes);
  record.registers = attribute(kRegisters);
  record.private_bytes = attribute(kPrivateBytes);
  record.max_threads = attribute(kMaxThreadsPerBlock);
  const uint64_t threads = uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
  int blocks = 0;
  const bool predicted = launch.function && threads > 0 && threads <= record.max_threads &&
                         api.Occupancy(&blocks, launch.function, static_cast<int>(threads),
                                       launch.shared_bytes) == kSuccess;
  record.occupancy_blocks = predicted ? blocks : kAbsent;
}

void ThreadTimer::End(bool launched) {
  std::unique_lock lock(mutex_);
  if (!open_) return;
  EventPool& pool = *std::exchange(open_, nullptr);
  LaunchReporter::Kernel& kernel = *pool.Next().kernel;
  // After a failed launch nothing is called, so that its error is still the runtime's last.
  if (!launched || !pool.Stop()) return reporter_.Count(kernel, &LaunchCounts::failed);
  if (!settings_.serial) return;
  for (const int64_t begin_ns = NowNs(); pool.Collect(reporter_), pool.pending() > 0;) {
    lock.unlock();
    if (NowNs() - begin_ns > kSpinNs) SleepNs(kPauseNs);
    lock.lock();
  }
}

bool ThreadTimer::Collect(LockWait lock_wait) {
  const auto lock = Acquire(mutex_, lock_wait);
  if (!lock) return false;
  bool more = false;
  for (EventPool& pool : pools_) {
    pool.Collect(reporter_);
    more = more || pool.wanted() > 0;
  }
  reporter_.Report();
  return more;
}

void ThreadTimer::Abandon(LockWait lock_wait) {
  const auto lock = Acquire(mutex_, lock_wait);
  if (!lock) return;
  for (EventPool& pool : pools_) pool.Abandon(reporter_);
  reporter_.Report();
}

void ThreadTimer::Close() {
  std::lock_guard lock(mutex_);
  for (EventPool& pool : pools_) pool.DestroyEvents();
  pools_.clear();
  open_ = nullptr;
}

void ThreadTimer::AddCountsTo(halprof_launch_counts_t& counts) {
  std::lock_guard lock(mutex_);
  reporter_.AddTotalsTo(counts);
  for (const EventPool& pool : pools_) counts.pending += pool.wanted();
}

}  // namespace halprof::hip
