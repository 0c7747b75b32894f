// Finds other libraries' functions. Any thread may call these, and none changes errno.
#pragma once

#include "preload/hooks.h"

#define PRELOAD_EXPORT extern "C" __attribute__((visibility("default")))

namespace halprof::preload {

using Dlsym = void*(void* library, const char* symbol);
// The dlsym that ours stands in front of: libc's, or that of a later entry of LD_PRELOAD.
Dlsym* NextDlsym();

// Loads the libhalprof.so beside this library. Null if that fails.
const Hooks* LoadHooks();

// The definition of `symbol` that the code at `caller` would have reached without us, even in a
// library that was opened with RTLD_LOCAL. With `pin`, its library is never unloaded. May be null.
void* FindHidden(const char* symbol, const void* caller, bool pin);

// Whether a library after us in the global scope has `symbol`, so that all code would reach that
// one.
bool IsInGlobalScope(const char* symbol);

struct AddressRange {
  uintptr_t begin, end;
};
// The loaded segment that holds `address`. For generated code, which is in none, its page.
AddressRange SegmentAround(const void* address);

// `symbol` in a loaded library whose path contains `name`, or null.
void* FindInLibrary(const char* name, const char* symbol);

}  // namespace halprof::preload
