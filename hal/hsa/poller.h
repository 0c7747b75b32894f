#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "base/atomic.h"
#include "base/thread.h"

namespace halprof::hsa {

// How soon the next round is needed.
enum class Pace {
  kQuiet,   // No packet has come since the last round.
  kBusy,    // Some have.
  kUrgent,  // The program's packets start only when they are polled.
};

// The thread that looks for finished work. Nothing in the program waits for it, unless the program
// writes doorbells without the API, or a RereadGuard holds a packet. Without it, submitters,
// flushes and exit still harvest it all.
class Poller {
 public:
  explicit Poller(std::function<Pace()> round) : round_(std::move(round)) {}

  // Starts the thread if need be. One load if it is polling already.
  void Resume();
  // There is nothing to poll. A round may still be under way.
  void Pause();
  bool polling() const { return LoadRelaxed(polling_); }
  // Brings the next round forward, as if the last had returned kUrgent.
  void Hurry();

 private:
  void Run();

  const std::function<Pace()> round_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool polling_ = false;
  bool hurried_ = false;  // Cleared before each round.
  Thread thread_;
};

}  // namespace halprof::hsa
