// What libhalprof_preload.so asks of libhalprof.so. The two are built together, so this is private.
//
// The preloaded library is in every process that a recorded command starts, most of which never
// touch a GPU. So it needs only libc, and loads libhalprof.so when it first has something to say.
#pragma once

#include <cstdint>

namespace halprof::preload {

// Any thread may call these.
struct Hooks {
  void (*push)(const char* name);
  void (*pop)();
  void (*mark)(const char* name);
  // `id` is the one that ROCTx returned to the program.
  void (*start)(uint64_t id, const char* name);
  void (*stop)(uint64_t id);
  // As SetPaused of producer/pause.h.
  bool (*set_paused)(uint64_t thread_id, bool paused);
  // Says that ROCr is running. If it has not loaded the HSA tool, the capture gets a problem.
  void (*rocr_started)();
  // As BeginPreloadedCall and EndPreloadedCall of calls/hip_calls.h.
  void* (*begin_hip_call)(uint32_t function_index, const void* arguments);
  void (*end_hip_call)(void* call, int result);
};

// The name under which libhalprof.so exports a `const Hooks* (*)()`.
constexpr char kHooksSymbol[] = "HalprofPreloadHooks";

}  // namespace halprof::preload
