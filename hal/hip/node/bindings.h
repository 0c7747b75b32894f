// What the addon exports for src/hip/native.ts.
#pragma once

#include "node/call.h"

namespace halprof::hip {

// Devices, modules, memory, streams, events and launches.
napi_value RuntimeBindings(const Values& values);

inline napi_value Bindings(const Values& values) {
  return values.Object({{"runtime", RuntimeBindings(values)}});
}

}  // namespace halprof::hip
