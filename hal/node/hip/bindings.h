// What the addon exports for src/integrations/hip/native.ts.
#pragma once

#include "node/call.h"

namespace halprof::hip {

// Devices, modules, memory, streams, events and launches.
napi_value RuntimeBindings(const Values& values);
// These two need libhalprof.so, which the runtime's `loadLibrary` loads.
napi_value TimerBindings(const Values& values);
napi_value TickBindings(const Values& values);

inline napi_value Bindings(const Values& values) {
  return values.Object({{"runtime", RuntimeBindings(values)},
                        {"timer", TimerBindings(values)},
                        {"ticks", TickBindings(values)}});
}

}  // namespace halprof::hip
