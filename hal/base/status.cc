#include "base/status.h"

#include <cerrno>
#include <cstring>

namespace halprof {
namespace {

StatusCode CodeOf(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR:
      return StatusCode::kNotFound;
    case EACCES:
    case EPERM:
    case EROFS:
      return StatusCode::kPermissionDenied;
    case EEXIST:
    case EADDRINUSE:
      return StatusCode::kAlreadyExists;
    case EFBIG:
    case EMFILE:
    case ENFILE:
    case ENOMEM:
    case ENOSPC:
      return StatusCode::kResourceExhausted;
    case EAGAIN:
    case ECONNREFUSED:
    case EPIPE:
      return StatusCode::kUnavailable;
    default:
      return StatusCode::kInternal;
  }
}

}  // namespace

Status ErrnoStatus(const std::string& operation, int error) {
  return {CodeOf(error), operation + ": " + std::strerror(error)};
}

}  // namespace halprof
