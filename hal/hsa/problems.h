#pragma once

#include <string>

namespace halprof::hsa {

// Logs something about this process's runtime that makes captures incomplete. Every later session
// hears of it too. Only a code's first report counts. `code` is a literal.
void ReportOnce(const char* code, const std::string& message);

}  // namespace halprof::hsa
