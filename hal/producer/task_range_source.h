// For libhalprof_python.so, which is built with the library. It is no part of halprof.h.
#pragma once

#include <cstdint>

// Lets tasks take turns on a thread, as coroutines do. `source` returns the id, from
// halprof_range_begin, of the innermost range of the calling thread's running task, or 0.
// Dispatches and new ranges are then inside that range. It is called on any thread, inside
// launches, so it must not block or call the C API. A process has one source.
extern "C" __attribute__((visibility("default"))) void halprof_internal_set_task_range_source(
    uint64_t (*source)(void));
