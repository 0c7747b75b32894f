#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "collector/backlog.h"

namespace halprof {

// Batches on their way from the backlog to the session, and their memory on its way back. This has
// a lock of its own because in a flood the collector's is nearly always held, and a session that
// waited for it would fall further behind (test/bench/record.js).
class CutBatches {
 public:
  void Add(std::vector<Batch> batches) {
    std::lock_guard lock(mutex_);
    for (Batch& batch : batches) waiting_.push_back(std::move(batch));
  }

  // Passes the next batch to `use`, without the lock. False if there is none.
  bool Take(const std::function<void(const Batch&)>& use) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return false;
    Batch batch = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    use(batch);
    lock.lock();
    taken_.push_back(std::move(batch));
    return true;
  }

  // Gives back the memory of the batches that have been taken.
  void Recycle(Backlog& backlog) {
    std::unique_lock lock(mutex_);
    std::vector<Batch> taken = std::exchange(taken_, {});
    lock.unlock();
    for (Batch& batch : taken) backlog.Recycle(std::move(batch));
  }

  // Frees them all, for a backlog that is being reset.
  void Clear() {
    std::lock_guard lock(mutex_);
    waiting_.clear();
    taken_.clear();
  }

 private:
  std::mutex mutex_;
  std::deque<Batch> waiting_;
  std::vector<Batch> taken_;
};

}  // namespace halprof
