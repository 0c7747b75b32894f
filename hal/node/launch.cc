#include "node/launch.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>

#include "base/descriptor.h"
#include "launch/spawn.h"

namespace halprof {
namespace {

// Strings that each end with a NUL. They need not be UTF-8.
std::vector<std::string> StringsAt(const Call& call, size_t index) {
  const auto [data, size] = call.BytesAt(index);
  std::vector<std::string> strings;
  for (uint8_t* begin = data; begin < data + size; begin += strings.back().size() + 1) {
    strings.emplace_back(begin, std::find(begin, data + size, 0));
  }
  return strings;
}

napi_value Property(napi_env env, napi_value object, const char* name) {
  napi_value value = nullptr;
  napi_get_named_property(env, object, name, &value);
  return value;
}

std::vector<int> Integers(napi_env env, napi_value array) {
  uint32_t length = 0;
  napi_get_array_length(env, array, &length);
  std::vector<int> integers(length);
  for (uint32_t i = 0; i < length; ++i) {
    napi_value element = nullptr;
    napi_get_element(env, array, i, &element);
    napi_get_value_int32(env, element, &integers[i]);
  }
  return integers;
}

napi_value Spawn(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  const auto list = [&](const char* name) { return Integers(env, Property(env, call[2], name)); };
  int64_t open_files = 0;
  napi_get_value_int64(env, Property(env, call[2], "openFiles"), &open_files);
  return call.Number(launch::Spawn({StringsAt(call, 0), StringsAt(call, 1), list("ignoredSignals"),
                                    list("blockedSignals"), list("descriptors"),
                                    static_cast<rlim_t>(open_files)}));
}

napi_value Reap(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  int status = 0;
  if (waitpid(static_cast<pid_t>(call.NumberAt(0)), &status, WNOHANG) <= 0) return nullptr;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return call.Object({{"status", call.Number(signal ? 128 + signal : WEXITSTATUS(status))},
                      {"signal", call.Number(signal)}});
}

napi_value SharesGroup(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  return call.Boolean(getpgid(static_cast<pid_t>(call.NumberAt(0))) == getpgrp());
}

napi_value Release(napi_env env, napi_callback_info info) {
  const Descriptor null(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int fd : Integers(env, Call(env, info)[0])) dup3(null.get(), fd, O_CLOEXEC);
  return nullptr;
}

napi_value ExitNow(napi_env env, napi_callback_info info) {
  _exit(static_cast<int>(Call(env, info).NumberAt(0)));
}

}  // namespace

napi_value LaunchFunctions(const Values& values) {
  return values.Object({{"spawn", values.Function(Spawn)},
                        {"reap", values.Function(Reap)},
                        {"sharesGroup", values.Function(SharesGroup)},
                        {"exitNow", values.Function(ExitNow)},
                        {"release", values.Function(Release)}});
}

}  // namespace halprof
