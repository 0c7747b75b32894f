#pragma once

#include <sys/types.h>

#include <string>

#include "base/descriptor.h"
#include "base/status.h"

namespace halprof {

// A Unix socket that only its owner can connect to. It removes its file when destroyed.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  ~Listener();

  // Replaces a socket that a dead recorder left behind, and nothing else.
  Status Open(const std::string& path);

  int socket() const { return socket_.get(); }

 private:
  Descriptor socket_;
  std::string path_;
};

}  // namespace halprof
