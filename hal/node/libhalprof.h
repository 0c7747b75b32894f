// libhalprof.so as the addon reaches it. The addon does not link to it, so that the process has one
// copy, which ROCr may have loaded first.
#pragma once

#include <string>

#include "base/status.h"
#include "hsa/dispatch_tap.h"
#include "include/halprof.h"

namespace halprof {

struct Libhalprof {
  decltype(halprof_last_error)* last_error;
  decltype(halprof_connect)* connect;
  decltype(halprof_intercepting)* intercepting;
  decltype(halprof_launch_timer_create)* timer_create;
  decltype(halprof_launch_timer_destroy)* timer_destroy;
  decltype(halprof_launch_timer_collect)* timer_collect;
  decltype(halprof_launch_begin)* launch_begin;
  decltype(halprof_launch_end)* launch_end;
  decltype(halprof_internal_set_tap)* set_tap;

  Status Check(halprof_status_t code) const {
    return code ? Status{static_cast<StatusCode>(code), last_error()} : Status{};
  }
};

Status LoadLibhalprof(const std::string& path);
// Only once LoadLibhalprof has succeeded.
const Libhalprof& TheLibhalprof();

// Loads the library at `path` and connects it to `endpoint`, so that it is ready when ROCr asks for
// it. Fails if ROCr has already started without it.
Status ConnectInProcess(const std::string& path, const std::string& endpoint);

}  // namespace halprof
