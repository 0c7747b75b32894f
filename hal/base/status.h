#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace halprof {

// IREE's status numbers, as in src/base/errors.ts.
enum class StatusCode : uint32_t {
  kOk = 0,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
  kIncompatible = 18,
};

// The outcome of an operation. A failure's message is written for the user.
struct [[nodiscard]] Status {
  StatusCode code = StatusCode::kOk;
  std::string message;

  bool ok() const { return code == StatusCode::kOk; }
};

// The failure of a system call: "<operation>: <what errno says>".
Status ErrnoStatus(const std::string& operation, int error);

}  // namespace halprof
