#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "base/thread.h"
#include "generated/records.h"
#include "hsa/abi.h"
#include "hsa/handle_map.h"

namespace halprof::hsa {

// What became of a packet.
struct Outcome {
  uint64_t start_tick = 0;
  uint64_t end_tick = 0;
  // kUnfinished here means that it will never be known: the signal was destroyed in flight.
  TimingFlaw flaw = TimingFlaw::kNone;
};

// One packet's wait on a signal of the program's. SignalWatches guards it until it is settled.
struct Watch {
  Handle signal = 0;
  bool settled = false;
  Outcome outcome;
};

// Reads ticks out of the program's own completion signals, which stay in their packets so that
// the program sees what it would without us. A signal holds one pair of ticks, so they are read
// when they appear, or at the latest just before the program changes, reuses or destroys it.
//
// Any thread may call any method. The locks here are the innermost.
class SignalWatches {
 public:
  // A packet that carries `signal` is about to be published. `watch` is null if nobody wants its
  // ticks, which still must not be taken for another packet's.
  void Begin(Handle signal, Watch* watch);

  enum class Change { kAdjust, kReplace, kDestroy };
  // The program is about to change the signal. One load if no packet is using it.
  void BeforeChange(Handle signal, Change change) {
    if (MayBeInUse(signal)) ApplyChange(signal, change);
  }
  bool MayBeInUse(Handle signal) { return LoadRelaxed(BucketOf(signal).count) != 0; }

  // Whether the watch has its outcome, after which it belongs to the caller again.
  bool Settled(Watch& watch, Patience patience);
  // Takes the watch back without touching its signal.
  void Cancel(Watch& watch);
  // Forgets every signal. There must be no watches left.
  void Clear();

 private:
  // A signal as it was when its latest packet was published.
  struct Use {
    Handle signal;
    Watch* watch;
    uint64_t start_tick;
    uint64_t end_tick;
    int64_t value;
    bool value_changed;  // By the program, so a lower value no longer means that the packet ended.
    bool shared;         // By packets in flight, until it reaches 0 or is given a new value.
  };

  struct Bucket {
    std::mutex mutex;
    std::vector<Use> uses;
    size_t count = 0;

    Use* Find(Handle signal);
    void Erase(Use* use);
  };

  static constexpr int kBits = 10;

  Bucket& BucketOf(Handle signal) { return buckets_[HashHandle(signal, kBits)]; }
  void ApplyChange(Handle signal, Change change);
  // Whether the signal's packets have all ended. If so, settles the watch.
  static bool Conclude(Use& use);
  static void Settle(Watch*& watch, const Outcome& outcome);

  Bucket buckets_[1 << kBits];
};

}  // namespace halprof::hsa
