#pragma once

#include "node/call.h"

namespace halprof {

// The addon's `launch` object, which src/native/addon.ts describes.
napi_value LaunchFunctions(const Values& values);

}  // namespace halprof
