// Executables and functions, as the C API and the HSA tool both register them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/rare.h"
#include "include/halprof.h"
#include "producer/control_block.h"
#include "producer/metadata_log.h"
#include "producer/pause.h"

namespace halprof {

// An id for an executable or a command buffer. These start far above the ids of the SDK, which may
// share the process.
uint64_t NewObjectId();

// It is the same for the same code, in any process. All zero is no hash.
using CodeHash = std::array<uint64_t, 2>;

uint64_t RegisterExecutable(std::string_view name, uint32_t function_count, CodeHash hash = {});
halprof_function_t RegisterFunction(uint64_t executable_id, uint32_t ordinal,
                                    std::string_view name);
// As above, for a record that has its executable, its ordinal and whatever else is known.
halprof_function_t RegisterFunction(FunctionRecord record, std::string_view name);

// Call in a forked child: every object so far is an ancestor's.
void MarkObjectsInherited();

// Ids below this were registered before a fork. 0 in a process that is no fork.
__attribute__((visibility("hidden"))) extern uint64_t g_first_own_object;

inline bool IsInherited(uint64_t object_id) {
  return object_id < g_first_own_object && object_id != 0;
}

// Puts an ancestor's definition in this process's log. Returns a function's verdict index.
__attribute__((cold)) uint32_t CiteInherited(DefinitionKey key);

// Call before recording an event that names the command buffer.
inline void CiteCommandBuffer(uint64_t id) {
  if (IsInherited(id)) CiteInherited({id, kAbsent});
}

// Call before recording an event that names the function. True if the event is to be counted as
// filtered: the program has paused recording, or the session's filter rejects the name. Until the
// session has judged a name, records go through and it discards them itself.
inline bool IsRejected(const halprof_function_t& function) {
  if (IsPaused()) return true;
  const uint32_t index = IsInherited(function.executable_id)
                             ? CiteInherited({function.executable_id, function.ordinal})
                             : function.internal - 1;
  return USUAL(index < kVerdictCount) && LoadRelaxed(g_control.rejected[index]);
}

}  // namespace halprof
