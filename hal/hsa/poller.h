#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "base/thread.h"

namespace halprof::hsa {

// The thread that looks for finished work. Nothing in the program waits for it, unless the program
// writes doorbells without the API. Without it, submitters, flushes and exit still harvest it all.
class Poller {
 public:
  // `round` returns true if the program needs it to come again soon.
  explicit Poller(std::function<bool()> round) : round_(std::move(round)) {}

  // Starts the thread if need be. One load if it is polling already.
  void Resume();
  // There is nothing to poll. A round may still be under way.
  void Pause();

 private:
  void Run();

  const std::function<bool()> round_;
  std::mutex mutex_;
  std::condition_variable resumed_;
  bool polling_ = false;
  Thread thread_;
};

}  // namespace halprof::hsa
