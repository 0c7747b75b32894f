#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "generated/records.h"

namespace halprof {

// One process's dispatches that were submitted and have not finished. They are kept here, outside
// the process, so that they can be named after it dies.
//
// A dispatch passes through its ring twice. First it has the flaw kUnfinished. Then it comes with
// its ticks, or unfinished again if it never will finish: its queue or its signal was destroyed.
// Barriers and copies, here called operations, do likewise (see kOperationNote).
class Flights {
 public:
  // Notes an unfinished dispatch. False if there are too many, and it was not kept.
  bool Note(const DispatchEvent& dispatch);
  void Finish(uint64_t event_id);

  bool Note(const QueueDeviceEvent& operation);
  void FinishOperation(uint64_t event_id) { operations_.erase(event_id); }
  // Those that have not finished, which are then forgotten.
  std::vector<QueueDeviceEvent> TakeOperations();

  // Whether any may still finish.
  bool AnyRunning() const { return flights_.size() > abandoned_ || !operations_.empty(); }

  // Oldest first: at most `per_queue` of each queue, of those submitted before `before_ns`.
  std::vector<DispatchEvent> List(size_t per_queue, int64_t before_ns) const;

 private:
  struct Flight {
    DispatchEvent dispatch;
    bool abandoned;
  };

  std::unordered_map<uint64_t, Flight> flights_;
  size_t abandoned_ = 0;
  std::unordered_map<uint64_t, QueueDeviceEvent> operations_;
};

}  // namespace halprof
