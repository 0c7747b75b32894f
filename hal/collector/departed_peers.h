#pragma once

#include <cstdint>
#include <vector>

#include "collector/backlog.h"
#include "collector/peer.h"

namespace halprof {

// The last reports of peers that have gone, kept until the session's next cut. While the sink fails
// there is no cut, and processes may come and go without end. So past a budget a peer is released
// whole: its names are forgotten, and its records are counted as dropped under kReleasedSource.
class DepartedPeers {
 public:
  explicit DepartedPeers(Backlog& backlog) : backlog_(backlog) {}

  void Add(Peer& peer, size_t budget_bytes);
  // Appends the reports, and one for kReleasedSource if any peer was released. Then forgets all.
  void Take(std::vector<SourceReport>* reports);

  size_t bytes() const { return bytes_; }

 private:
  Backlog& backlog_;
  std::vector<SourceReport> reports_;
  size_t bytes_ = 0;
  uint64_t released_ = 0;
};

}  // namespace halprof
