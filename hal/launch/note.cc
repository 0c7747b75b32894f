// A recorded program should inherit what `halprof` itself was started with, but the shell and Node
// change that. This saves it in variables, which the recorder reads back:
//
//   HALPROF_INHERITED      ignored signals;blocked signals;descriptors;soft limit on open files
//   HALPROF_INHERITED_<n>  NAME=value, which the shell dropped or changed, or NAME, which it added
#include <dirent.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

#include "generated/protocol.h"
#include "launch/modes.h"

namespace halprof::launch {
namespace {

void Export(const std::string& name, const std::string& value) {
  std::string quoted;
  for (const char c : value) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  printf("export %s='%s'\n", name.c_str(), quoted.c_str());
}

void Add(std::string* list, int number) {
  list->append(list->empty() ? "" : ",").append(std::to_string(number));
}

std::string Signals() {
  std::string ignored, blocked;
  sigset_t mask;
  sigprocmask(SIG_BLOCK, nullptr, &mask);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) != 0) continue;
    if (action.sa_handler == SIG_IGN) Add(&ignored, number);
    if (sigismember(&mask, number)) Add(&blocked, number);
  }
  return ignored + ";" + blocked;
}

// Whether the shell was started with a standard output. Ours is the pipe that the shell reads from,
// and the shell has that pipe as descriptor 1 only if that number was free.
bool HasOutput(const std::string& shell) {
  struct stat ours, theirs;
  return stat((shell + "/fd/1").c_str(), &theirs) == 0 && fstat(STDOUT_FILENO, &ours) == 0 &&
         (ours.st_dev != theirs.st_dev || ours.st_ino != theirs.st_ino);
}

std::string Descriptors(DIR* folder, const std::string& shell) {
  std::string open;
  while (const dirent* entry = readdir(folder)) {
    const int fd = atoi(entry->d_name);
    if (entry->d_name[0] == '.' || fd == dirfd(folder)) continue;
    if (fd != STDOUT_FILENO || HasOutput(shell)) Add(&open, fd);
  }
  return open;
}

std::string NameOf(const std::string& entry) { return entry.substr(0, entry.find('=')); }

void ExportEnvironmentChanges(const std::string& shell) {
  std::ifstream file(shell + "/environ");
  if (!file) return;
  // The shell may change these between starting us and starting Node, so they are always restored.
  std::set<std::string> added = {"_", "SHLVL"}, kept;
  for (char** entry = environ; *entry; ++entry) {
    if (added.insert(NameOf(*entry)).second) kept.insert(*entry);
  }
  int count = 0;
  const auto note = [&](const std::string& change) {
    Export(kInheritedVariable + ("_" + std::to_string(count++)), change);
  };
  for (std::string entry; std::getline(file, entry, '\0');) {
    added.erase(NameOf(entry));
    if (!kept.count(entry)) note(entry);
  }
  for (const std::string& name : added) note(name);
}

}  // namespace

int Note(const char* shell_pid) {
  const std::string shell = std::string("/proc/") + shell_pid;
  DIR* folder = opendir("/proc/self/fd");
  rlimit files;
  if (!folder || getrlimit(RLIMIT_NOFILE, &files) != 0) return 1;
  Export(kInheritedVariable,
         Signals() + ";" + Descriptors(folder, shell) + ";" + std::to_string(files.rlim_cur));
  closedir(folder);
  ExportEnvironmentChanges(shell);
  return 0;
}

}  // namespace halprof::launch
