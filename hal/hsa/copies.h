#pragma once

#include <cstdint>
#include <mutex>

#include "hsa/flight_list.h"

namespace halprof::hsa {

// The program's asynchronous copies. They run on the runtime's own queues, which we never see, so
// they are timed through the program's completion signals alone.
class Copies {
 public:
  explicit Copies(SignalWatches& watches);

  struct Copy {
    uint32_t device;  // Whose engine and clock it uses. kAbsent if the host does the work.
    uint64_t bytes;
    Handle signal;
    uint32_t wait_count;
    CopyDirection direction = CopyDirection::kNone;
    // Set by Begin.
    int64_t time_ns = 0;
    FlightList::Flight* flight = nullptr;
  };
  // These bracket the runtime's call, which may block, and so is made without the lock.
  void Begin(Copy& copy);
  void End(const Copy& copy, bool accepted);
  // Records `count` copies with no device, size or time.
  void RecordUntimed(uint32_t count);

  void HarvestAll(LockWait lock_wait);
  // The runtime is shutting down.
  void Abandon();

 private:
  SignalWatches& watches_;
  std::mutex mutex_;
  FlightList flights_;
};

}  // namespace halprof::hsa
