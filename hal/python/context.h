// Keeps Python's innermost range in a context variable, so that each thread, asyncio task and
// greenlet has its own, and a new task starts inside the ranges of the one that made it.
#pragma once

#include <atomic>
#include <cstdint>

#include "python/abi.h"

namespace halprof::python {

// One entry into a `with` block. A context keeps pointing at a scope that has been closed, and
// whoever reads it passes over such scopes. That makes leaving cheap, and valid in any order.
struct Scope {
  std::atomic<uint32_t> references;
  std::atomic<bool> open;
  uint64_t range_id;  // 0 if it was not recorded.
  const void* owner;  // The object that was entered. Only compared.
  Scope* outer;       // Holds a reference.
};

// Drops a reference. `scope` may be null.
void Release(Scope* scope);

// `scope`, or the nearest around it that is open, or null.
Scope* FirstOpen(Scope* scope);

// Makes libhalprof.so ask the running context for its range. False if this interpreter's contexts
// cannot be read. Like the two below, it needs the GIL.
bool FollowContexts();

// The running context's innermost open scope, or null. The context keeps it alive.
Scope* InnermostScope();

// Makes a new scope the running context's innermost, and gives the caller a reference to it.
// Returns null, with a Python error set, if memory is short.
Scope* OpenScope(uint64_t range_id, const void* owner);

// Must be called before the interpreter frees the state of threads that are still running.
void StopFollowingContexts();

}  // namespace halprof::python
