#include "hsa/signal_watches.h"

#include <algorithm>

namespace halprof::hsa {

SignalWatches::Use* SignalWatches::Bucket::Find(Handle signal) {
  for (Use& use : uses) {
    if (use.signal == signal) return &use;
  }
  return nullptr;
}

void SignalWatches::Bucket::Erase(Use* use) {
  *use = uses.back();
  uses.pop_back();
  StoreRelaxed(count, uses.size());
}

void SignalWatches::Settle(Watch*& watch, const Outcome& outcome) {
  if (!watch) return;
  watch->outcome = outcome;
  watch->settled = true;
  watch = nullptr;
}

bool SignalWatches::Conclude(Use& use) {
  // The device writes the ticks, then lowers the value, so they are read in the other order.
  const SignalMemory& memory = MemoryOf(use.signal);
  const int64_t value = LoadAcquire(memory.value);
  if (use.shared) return value <= 0;
  const uint64_t end_tick = LoadAcquire(memory.end_tick);
  const uint64_t start_tick = LoadAcquire(memory.start_tick);
  const bool lowered = use.value_changed ? value <= 0 : value < use.value;
  const bool written = end_tick != use.end_tick;
  if (!lowered && !(written && start_tick != use.start_tick)) return false;
  Settle(use.watch, {start_tick, end_tick, written ? TimingFlaw::kNone : TimingFlaw::kStale});
  return true;
}

void SignalWatches::Begin(Handle signal, Watch* watch) {
  if (watch) *watch = {signal, false, {}};
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  Use* use = bucket.Find(signal);
  if (use && !Conclude(*use)) {
    use->shared = true;
    Settle(use->watch, {0, 0, TimingFlaw::kSharedSignal});
    Settle(watch, {0, 0, TimingFlaw::kSharedSignal});
    return;
  }
  const SignalMemory& memory = MemoryOf(signal);
  int64_t value = LoadAcquire(memory.value);
  // The last packet may have written its ticks and not yet lowered the value.
  if (use && !use->shared && !use->value_changed) value = std::min(value, use->value - 1);
  if (!use) use = &bucket.uses.emplace_back();
  *use = {signal, watch, LoadRelaxed(memory.start_tick), LoadRelaxed(memory.end_tick), value,
          false,  false};
  StoreRelaxed(bucket.count, bucket.uses.size());
}

void SignalWatches::ApplyChange(Handle signal, Change change) {
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  Use* use = bucket.Find(signal);
  if (!use) return;
  if (Conclude(*use) || change == Change::kDestroy || (use->shared && change == Change::kReplace)) {
    Settle(use->watch, {0, 0, TimingFlaw::kUnfinished});
    bucket.Erase(use);
  } else {
    use->value_changed = true;
  }
}

bool SignalWatches::Settled(Watch& watch, Patience patience) {
  Bucket& bucket = BucketOf(watch.signal);
  const auto lock = Acquire(bucket.mutex, patience);
  if (!lock) return false;
  if (watch.settled) return true;
  // While the value may still be about to drop, the use stays for Begin to allow for that.
  Use* use = bucket.Find(watch.signal);
  if (Conclude(*use) && LoadRelaxed(MemoryOf(watch.signal).value) != use->value) bucket.Erase(use);
  return watch.settled;
}

void SignalWatches::Cancel(Watch& watch) {
  Bucket& bucket = BucketOf(watch.signal);
  std::lock_guard lock(bucket.mutex);
  if (!watch.settled) bucket.Erase(bucket.Find(watch.signal));
}

void SignalWatches::Clear() {
  for (Bucket& bucket : buckets_) {
    std::lock_guard lock(bucket.mutex);
    bucket.uses.clear();
    StoreRelaxed(bucket.count, 0);
  }
}

}  // namespace halprof::hsa
