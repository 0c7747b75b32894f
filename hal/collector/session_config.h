#pragma once

#include <cstdint>
#include <string>

#include "generated/records.h"

namespace halprof {

struct SessionConfig {
  uint64_t types = 0;          // A bit for each wanted ChunkType.
  uint32_t ring_capacity = 0;  // In slots, a power of two; 0 for automatic.
  size_t max_buffer_bytes = 0;
  std::string filter;  // Opaque here: JavaScript threads fetch it to filter for themselves.
  std::string counter_plan = {};  // Opaque too: native producers get it in their control blocks.

  bool Wants(ChunkType type) const {
    return static_cast<uint32_t>(type) < 64 && (types >> static_cast<uint32_t>(type) & 1);
  }
};

}  // namespace halprof
