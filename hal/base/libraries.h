// Finds the shared libraries that this process has loaded, and their functions.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace halprof {

// The loaded libraries whose path contains one of `names`, in load order. Takes the loader's lock.
inline std::vector<std::string> LoadedLibraries(std::initializer_list<const char*> names) {
  std::vector<std::string> paths;
  auto add_if_named = [&](const char* path) {
    const auto in_path = [path](const char* name) { return std::strstr(path, name); };
    if (std::any_of(names.begin(), names.end(), in_path)) paths.push_back(path);
    return 0;
  };
  const auto visit = [](dl_phdr_info* info, size_t, void* add) {
    return (*static_cast<decltype(add_if_named)*>(add))(info->dlpi_name);
  };
  dl_iterate_phdr(visit, &add_if_named);
  return paths;
}

inline std::string FileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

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
