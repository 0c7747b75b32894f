#include "hip/timer_lane.h"

#include <algorithm>
#include <cstring>

#include "base/clock.h"
#include "producer/registry.h"
#include "producer/thread_context.h"

namespace halprof::hip {
namespace {

constexpr size_t kMaxNameBytes = 64 << 10;
constexpr size_t kMaxLabelBytes = 256;
// So that a program which is killed leaves counts that go with its samples.
constexpr int64_t kReportPeriodNs = 100 * kMillisecondNs;
// A serial timer polls without a pause at first, since a sleep would outlast most kernels.
constexpr int64_t kSpinNs = 2 * kMillisecondNs;
constexpr int64_t kPauseNs = 50'000;

std::string_view Cut(const char* text, size_t limit) {
  return text ? std::string_view(text, strnlen(text, limit)) : std::string_view();
}

// Both runtimes call it 0 or 1. The per-thread default stream, 2, is an ordinary one.
bool IsLegacyStream(Handle stream) { return reinterpret_cast<uintptr_t>(stream) <= 1; }

}  // namespace

TimerLane::TimerLane(const TimerSettings& settings)
    : settings_(settings),
      random_(static_cast<uint32_t>(NowNs()) ^ CurrentThreadId() * 0x9E3779B1u),
      countdown_(std::uniform_int_distribution<uint32_t>(1, settings.sample_every)(random_)) {}

bool TimerLane::Begin(const halprof_launch_t& launch, uint32_t epoch) {
  std::lock_guard lock(mutex_);
  // A launch whose End never came.
  if (open_) ledger_.Count(*std::exchange(open_, nullptr)->Next().kernel, &LaunchCounts::failed);
  if (epoch != ledger_.epoch()) {
    for (EventPool& pool : pools_) pool.Abandon(ledger_);
    ledger_.Enter(epoch);
  }
  LaunchLedger::Kernel& kernel = ledger_.Find(Cut(launch.name, kMaxNameBytes));
  const Fate fate = Consider(launch, kernel);
  if (fate != &LaunchCounts::sampled) ledger_.Count(kernel, fate);
  return fate == &LaunchCounts::sampled;
}

bool TimerLane::Due() {
  if (--countdown_ > 0) return false;
  // A fixed gap would see only one kernel of a loop whose length divides it.
  countdown_ = std::uniform_int_distribution<uint32_t>(1, 2 * settings_.sample_every - 1)(random_);
  return true;
}

Fate TimerLane::Consider(const halprof_launch_t& launch, LaunchLedger::Kernel& kernel) {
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
  if (!Due()) return &LaunchCounts::unsampled;

  Handle context = nullptr;
  if (api.CurrentContext(&context) != kSuccess || !context) return &LaunchCounts::failed;
  EventPool& pool = PoolOf(context);
  pool.Collect(ledger_);
  if (const int64_t now_ns = NowNs(); now_ns - reported_ns_ > kReportPeriodNs) {
    reported_ns_ = now_ns;
    ledger_.Report();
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

EventPool& TimerLane::PoolOf(Handle context) {
  for (EventPool& pool : pools_) {
    if (pool.context() == context) return pool;
  }
  return pools_.emplace_back(*settings_.api, context, settings_.pool_size);
}

void TimerLane::Describe(const halprof_launch_t& launch, EventPool::Sample& sample) const {
  ThreadContext& thread = ThreadContext::In(ledger_.epoch());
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

  const std::string_view backend = Cut(launch.backend, kMaxLabelBytes);
  const std::string_view phase = Cut(launch.phase, kMaxLabelBytes);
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

void TimerLane::End(bool launched) {
  std::unique_lock lock(mutex_);
  if (!open_) return;
  EventPool& pool = *std::exchange(open_, nullptr);
  LaunchLedger::Kernel& kernel = *pool.Next().kernel;
  // After a failed launch nothing is called, so that its error is still the runtime's last.
  if (!launched || !pool.Stop()) return ledger_.Count(kernel, &LaunchCounts::failed);
  if (!settings_.serial) return;
  for (const int64_t begin_ns = NowNs(); pool.Collect(ledger_), pool.pending() > 0;) {
    lock.unlock();
    if (NowNs() - begin_ns > kSpinNs) SleepNs(kPauseNs);
    lock.lock();
  }
}

bool TimerLane::Collect(Patience patience) {
  const auto lock = Acquire(mutex_, patience);
  if (!lock) return false;
  bool more = false;
  for (EventPool& pool : pools_) {
    pool.Collect(ledger_);
    more = more || pool.wanted() > 0;
  }
  ledger_.Report();
  return more;
}

void TimerLane::Abandon(Patience patience) {
  const auto lock = Acquire(mutex_, patience);
  if (!lock) return;
  for (EventPool& pool : pools_) pool.Abandon(ledger_);
  ledger_.Report();
}

void TimerLane::Close() {
  std::lock_guard lock(mutex_);
  for (EventPool& pool : pools_) pool.DestroyEvents();
  pools_.clear();
  open_ = nullptr;
}

void TimerLane::AddCountsTo(halprof_launch_counts_t& counts) {
  std::lock_guard lock(mutex_);
  ledger_.AddTotalsTo(counts);
  for (const EventPool& pool : pools_) counts.pending += pool.wanted();
}

}  // namespace halprof::hip
