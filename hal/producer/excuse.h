#pragma once

#include <string>

#include "base/status.h"

namespace halprof {

// Tells a recorder that this process cannot connect to it, so that the capture does not pass for
// complete. The excuse is a symbolic link, named for the pid, whose target is the reason: making
// one needs no descriptor and no room under `ulimit -f`. src/record/session/excuses.ts reads them.
//
// It goes in the folder that HALPROF_EXCUSES names, which a descendant of the recorder can write to
// even as another user, or else in the one beside the socket.
class Excuse {
 public:
  // Call once, as the process starts recording: a later getenv could race with the program's
  // setenv.
  void ReadEnvironment();
  // For a forked child: it writes to the same folders, and has left no excuse yet.
  Excuse ForChild() const;

  void Leave(const std::string& endpoint, const Status& failure);
  // Renames the link to say that the failure is over. It is not removed, because the recorder still
  // has to learn that it missed some time.
  void Withdraw();

 private:
  std::string given_endpoint_, given_folder_;
  std::string link_;
};

}  // namespace halprof
