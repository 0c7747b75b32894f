#include "launch/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

namespace halprof::launch {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Runs between vfork and exec, so it may change no memory, and neither allocate nor lock.
void Restore(const ProgramSetup& setup) {
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) fcntl(fd, F_SETFD, FD_CLOEXEC);
  for (const int fd : setup.descriptors) fcntl(fd, F_SETFD, 0);
  if (rlimit files; setup.open_files && getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = setup.open_files;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  for (const int number : setup.ignored_signals) signal(number, SIG_IGN);
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : setup.blocked_signals) sigaddset(&blocked, number);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

// Returns the pid, or -1. A failed exec writes its errno to `report`. After a plain fork, each page
// of Node's that is written again would cost a fault (test/bench/record.js).
[[gnu::noinline]] pid_t ForkAndExecute(const ProgramSetup& setup, char* const* arguments,
                                       char* const* environment, int report) {
  const pid_t pid = vfork();
  if (pid != 0) return pid;
  Restore(setup);
  execvpe(arguments[0], arguments, environment);
  _exit(write(report, &errno, sizeof(int)) > 0 ? 127 : 126);
}

}  // namespace

pid_t Spawn(const ProgramSetup& setup) {
  const std::vector<char*> arguments = Pointers(setup.arguments);
  const std::vector<char*> environment = Pointers(setup.environment);
  // A successful exec closes the pipe. A failed one sends its errno.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return -errno;
  Descriptor reader(ends[0]), writer(ends[1]);

  // No handler of ours may run in the child.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = ForkAndExecute(setup, arguments.data(), environment.data(), writer.get());
  int error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid < 0) return -error;

  writer = Descriptor();
  if (TEMP_FAILURE_RETRY(read(reader.get(), &error, sizeof error)) <= 0) return pid;
  TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
  return -error;
}

pid_t SpawnWitness(const std::string& path, Descriptor* socket) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return -errno;
  *socket = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  // With every signal blocked from its start, it misses none and nobody need wait for it.
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const std::vector<std::string> words = {"signal-witness", "witness"};
  char* no_variables = nullptr;
  pid_t pid;
  const int error =
      posix_spawn(&pid, path.c_str(), &files, &attributes, Pointers(words).data(), &no_variables);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error ? -error : pid;
}

}  // namespace halprof::launch
