// Records HIP's calls. They arrive by two routes: the functions of libhalprof_preload.so, and HIP's
// tracer callback (tracer_slot.h). A call that passes both is taken from the first, which knows its
// result and its true start. Everything here runs on the thread that makes the call.
#pragma once

#include <cstdint>

#include "calls/hip_arguments.h"

namespace halprof::calls {

// Call once before anything else here.
void PrepareHipCalls();

// Whether a call of this function would matter now. It does not inside another HIP call.
bool WantsHipCall(uint32_t function_index);
// Call just before HIP's function, if WantsHipCall. EndHipCall must follow.
void BeginHipCall(uint32_t function_index, const HipArguments& arguments);
void EndHipCall(int result);

// The preloaded library's way to do the same. Unless the first returns null, the second must follow
// with what it returned.
void* BeginPreloadedCall(uint32_t function_index, const void* arguments);
void EndPreloadedCall(void* call, int result);
// Whether any call has come that way.
bool HasPreloadedCalls();

// The function that the calling thread is in, or null.
const preload::HipFunction* CurrentHipFunction();

// Says that hsa_init is running, which is how HIP starts.
void NoteRuntimeStart();

}  // namespace halprof::calls
