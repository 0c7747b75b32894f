#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <string>
#include <vector>

#include "base/descriptor.h"

namespace halprof::launch {

// What a program starts with.
struct ProgramSetup {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::vector<int> ignored_signals;
  std::vector<int> blocked_signals;
  std::vector<int> descriptors;  // The descriptors of ours that it keeps, under the same numbers.
  rlim_t open_files = 0;         // The soft limit; 0 for ours.
};

// Starts a child in our process group, searching PATH as a shell does. Returns its pid, which the
// caller must wait for, or minus the errno of the failure.
pid_t Spawn(const ProgramSetup& setup);

// Starts halprof-launch, which is at `path`, as the witness of signals. `socket` gets the other end
// of its input and output. Returns as Spawn does.
pid_t SpawnWitness(const std::string& path, Descriptor* socket);

}  // namespace halprof::launch
