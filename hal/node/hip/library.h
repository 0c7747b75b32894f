// libhalprof.so as the addon reaches it. The process has one copy, which ROCr may have loaded.
#pragma once

#include <string>

#include "base/status.h"
#include "hsa/dispatch_tap.h"
#include "include/halprof.h"

namespace halprof::hip {

struct Library {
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

Status LoadLibrary(const std::string& path);
// Only once LoadLibrary has succeeded.
const Library& TheLibrary();

}  // namespace halprof::hip
