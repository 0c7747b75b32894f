#include "launch/spawn.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "base/descriptor.h"

namespace halprof::launch {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Runs between fork and exec, so it may neither allocate nor lock.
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
  const pid_t pid = fork();
  int error = errno;
  if (pid == 0) {
    Restore(setup);
    execvpe(arguments[0], arguments.data(), environment.data());
    error = errno;
    _exit(write(writer.get(), &error, sizeof error) > 0 ? 127 : 126);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid < 0) return -error;

  writer = Descriptor();
  if (TEMP_FAILURE_RETRY(read(reader.get(), &error, sizeof error)) <= 0) return pid;
  TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
  return -error;
}

}  // namespace halprof::launch
