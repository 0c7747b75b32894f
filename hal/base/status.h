#pragma once

#include <string>
#include <utility>

#include "generated/protocol.h"

namespace halprof {

// The outcome of an operation. A failure's message is written for the user.
struct [[nodiscard]] Status {
  StatusCode code = StatusCode::kOk;
  std::string message;

  bool ok() const { return code == StatusCode::kOk; }
};

// The failure of a system call: "<operation>: <what errno says>".
Status ErrnoStatus(const std::string& operation, int error);

}  // namespace halprof
