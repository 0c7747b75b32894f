#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "base/atomic.h"
#include "base/thread.h"

namespace halprof::hsa {

// How soon the next round is needed.
enum class PollPace {
  kQuiet,   // No packet has come since the last round.
  kBusy,    // Some have.
  kSoon,    // Some wait to be polled, but the device has others to run first.
  kUrgent,  // The program's packets start only when they are polled.
};

// The thread that runs `round` every few milliseconds. A round records the work that has finished,
// which submitters, flushes and exit also do.
//
// In three cases the program's progress depends on this thread. If the program writes doorbells
// without the API, a round is what passes its packets on to the device. And a packet that a
// RereadGuard or a Detour holds, unless its thread submits again, waits until a round releases it.
class Poller {
 public:
  explicit Poller(std::function<PollPace()> round) : round_(std::move(round)) {}

  // Starts polling. Costs one atomic load when already polling, so a submitter may call it. If the
  // thread cannot be started, polling() stays false.
  void Resume();
  // Stops polling until the next Resume. It does not wait for a round that is under way.
  void Pause();
  bool polling() const { return LoadRelaxed(polling_); }
  // Brings the next round forward, as if the last had returned kUrgent.
  void Hurry();

 private:
  void Run();

  const std::function<PollPace()> round_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool polling_ = false;
  bool hurried_ = false;  // Cleared before each round.
  Thread thread_;
};

}  // namespace halprof::hsa
