#include "node/hip/library.h"

#include <dlfcn.h>

#include <mutex>

namespace halprof::hip {
namespace {

Library g_library;

}  // namespace

Status LoadLibrary(const std::string& path) {
  static std::mutex mutex;
  static bool loaded = false;
  std::lock_guard lock(mutex);
  if (loaded) return {};
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) return {StatusCode::kNotFound, dlerror()};
  Status status;
  const auto bind = [&](auto*& entry, const char* name) {
    entry = reinterpret_cast<std::remove_reference_t<decltype(entry)>>(dlsym(library, name));
    if (!entry) status = {StatusCode::kIncompatible, path + " has no " + name};
  };
  bind(g_library.last_error, "halprof_last_error");
  bind(g_library.connect, "halprof_connect");
  bind(g_library.intercepting, "halprof_intercepting");
  bind(g_library.timer_create, "halprof_launch_timer_create");
  bind(g_library.timer_destroy, "halprof_launch_timer_destroy");
  bind(g_library.timer_collect, "halprof_launch_timer_collect");
  bind(g_library.launch_begin, "halprof_launch_begin");
  bind(g_library.launch_end, "halprof_launch_end");
  bind(g_library.set_tap, "halprof_internal_set_tap");
  loaded = status.ok();
  return status;
}

const Library& TheLibrary() { return g_library; }

}  // namespace halprof::hip
