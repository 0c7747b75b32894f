#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "generated/records.h"

namespace halprof {

// One process's dispatches that were submitted and have not finished. They are kept here, outside
// the process, so that they can be named after it dies. So are barriers and copies, here called
// operations. Each comes as a note and then an ending (protocol/ring.h), less their tags.
class Flights {
 public:
  // False if it was not kept: there are too many, or its id is in use.
  bool Note(const DispatchEvent& dispatch);
  bool Note(const QueueDeviceEvent& operation);

  // Turns an ending into the whole record. False if there is none to write: its note was not kept,
  // or the dispatch never will finish, because its queue or its signal was destroyed.
  bool End(DispatchEvent& dispatch);
  bool End(QueueDeviceEvent& operation);

  // The operations that have not finished, which are then forgotten.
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

  bool Full() const;

  std::unordered_map<uint64_t, Flight> flights_;
  size_t abandoned_ = 0;
  std::unordered_map<uint64_t, QueueDeviceEvent> operations_;
};

}  // namespace halprof
