#pragma once

#include <cstdint>
#include <vector>

#include "collector/id_table.h"
#include "generated/records.h"

namespace halprof {

// One process's dispatches that were submitted and have not finished. They are kept here, outside
// the process, so that they can be named after it dies. Its barriers and copies, here called
// operations, are kept too. Each arrives as a note at submission and an ending at completion
// (protocol/ring.h), from which the caller has removed the tags.
class UnfinishedWork {
 public:
  // Keeps a note. False if there are too many, or its id is in use.
  bool Note(const DispatchEvent& dispatch);
  bool Note(const QueueDeviceEvent& operation);

  // Turns an ending into the whole record. False if there is none to write: its note was not kept,
  // or the dispatch never will finish, because its queue or its signal was destroyed.
  bool End(DispatchEvent& dispatch);
  bool End(QueueDeviceEvent& operation);

  // The operations that have not finished, which are then forgotten. Oldest first.
  std::vector<QueueDeviceEvent> TakeOperations();

  // Whether any may still finish.
  bool AnyRunning() const { return dispatches_.size() > abandoned_ || operations_.size() > 0; }

  // The unfinished dispatches that were submitted by `before_ns`, oldest first, and at most
  // `per_queue` of each queue.
  std::vector<DispatchEvent> List(size_t per_queue, int64_t before_ns) const;

 private:
  struct Dispatch {
    DispatchEvent dispatch;
    bool abandoned;
  };

  bool Full() const;

  IdTable<Dispatch> dispatches_;
  size_t abandoned_ = 0;
  IdTable<QueueDeviceEvent> operations_;
};

}  // namespace halprof
