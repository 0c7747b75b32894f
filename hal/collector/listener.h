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

  // Returns the next connection, or none. Sets `scarce` if the process is about to run out of
  // descriptors. The caller should then refuse the connection, so that the sink and the rings can
  // have the last ones.
  Descriptor Accept(bool* scarce);

  int socket() const { return socket_.get(); }

 private:
  Descriptor socket_;
  // Closed when descriptors run out, so that a waiting producer can still be accepted and told why
  // it is refused.
  Descriptor spare_;
  std::string path_;
};

}  // namespace halprof
