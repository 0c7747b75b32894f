#include "hsa/counters/meters.h"

#include <algorithm>
#include <cstdlib>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

// Results follow their kernel's end within microseconds, and a trace within milliseconds.
constexpr int64_t kResultsTimeoutNs = 250 * kMillisecondNs;
constexpr int64_t kTraceTimeoutNs = 2000 * kMillisecondNs;

CounterPlan PlanOf(uint32_t epoch) {
  if (epoch == kUnsettledEpoch || !TakesSamples(epoch)) return {};
  std::string text;
  for (const char& byte : g_control.counter_plan) {
    const char value = LoadRelaxed(byte);
    if (value == 0) break;
    text += value;
  }
  // The collector writes the next session's plan only after it has closed this one's gate.
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return TakesSamples(epoch) ? ParsePlan(text) : CounterPlan{};
}

}  // namespace

void CloseMetersAtExit() {
  // Tracing and counting each make statics in aqlprofile, so the first few uses each add a handler.
  static uint32_t handlers = 0;
  if (AddRelaxed(handlers, 1) < 16) atexit([] { g_tool->meters.Close(); });
}

GpuMeter* Meters::Following(uint32_t epoch, Handle agent, uint32_t device) {
  const CounterPlan plan = PlanOf(epoch);
  if (plan.id == 0) return nullptr;
  const KeepErrno keep_errno;
  std::unique_lock lock(mutex_);
  if (closed_) return nullptr;
  std::shared_ptr<GpuMeter>& entry = gpus_[agent];
  if (!entry) entry = std::make_shared<GpuMeter>(agent, device);
  GpuMeter* gpu = entry.get();
  lock.unlock();
  std::lock_guard gpu_lock(gpu->mutex);
  gpu->Follow(plan, epoch);
  return gpu;
}

bool Meters::EnableCounting(Handle agent, uint32_t device, const RealQueue& queue) {
  GpuMeter* gpu = Following(GateEpoch(ChunkType::kDispatchEvents), agent, device);
  if (!gpu) return false;
  std::lock_guard lock(gpu->mutex);
  const Packet* enable = gpu->EnablePacket();
  if (!enable) return false;
  const uint64_t index = queue.write_index();
  WritePacket(queue.PacketAt(index), *enable);
  FenceDeviceMemory();
  queue.StoreWriteIndex(index + 1);
  queue.Ring(static_cast<int64_t>(index));
  return true;
}

template <typename Visit>
void Meters::ForEachGpu(LockWait lock_wait, Visit visit) {
  std::vector<std::shared_ptr<GpuMeter>> gpus;
  if (const auto lock = Acquire(mutex_, lock_wait)) {
    for (const auto& [agent, gpu] : gpus_) gpus.push_back(gpu);
  }
  for (const std::shared_ptr<GpuMeter>& gpu : gpus) visit(*gpu);
}

PollPace Meters::Poll() {
  PollPace pace = PollPace::kQuiet;
  ForEachGpu(LockWait::kForever, [&](GpuMeter& gpu) {
    std::lock_guard lock(gpu.mutex);
    if (gpu.Poll(NowNs())) pace = std::max(pace, PollPace::kBusy);
    for (Detour* detour : gpu.detours) pace = std::max(pace, detour->Poll());
  });
  return pace;
}

void Meters::AwaitResults(GpuMeter& gpu, const Detour* only, LockWait lock_wait) {
  for (const int64_t start_ns = NowNs();; SleepNs(kMillisecondNs / 10)) {
    const auto lock = Acquire(gpu.mutex, lock_wait);
    if (!lock) return;
    int64_t timeout_ns = 0;
    for (Detour* detour : gpu.detours) {
      detour->Poll();
      if (!detour->AwaitsResults() || (only && only != detour)) continue;
      timeout_ns = std::max(timeout_ns, detour->ReadsTrace() ? kTraceTimeoutNs : kResultsTimeoutNs);
    }
    if (NowNs() - start_ns >= timeout_ns) return;
  }
}

void Meters::Harvest(LockWait lock_wait) {
  ForEachGpu(lock_wait, [&](GpuMeter& gpu) {
    auto lock = Acquire(gpu.mutex, lock_wait);
    if (!lock) StoreRelaxed(gpu.wedged, true);
    if (!lock || !TakesSamples(gpu.epoch())) return;
    gpu.SampleIntervalNow();
    // A flush waits for no kernel. The end of the session or the process is the last chance.
    const bool last =
        lock_wait == LockWait::kAtExit || GateEpoch(ChunkType::kDispatchEvents) != gpu.epoch();
    const bool closed = gpu.closed();
    lock.unlock();
    if (last && !closed) AwaitResults(gpu, nullptr, lock_wait);
  });
}

void Meters::Close() {
  if (const auto lock = Acquire(mutex_, LockWait::kAtExit); !lock || std::exchange(closed_, true)) {
    return;
  }
  ForEachGpu(LockWait::kAtExit, [](GpuMeter& gpu) {
    AwaitResults(gpu, nullptr, LockWait::kAtExit);
    if (const auto lock = Acquire(gpu.mutex, LockWait::kAtExit)) gpu.Close();
  });
}

void Meters::Clear() {
  ForEachGpu(LockWait::kForever, [](GpuMeter& gpu) {
    std::lock_guard lock(gpu.mutex);
    gpu.Release();
  });
  std::lock_guard lock(mutex_);
  gpus_.clear();
}

}  // namespace halprof::hsa
