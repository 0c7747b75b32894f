// The addon's `launch` object: what `halprof record` needs to start a program and wait for it.
#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/descriptor.h"
#include "launch/descendants.h"
#include "launch/spawn.h"
#include "node/bindings.h"

namespace halprof {
namespace {

// Splits strings that each end with a NUL. They need not be UTF-8.
std::vector<std::string> SplitAtNuls(Bytes bytes) {
  std::vector<std::string> strings;
  uint8_t* const end = bytes.data + bytes.size;
  for (uint8_t* begin = bytes.data; begin < end; begin += strings.back().size() + 1) {
    strings.emplace_back(begin, std::find(begin, end, 0));
  }
  return strings;
}

pid_t SpawnProgram(Call* call, Bytes arguments, Bytes environment, napi_value state) {
  launch::ProgramSetup setup;
  setup.arguments = SplitAtNuls(arguments);
  setup.environment = SplitAtNuls(environment);
  const auto read = [&](const char* name, auto* out) {
    FromJs(*call, call->Get(napi_get_named_property, state, name), out);
  };
  read("ignoredSignals", &setup.ignored_signals);
  read("blockedSignals", &setup.blocked_signals);
  read("descriptors", &setup.descriptors);
  read("openFiles", &setup.open_files);
  return call->failed() ? 0 : launch::Spawn(setup);
}

napi_value StartWitness(Call* call, std::string path) {
  Descriptor socket;
  const pid_t pid = launch::SpawnWitness(path, &socket);
  return pid < 0 ? nullptr : call->Object({{"pid", pid}, {"socket", socket.release()}});
}

void KillAndReap(pid_t pid) {
  if (kill(pid, SIGKILL) == 0) TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
}

// A large machine has thousands of processes, and most refuse. JavaScript would throw for each.
std::vector<pid_t> FindByEnvironment(std::string text) { return launch::FindByEnvironment(text); }

napi_value Reap(Call* call, pid_t pid) {
  int status = 0;
  if (waitpid(pid, &status, WNOHANG) <= 0) return nullptr;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return call->Object(
      {{"status", signal ? 128 + signal : WEXITSTATUS(status)}, {"signal", signal}});
}

bool SharesGroup(pid_t pid) { return getpgid(pid) == getpgrp(); }

void ReplaceWithNull(const std::vector<int>& descriptors) {
  const Descriptor null(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int fd : descriptors) dup3(null.get(), fd, O_CLOEXEC);
}

void ExitNow(int status) { _exit(status); }

}  // namespace

napi_value LaunchBindings(Call& call) {
  return call.Object({{"spawn", &SpawnProgram},
                      {"startWitness", &StartWitness},
                      {"killAndReap", &KillAndReap},
                      {"findByEnvironment", &FindByEnvironment},
                      {"reap", &Reap},
                      {"sharesGroup", &SharesGroup},
                      {"exitNow", &ExitNow},
                      {"release", &ReplaceWithNull}});
}

}  // namespace halprof
