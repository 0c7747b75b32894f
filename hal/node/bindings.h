// The parts of the addon's exports. Each is made by the file of its name.
#pragma once

#include "node/call.h"

namespace halprof {

// src/record/native/addon.ts declares and documents these: a class and an object.
napi_value BackendBindings(Call& call);
napi_value LaunchBindings(Call& call);

// src/integrations/hip/native.ts declares these. The last two need LoadLibhalprof first.
namespace hip {
napi_value RuntimeBindings(Call& call);
napi_value TimerBindings(Call& call);
napi_value TickBindings(Call& call);
}  // namespace hip

}  // namespace halprof
