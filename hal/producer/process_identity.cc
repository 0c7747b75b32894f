#include "producer/process_identity.h"

#include <fcntl.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/descriptor.h"
#include "generated/protocol.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

// The program and its first argument, such as `python serve.py`, or a title that it set itself.
// Other arguments stay out of a capture, as they can hold secrets.
std::string Title() {
  char text[512];
  const Descriptor file(open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC));
  const ssize_t length = file ? read(file.get(), text, sizeof text - 1) : 0;
  if (length <= 0) return "";
  text[length] = 0;
  std::string title = text;
  const char* argument = text + std::min(title.size() + 1, static_cast<size_t>(length));
  if (*argument && *argument != '-') title.append(" ").append(argument);
  return title;
}

}  // namespace

uint32_t RankFromEnvironment() {
  for (const char* name : kRankVariables) {
    const char* text = getenv(name);
    if (!text || *text < '0' || *text > '9') continue;
    char* end;
    const unsigned long long rank = strtoull(text, &end, 10);
    if (*end == 0 && rank < kAbsent) return static_cast<uint32_t>(rank);
  }
  return kAbsent;
}

// Not through the loader, whose lock a fork on another thread would leave held in the child.
RoctxLibraries FindRoctxLibraries() {
  RoctxLibraries found;
  FILE* maps = fopen("/proc/self/maps", "re");
  if (!maps) return found;
  for (char line[PATH_MAX + 128]; fgets(line, sizeof line, maps);) {
    found.real |= strstr(line, "/libroctx64") || strstr(line, "/librocprofiler-sdk-roctx");
    found.preload |= strstr(line, "/libhalprof_preload") != nullptr;
  }
  fclose(maps);
  return found;
}

std::string DescribeProcess(uint32_t rank) {
  Heap heap;
  ProcessRecord process;
  process.pid = static_cast<uint32_t>(getpid());
  process.rank = rank;
  process.title = heap.Add(Title());
  return EncodeLogEntry(ChunkType::kProcesses, process, heap);
}

}  // namespace halprof
