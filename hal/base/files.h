// Reads the small files and folders of /proc and /sys. Both functions return 0 or an errno.
#pragma once

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <vector>

#include "base/descriptor.h"

namespace halprof {

// Appends the file to `text`, until that has `max_bytes`.
inline int ReadFile(const std::string& path, std::string* text, size_t max_bytes = SIZE_MAX) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return errno;
  for (char block[4096]; text->size() < max_bytes;) {
    const size_t wanted = std::min(sizeof block, max_bytes - text->size());
    const ssize_t length = TEMP_FAILURE_RETRY(read(file.get(), block, wanted));
    if (length <= 0) return length < 0 ? errno : 0;
    text->append(block, static_cast<size_t>(length));
  }
  return 0;
}

// Gives the names that do not start with a dot, shortest first, which puts numbers in order.
inline int ListFolder(const std::string& path, std::vector<std::string>* names) {
  DIR* folder = opendir(path.c_str());
  if (!folder) return errno;
  while (const dirent* entry = readdir(folder)) {
    if (entry->d_name[0] != '.') names->push_back(entry->d_name);
  }
  closedir(folder);
  std::sort(names->begin(), names->end(), [](const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  return 0;
}

}  // namespace halprof
