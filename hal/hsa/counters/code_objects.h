#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "hsa/counters/aqlprofile.h"

namespace halprof::hsa {

// The ELF files of executables, which a decoder needs beside a thread trace. Only those of traced
// kernels go into a capture.
class CodeObjects {
 public:
  // Call when an executable has been frozen. While a session traces, this copies the code objects
  // that came from memory, because the program may then free them.
  void Load(Handle executable);
  void Unload(Handle executable);
  void Clear();

  // Describes the executable's code objects on `agent` to this and every later session, and lists
  // them. `symbol` is one of its kernels, which shows whether the bytes are still those that were
  // loaded. Empty if they cannot be read.
  std::vector<Aqlprofile::CodeObject> Announce(Handle executable, uint64_t executable_id,
                                               const std::string& symbol, Handle agent,
                                               uint32_t device);

 private:
  std::mutex mutex_;
  std::map<Handle, std::map<Handle, std::string>> copies_;  // By executable and code object.
  uint64_t last_id_ = 0;
};

}  // namespace halprof::hsa
