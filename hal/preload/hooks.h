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
  // `id` is the one that the program was given.
  void (*start)(uint64_t id, const char* name);
  void (*stop)(uint64_t id);
  // As SetPaused of producer/pause.h.
  bool (*set_paused)(uint64_t thread_id, bool paused);
  // ROCr is running. Unless it has called OnLoad, that is a problem for the capture.
  void (*rocr_started)();
};

// The name under which libhalprof.so exports a `const Hooks* (*)()`.
constexpr char kHooksSymbol[] = "HalprofPreloadHooks";

}  // namespace halprof::preload
