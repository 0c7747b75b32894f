// Executables and functions, as the C API and the HSA tool both register them.
#pragma once

#include <cstdint>
#include <string_view>

#include "include/halprof.h"
#include "producer/control_block.h"

namespace halprof {

// For an executable or a command buffer. They start far above those of the SDK, which may share
// the process.
uint64_t NewObjectId();

uint64_t RegisterExecutable(std::string_view name, uint32_t function_count);
halprof_function_t RegisterFunction(uint64_t executable_id, uint32_t ordinal,
                                    std::string_view name);

// Whether the session has said that its filter rejects the function's name. Until it has judged a
// name, records go through and it discards them itself.
inline bool IsRejected(const halprof_function_t& function) {
  const uint32_t index = function.internal - 1;
  return index < kVerdictCount && LoadRelaxed(g_control.rejected[index]);
}

}  // namespace halprof
