#include "producer/process_identity.h"

#include <cstdlib>

#include "base/files.h"
#include "generated/protocol.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

// The program and its first argument, such as `python serve.py`, or a title that it set itself.
// Other arguments stay out of a capture, as they can hold secrets.
std::string Title() {
  std::string arguments;  // Each ends with a NUL.
  ReadFile("/proc/self/cmdline", &arguments, 511);
  std::string title = arguments.c_str();
  const char* argument = &arguments[std::min(title.size() + 1, arguments.size())];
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

// Reads the process's mappings instead of asking the loader. If another thread forked while we held
// the loader's lock, the child would have it locked for good.
RoctxLibraries FindRoctxLibraries() {
  std::string maps;
  ReadFile("/proc/self/maps", &maps);
  const auto mapped = [&](const char* name) { return maps.find(name) != std::string::npos; };
  return {mapped("/libroctx64") || mapped("/librocprofiler-sdk-roctx"),
          mapped("/libhalprof_preload")};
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
