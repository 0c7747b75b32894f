// What HIP's calls tell of memory that ROCr's do not: which blocks HIP takes for itself, and which
// it gives the program without asking ROCr. Everything here runs on the thread that makes the call.
#pragma once

#include <cstdint>

#include "calls/hip_arguments.h"

namespace halprof::calls {

// Hears of the blocks that ROCr does not see. The HSA tool sets one while ROCr runs.
struct HipBlockListener {
  // `flag` is kPartOfPool or kManagedMemory.
  void (*allocated)(const void* address, uint64_t bytes, MemoryFlag flag);
  // Hears of every free. `start_ns` is when its call began.
  void (*freed)(const void* address, int64_t start_ns);
};
void SetHipBlockListener(const HipBlockListener* listener);

// Whether the function's calls are followed between sessions too.
constexpr bool ChangesMemory(const preload::HipFunction& function) {
  return function.kind == CallKind::kAllocate || function.kind == CallKind::kFree;
}

// Call around each function that ChangesMemory.
void BeginMemoryCall(const preload::HipFunction& function, const HipArguments& arguments);
void EndMemoryCall(const preload::HipFunction& function, int result);
// Says that hsa_init is running.
void NoteStartInMemoryCall();

// The flag for a block that ROCr has just given this thread: kRuntimeOwned, kManagedMemory or 0.
uint32_t ClaimBlock(uint64_t bytes, bool on_host);

}  // namespace halprof::calls
