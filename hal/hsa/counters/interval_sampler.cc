#include "hsa/counters/interval_sampler.h"

#include "base/clock.h"

namespace halprof::hsa {
namespace {

// Just under the polling thread's period, so that each of its rounds reads. gfx11's 32-bit counters
// can wrap in 30 ms.
constexpr int64_t kMinIntervalNs = 9 * kMillisecondNs;
constexpr int64_t kReadingTimeoutNs = 1000 * kMillisecondNs;

}  // namespace

std::unique_ptr<IntervalSampler> IntervalSampler::Start(Handle agent, uint32_t device,
                                                        uint32_t epoch,
                                                        const std::vector<CounterSet*>& sets,
                                                        SampleWriter& writer) {
  std::unique_ptr<IntervalSampler> sampler(new IntervalSampler(device, epoch, writer));
  for (CounterSet* set : sets) {
    const CounterPackets* packets = set->Take(true);
    if (!packets) return nullptr;
    sampler->turns_.push_back({set, packets});
  }
  sampler->queue_ = OwnQueue::Create(agent);
  if (!sampler->queue_) return nullptr;
  sampler->queue_->Push(sampler->turns_[0].packets->start);
  if (!sampler->AwaitQueue()) return nullptr;
  sampler->last_tick_ = sampler->queue_->FenceTick();
  sampler->asked_ns_ = NowNs();
  return sampler;
}

IntervalSampler::~IntervalSampler() {
  if (queue_) {
    queue_->Push(turns_[turn_].packets->stop);
    if (!AwaitQueue()) return;  // The device may yet write the results, so they are not reused.
  }
  for (const Turn& turn : turns_) turn.set->GiveBack(turn.packets);
}

bool IntervalSampler::AwaitQueue() {
  const int64_t deadline_ns = NowNs() + kReadingTimeoutNs;
  while (!queue_->HasPassed(queue_->last_fence())) {
    if (NowNs() > deadline_ns) return false;
    SleepNs(kMillisecondNs / 10);
  }
  return true;
}

void IntervalSampler::AskForReading() {
  queue_->Push(turns_[turn_].packets->read);
  if (turns_.size() > 1) {
    queue_->Push(turns_[turn_].packets->stop);
    queue_->Push(turns_[(turn_ + 1) % turns_.size()].packets->start);
  }
  queue_->EnsureFence(queue_->last_fence());
  reading_ = true;
}

void IntervalSampler::WriteReading() {
  const Turn& turn = turns_[turn_];
  const std::vector<uint64_t> totals = turn.set->Read(*turn.packets);
  std::vector<uint64_t> values = totals;
  CounterSample sample;
  sample.scope = CounterSampleScope::kDeviceTimeRange;
  sample.counter_set_id = turn.set->id();
  sample.device = device_;
  sample.start_tick = last_tick_;
  sample.end_tick = last_tick_ = queue_->FenceTick();
  if (sample.start_tick != 0) sample.flags |= kSampleHasTicks;
  if (!turn.set->Subtract(last_values_, &values)) sample.flags |= kSampleOverlapped;
  writer_.Write(epoch_, sample, values);
  if (turns_.size() == 1) last_values_ = totals;
  turn_ = (turn_ + 1) % turns_.size();
  reading_ = false;
}

void IntervalSampler::Poll(int64_t now_ns) {
  if (reading_ && queue_->HasPassed(queue_->last_fence())) WriteReading();
  if (reading_ || now_ns - asked_ns_ < kMinIntervalNs) return;
  asked_ns_ = now_ns;
  AskForReading();
}

void IntervalSampler::SampleNow() {
  if (!AwaitQueue()) return;
  if (reading_) WriteReading();
  AskForReading();
  if (AwaitQueue()) WriteReading();
}

}  // namespace halprof::hsa
