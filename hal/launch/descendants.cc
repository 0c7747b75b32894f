#include "launch/descendants.h"

#include <unistd.h>

#include <chrono>
#include <iterator>
#include <memory>
#include <sstream>
#include <string_view>

#include "base/files.h"

namespace halprof::launch {
namespace {

// Linux allows no more for arguments and environment together.
constexpr size_t kMaxEnvironmentBytes = 6 << 20;
// An exec takes about a millisecond. One that is stuck, say on a network file, must not hold us.
constexpr std::chrono::seconds kPatience{1};

// Fields of /proc/PID/stat, numbered as in proc(5).
enum StatField { kState = 3, kVirtualBytes = 23, kCodeStart = 26, kEnvStart = 50, kEnvEnd = 51 };

// Whether an environment that has just read as empty may not be. During an exec the new image has
// none at first, and the start of its code is set only once it has.
bool MayHaveEnvironment(const std::string& folder) {
  std::string stat;
  ReadFile(folder + "/stat", &stat);
  std::istringstream after_name(stat.substr(stat.rfind(')') + 1));
  std::vector<std::string> fields(kState);
  fields.insert(fields.end(), std::istream_iterator<std::string>(after_name), {});
  if (fields.size() <= kEnvEnd || fields[kVirtualBytes] == "0") return false;
  return fields[kCodeStart] == "0" || fields[kEnvStart] != fields[kEnvEnd];
}

// Takes one read, because an exec between two would cut it short. Returns -1 if it is refused.
ssize_t ReadEnvironment(const std::string& folder, char* into) {
  const Descriptor file(open((folder + "/environ").c_str(), O_RDONLY | O_CLOEXEC));
  return file ? TEMP_FAILURE_RETRY(read(file.get(), into, kMaxEnvironmentBytes)) : -1;
}

}  // namespace

std::vector<pid_t> FindByEnvironment(const std::string& text) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  const std::unique_ptr<char[]> environment(new char[kMaxEnvironmentBytes]);
  std::vector<std::string> names;
  ListFolder("/proc", &names);
  std::vector<pid_t> pids;
  for (const std::string& name : names) {
    const pid_t pid = atoi(name.c_str());
    if (pid <= 0) continue;
    const std::string folder = "/proc/" + name;
    ssize_t length;
    while ((length = ReadEnvironment(folder, environment.get())) == 0 &&
           MayHaveEnvironment(folder) && std::chrono::steady_clock::now() < deadline) {
      usleep(200);
    }
    if (length <= 0) continue;
    const std::string_view found(environment.get(), static_cast<size_t>(length));
    if (found.find(text) != found.npos) pids.push_back(pid);
  }
  return pids;
}

}  // namespace halprof::launch
