#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "base/thread.h"
#include "generated/records.h"
#include "hsa/abi.h"
#include "hsa/handle_map.h"

namespace halprof::hsa {

// What became of a packet or a copy.
struct TickResult {
  uint64_t start_tick = 0;
  uint64_t end_tick = 0;
  // kUnfinished here means that it will never be known: the signal was destroyed in flight.
  TimingFlaw flaw = TimingFlaw::kNone;
};

// One operation's wait on a signal of the program's. SignalWatches guards it until it is settled.
struct Watch {
  Handle signal = 0;
  bool settled = false;
  TickResult outcome;
};

// Reads ticks out of the program's own completion signals, which stay in their packets so that
// the program sees what it would without us. A signal holds one pair of ticks, so they are read
// when they appear, or at the latest just before the program changes, reuses or destroys it.
//
// Ticks are an operation's own only if no other was in flight on the signal. Each one lowers the
// value by 1 as it ends, so we follow the value at which the signal will come to rest. Where a race
// leaves that in doubt we err towards "still in flight", which loses times and never swaps them.
//
// Any thread may call any method. The locks here are the innermost.
class SignalWatches {
 public:
  enum class Operation { kPacket, kCopy };

  // An operation that carries `signal` is about to be submitted. `watch` is null if nobody wants
  // its ticks, which still must not be taken for another's.
  void Begin(Handle signal, Watch* watch, Operation operation = Operation::kPacket);
  // As Begin, between sessions: no lock unless the signal is being followed.
  void BeginUnwatched(Handle signal) {
    if (MayBeInUse(signal)) Begin(signal, nullptr);
    StoreRelaxed(UnwatchedMark(signal), true);
  }
  // The runtime refused the operation of an earlier Begin.
  void Retract(Handle signal, Watch* watch);

  // The program is about to change the value. One load if nothing is using the signal. If this
  // returns true, AfterChange must follow, with the amount if the change was an addition.
  bool BeforeChange(Handle signal) { return MayBeInUse(signal) && Suspend(signal); }
  void AfterChange(Handle signal, std::optional<int64_t> added);
  // The program gives the signal a new value, so it is done with what it used it for.
  void NoteReset(Handle signal) { StoreRelaxed(UnwatchedMark(signal), false); }
  void BeforeDestroy(Handle signal);

  // Whether the watch has its outcome, after which it belongs to the caller again.
  bool Settled(Watch& watch, LockWait lock_wait);
  // Takes the watch back without touching its signal.
  void Cancel(Watch& watch);
  // Forgets every signal. There must be no watches left.
  void Clear();

 private:
  // A signal that operations may be in flight on.
  struct SignalInUse {
    Handle signal = 0;
    Watch* watch = nullptr;
    Operation operation = Operation::kPacket;
    // The signal's ticks when the latest operation was submitted.
    uint64_t start_tick = 0, end_tick = 0, sdma_end_tick = 0;
    int64_t rest = 0;         // The signal's value once all its operations have ended.
    int64_t outstanding = 0;  // Operations in flight when the program's change began.
    // The program's changes of the value that are under way. Until they end, `rest` is stale.
    int changes = 0;
    bool shared = false;     // Several operations may be in flight.
    bool uncounted = false;  // Some are from before the session, so only a value of 0 ends it.
  };

  struct Bucket {
    std::mutex mutex;
    std::vector<SignalInUse> uses;
    size_t count = 0;

    SignalInUse* Find(Handle signal);
    void Erase(SignalInUse* use);
  };

  static constexpr int kBits = 10, kMarkBits = 16;

  Bucket& BucketOf(Handle signal) { return buckets_[HashHandle(signal, kBits)]; }
  bool MayBeInUse(Handle signal) { return LoadRelaxed(BucketOf(signal).count) != 0; }
  bool& UnwatchedMark(Handle signal) { return unwatched_[HashHandle(signal, kMarkBits)]; }
  // The slow path of BeforeChange.
  bool Suspend(Handle signal);
  // Whether the signal's value shows that all its operations have ended.
  static bool AtRest(const SignalInUse& use);
  // Whether the signal's operations have all written their ticks. If so, settles the watch.
  static bool Conclude(SignalInUse& use);
  static void Settle(Watch*& watch, const TickResult& outcome);

  Bucket buckets_[1 << kBits];
  // Set for a signal that was submitted between sessions and has not been reset since.
  bool unwatched_[1 << kMarkBits] = {};
};

}  // namespace halprof::hsa
