#include "node/in_process.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <vector>

#include "include/halprof.h"

namespace halprof {
namespace {

template <typename Function>
Function* Find(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

// Asks every loaded copy of ROCr: it answers HSA_STATUS_ERROR_NOT_INITIALIZED before hsa_init.
bool HsaHasStarted() {
  std::vector<std::string> paths;
  const auto collect = [](dl_phdr_info* info, size_t, void* list) {
    if (std::strstr(info->dlpi_name, "libhsa-runtime64")) {
      static_cast<std::vector<std::string>*>(list)->push_back(info->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(collect, &paths);
  bool started = false;
  for (const std::string& path : paths) {
    void* runtime = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!runtime) continue;
    const auto get_info = Find<int(int, void*)>(runtime, "hsa_system_get_info");
    constexpr int kVersionMajor = 0;
    uint16_t version;
    started = started || (get_info && get_info(kVersionMajor, &version) == 0);
    dlclose(runtime);
  }
  return started;
}

}  // namespace

Status ConnectInProcess(const std::string& path, const std::string& endpoint) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) return {StatusCode::kNotFound, dlerror()};
  if (HsaHasStarted() && !Find<decltype(halprof_intercepting)>(library, "halprof_intercepting")()) {
    return {StatusCode::kFailedPrecondition,
            "HSA has already started in this process, so its queues cannot be intercepted: call "
            "openDevice({ intercept: true }) before anything uses ROCm, or start Node with "
            "HSA_TOOLS_LIB=" +
                path};
  }
  const int code = Find<decltype(halprof_connect)>(library, "halprof_connect")(endpoint.c_str());
  if (code == 0) return {};
  return {static_cast<StatusCode>(code),
          Find<decltype(halprof_last_error)>(library, "halprof_last_error")()};
}

}  // namespace halprof
