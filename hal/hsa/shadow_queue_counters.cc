// Where a ShadowQueue meets counters and traces.
#include "hsa/shadow_queue.h"
#include "hsa/tool.h"

namespace halprof::hsa {

void ShadowQueue::PrepareForCounters(Handle agent, QueueErrorHandler on_error, bool counting) {
  agent_ = agent;
  on_error_ = on_error;
  counting_ = counting;
}

__attribute__((cold, noinline)) void ShadowQueue::FollowPlan(uint32_t epoch) {
  planned_epoch_ = epoch;
  GpuMeter* gpu = g_tool->meters.Following(epoch, agent_, device_);
  if (!gpu) return;
  const char* obstacle = queue_.handle()->type == kCooperativeQueue ? "is for cooperative launches"
                         : bypassed_ || HasToolAbove()
                             ? "is also written by another tool, or without the HSA API"
                             : nullptr;
  if (!obstacle) {
    if (!detour_) detour_ = std::make_unique<Detour>(*gpu, queue_, on_error_, counting_);
    flights_.set_listener(detour_.get());
    detouring_ = true;
    return;
  }
  std::lock_guard lock(gpu->mutex);
  if (gpu->MeasuresDispatches() || (gpu->EnablePacket() && !counting_)) {
    gpu->Report("COUNTERS_UNAVAILABLE",
                std::string("a queue ") + obstacle +
                    ", so its kernels were not measured, and may have added to others' counts");
  }
}

void ShadowQueue::EndDetour() {
  std::lock_guard lock(mutex_);
  if (!detour_) return;
  Meters::AwaitResults(detour_->gpu(), detour_.get(), LockWait::kForever);
  flights_.HarvestAll(LockWait::kForever);
  flights_.set_listener(nullptr);
  detouring_ = false;
  detour_.reset();
}

}  // namespace halprof::hsa
