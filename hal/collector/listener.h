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

  // The next connection, or none. `scarce` says that the process is about to run out of
  // descriptors, so that the caller should turn it away at once and leave the rest to the sink and
  // the rings.
  Descriptor Accept(bool* scarce);

  int socket() const { return socket_.get(); }

 private:
  Descriptor socket_;
  Descriptor spare_;  // Given up when there is no other, so that nobody waits unheard.
  std::string path_;
};

}  // namespace halprof
