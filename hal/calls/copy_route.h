// Which way a copy goes. HIP goes by where the memory is and not by what its caller says, so we do
// too.
#pragma once

#include <cstdint>

#include "calls/hip_arguments.h"
#include "generated/records.h"

namespace halprof::calls {

struct MemoryPlace {
  // False for memory that the runtime does not know: pageable memory, and some virtual memory.
  bool known = false;
  uint32_t device = kAbsent;  // kAbsent for the host.
};

// Asks the runtime. The HSA tool sets one while ROCr runs, and null afterwards.
using MemoryLocator = MemoryPlace (*)(const void* address);
void SetMemoryLocator(MemoryLocator locator);

struct CopyRoute {
  CopyDirection direction;
  uint32_t device;   // The source's GPU, or else the destination's, or else kAbsent.
  bool to_pageable;  // The destination is host memory that the device cannot reach.
};

CopyRoute RouteOf(const CopyEnd& to, const CopyEnd& from);

}  // namespace halprof::calls
