// Finds the shared libraries that this process has loaded, and their functions.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdlib>
#include <string>
#include <vector>

namespace halprof {

// The loaded libraries whose path contains `name`, in load order. Takes the loader's lock.
inline std::vector<std::string> LoadedLibraries(const char* name) {
  std::vector<std::string> all, matching;
  const auto add = [](dl_phdr_info* info, size_t, void* paths) {
    static_cast<std::vector<std::string>*>(paths)->push_back(info->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &all);
  for (const std::string& path : all) {
    if (path.find(name) != std::string::npos) matching.push_back(path);
  }
  return matching;
}

// `path` with its symbolic links followed, or unchanged if that fails.
inline std::string ResolvedPath(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) ? resolved : path;
}

// A function of the library at `path`, or of one that it needs. Null if the library is not loaded.
template <typename Function>
Function* FindFunction(const std::string& path, const char* name) {
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return nullptr;
  void* function = dlsym(library, name);
  dlclose(library);
  return reinterpret_cast<Function*>(function);
}

}  // namespace halprof
