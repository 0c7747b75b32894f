// Prints "ready <pid>", then "got <number>" for each signal. SIGUSR1 ends it, with status 7.
// With an argument, it first moves to a process group of its own.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <initializer_list>

int main(int argc, char**) {
  if (argc > 1) setpgid(0, 0);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGUSR1}) sigaddset(&signals, number);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  setvbuf(stdout, nullptr, _IOLBF, 0);
  printf("ready %d\n", getpid());
  for (int number; sigwait(&signals, &number) == 0 && number != SIGUSR1;) {
    printf("got %d\n", number);
  }
  return 7;
}
