#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "generated/records.h"

namespace halprof::hsa {

// Gives the launches of one kernel the counter sets in turn. A model launches a kernel on a few
// grids in a fixed order, so plain turns could give one set only the large launches and another
// only the small ones. So each grid goes through the sets itself, from where its first launch fell.
class SetRotation {
 public:
  // The launch's set is this, modulo the number of sets.
  uint64_t TurnOf(const DispatchEvent& dispatch) {
    const uint64_t launch = launches_++;
    const Grid grid = {dispatch.grid_size[0], dispatch.grid_size[1], dispatch.grid_size[2]};
    if (const auto known = turns_.find(grid); known != turns_.end()) return ++known->second;
    if (turns_.size() < kMaxGrids) turns_.emplace(grid, launch);
    return launch;
  }

 private:
  using Grid = std::array<uint32_t, 3>;
  // Grids beyond these take plain turns.
  static constexpr size_t kMaxGrids = 256;

  uint64_t launches_ = 0;
  std::map<Grid, uint64_t> turns_;
};

}  // namespace halprof::hsa
