// A signal does not say whether it was sent to one process or to its group. This process is in the
// recorder's group, and nobody signals it by its pid. So if it got the same signal as the recorder,
// that signal went to the whole group.
//
// It is started with every signal blocked. It answers each byte that it reads, a signal's number,
// with 1 if it had that signal and 0 if not. It ends when its input does.
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "launch/modes.h"

namespace halprof::launch {
namespace {

// `timeout` and systemd signal their child first, and the others a moment later.
constexpr timespec kSignalWait = {0, 50'000'000};

bool Received(int number) {
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, number);
  return TEMP_FAILURE_RETRY(sigtimedwait(&wanted, nullptr, &kSignalWait)) == number;
}

}  // namespace

int Witness() {
  prctl(PR_SET_NAME, "signal-witness");  // Signalling halprof by name must not count as the group.
  for (unsigned char byte; read(STDIN_FILENO, &byte, 1) == 1;) {
    byte = Received(byte);
    if (write(STDOUT_FILENO, &byte, 1) != 1) break;
  }
  return 0;
}

}  // namespace halprof::launch
