#pragma once

#include "node/call.h"

namespace halprof {

// The addon's `launch` object, which src/record/native/addon.ts describes.
napi_value LaunchFunctions(const Values& values);

}  // namespace halprof
