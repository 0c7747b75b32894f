#include "node/libhalprof.h"

#include <mutex>

#include "base/libraries.h"

namespace halprof {
namespace {

Libhalprof g_libhalprof;

// Asks every loaded copy of ROCr for its version, which it refuses to give before hsa_init.
bool HsaHasStarted() {
  for (const std::string& path : LoadedLibraries({"libhsa-runtime64"})) {
    const auto get_info = FindFunction<int(int, void*)>(path, "hsa_system_get_info");
    constexpr int kVersionMajor = 0;
    uint16_t version;
    if (get_info && get_info(kVersionMajor, &version) == 0) return true;
  }
  return false;
}

}  // namespace

Status LoadLibhalprof(const std::string& path) {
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
  bind(g_libhalprof.last_error, "halprof_last_error");
  bind(g_libhalprof.connect, "halprof_connect");
  bind(g_libhalprof.intercepting, "halprof_intercepting");
  bind(g_libhalprof.timer_create, "halprof_launch_timer_create");
  bind(g_libhalprof.timer_destroy, "halprof_launch_timer_destroy");
  bind(g_libhalprof.timer_collect, "halprof_launch_timer_collect");
  bind(g_libhalprof.launch_begin, "halprof_launch_begin");
  bind(g_libhalprof.launch_end, "halprof_launch_end");
  bind(g_libhalprof.set_tap, "halprof_internal_set_tap");
  loaded = status.ok();
  return status;
}

const Libhalprof& TheLibhalprof() { return g_libhalprof; }

Status ConnectInProcess(const std::string& path, const std::string& endpoint) {
  if (Status status = LoadLibhalprof(path); !status.ok()) return status;
  if (HsaHasStarted() && !g_libhalprof.intercepting()) {
    return {StatusCode::kFailedPrecondition,
            "HSA has already started in this process, so its queues cannot be intercepted: call "
            "openDevice({ intercept: true }) before anything uses ROCm, or start Node with "
            "HSA_TOOLS_LIB=" +
                path};
  }
  return g_libhalprof.Check(g_libhalprof.connect(endpoint.c_str()));
}

}  // namespace halprof
