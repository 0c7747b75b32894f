#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace halprof::launch {

// The processes that have `text` in their environment, even those that are in the middle of an
// exec.
std::vector<pid_t> FindByEnvironment(const std::string& text);

}  // namespace halprof::launch
