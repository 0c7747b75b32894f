#pragma once

#include <string>

#include "base/status.h"

namespace halprof {

// Loads the libhalprof.so at `library` into this process and connects it to `endpoint`, so that it
// is ready when ROCr asks for it. Fails if ROCr has already started without it.
Status ConnectInProcess(const std::string& library, const std::string& endpoint);

}  // namespace halprof
