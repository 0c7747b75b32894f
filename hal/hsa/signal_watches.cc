#include "hsa/signal_watches.h"

#include <algorithm>

namespace halprof::hsa {
namespace {

// A signal's value is the program's to choose, and wraps.
int64_t Plus(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) + uint64_t(b)); }
int64_t Minus(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) - uint64_t(b)); }

int64_t ValueOf(Handle signal) { return LoadAcquire(MemoryOf(signal).value); }

}  // namespace

SignalWatches::SignalInUse* SignalWatches::Bucket::Find(Handle signal) {
  for (SignalInUse& use : uses) {
    if (use.signal == signal) return &use;
  }
  return nullptr;
}

void SignalWatches::Bucket::Erase(SignalInUse* use) {
  *use = uses.back();
  uses.pop_back();
  StoreRelaxed(count, uses.size());
}

void SignalWatches::Settle(Watch*& watch, const TickResult& outcome) {
  if (!watch) return;
  watch->outcome = outcome;
  watch->settled = true;
  watch = nullptr;
}

bool SignalWatches::AtRest(const SignalInUse& use) {
  return use.changes == 0 && ValueOf(use.signal) <= (use.uncounted ? 0 : use.rest);
}

bool SignalWatches::Conclude(SignalInUse& use) {
  // The device writes the start, the end and then the value, so they are read in the other order.
  const bool at_rest = AtRest(use);
  if (use.shared) return at_rest;
  if (use.operation == Operation::kCopy) {
    // The runtime zeroes these before a copy, which may yet run as a kernel.
    const SdmaTicks& sdma = SdmaTicksOf(use.signal);
    const uint64_t end_tick = LoadAcquire(sdma.end_tick);
    if (end_tick != 0 && end_tick != use.sdma_end_tick) {
      Settle(use.watch, {LoadAcquire(sdma.start_tick), end_tick, TimingFlaw::kNone});
      return true;
    }
  }
  const SignalMemory& memory = MemoryOf(use.signal);
  const uint64_t end_tick = LoadAcquire(memory.end_tick);
  const uint64_t start_tick = LoadAcquire(memory.start_tick);
  const bool written = end_tick != use.end_tick;
  if (!at_rest && !(written && start_tick != use.start_tick)) return false;
  Settle(use.watch, {start_tick, end_tick, written ? TimingFlaw::kNone : TimingFlaw::kStale});
  return true;
}

void SignalWatches::Begin(Handle signal, Watch* watch, Operation operation) {
  if (watch) *watch = {signal, false, {}};
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  SignalInUse* use = bucket.Find(signal);
  if (use && !Conclude(*use)) {
    use->shared = true;
    use->rest = Minus(use->rest, 1);
    ++use->outstanding;
    Settle(use->watch, {0, 0, TimingFlaw::kSharedSignal});
    Settle(watch, {0, 0, TimingFlaw::kSharedSignal});
    return;
  }
  int64_t value = ValueOf(signal);
  // A value above 1 may be counting operations that were submitted before the session.
  const bool uncounted = !use && value > 1 && LoadRelaxed(UnwatchedMark(signal));
  // The last operation may have written its ticks and not yet lowered the value.
  if (use && !use->uncounted) value = std::min(value, use->rest);
  if (!use) use = &bucket.uses.emplace_back();
  StoreRelaxed(bucket.count, bucket.uses.size());
  use->signal = signal;
  use->watch = watch;
  use->operation = operation;
  use->start_tick = LoadRelaxed(MemoryOf(signal).start_tick);
  use->end_tick = LoadRelaxed(MemoryOf(signal).end_tick);
  if (operation == Operation::kCopy) use->sdma_end_tick = LoadRelaxed(SdmaTicksOf(signal).end_tick);
  use->rest = Minus(value, 1);
  ++use->outstanding;
  use->shared = use->uncounted = uncounted;
  if (uncounted) Settle(use->watch, {0, 0, TimingFlaw::kSharedSignal});
}

void SignalWatches::Retract(Handle signal, Watch* watch) {
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  SignalInUse* use = bucket.Find(signal);
  if (!use) return;
  if (use->watch == watch) use->watch = nullptr;
  use->rest = Plus(use->rest, 1);
}

bool SignalWatches::Suspend(Handle signal) {
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  SignalInUse* use = bucket.Find(signal);
  if (!use) return false;
  const bool at_rest = AtRest(*use);
  Conclude(*use);
  if (at_rest && !use->watch) {
    bucket.Erase(use);
    return false;
  }
  if (use->changes++ == 0) use->outstanding = Minus(ValueOf(signal), use->rest);
  return true;
}

void SignalWatches::AfterChange(Handle signal, std::optional<int64_t> added) {
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  // The change may have woken a thread that has destroyed the signal, and the use with it.
  SignalInUse* use = bucket.Find(signal);
  if (!use || use->changes == 0) return;
  --use->changes;
  if (added) {
    use->rest = Plus(use->rest, *added);
  } else if (use->uncounted && use->changes == 0) {
    bucket.Erase(use);
  } else {
    use->rest = Minus(ValueOf(signal), use->outstanding);
  }
}

void SignalWatches::BeforeDestroy(Handle signal) {
  NoteReset(signal);
  if (!MayBeInUse(signal)) return;
  Bucket& bucket = BucketOf(signal);
  std::lock_guard lock(bucket.mutex);
  SignalInUse* use = bucket.Find(signal);
  if (!use) return;
  Conclude(*use);
  Settle(use->watch, {0, 0, TimingFlaw::kUnfinished});
  bucket.Erase(use);
}

bool SignalWatches::Settled(Watch& watch, LockWait lock_wait) {
  Bucket& bucket = BucketOf(watch.signal);
  const auto lock = Acquire(bucket.mutex, lock_wait);
  if (!lock) return false;
  if (watch.settled) return true;
  // While the value may still be about to drop, the use stays for Begin to allow for that.
  SignalInUse* use = bucket.Find(watch.signal);
  if (Conclude(*use) && AtRest(*use)) bucket.Erase(use);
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
  for (bool& mark : unwatched_) StoreRelaxed(mark, false);
}

}  // namespace halprof::hsa
