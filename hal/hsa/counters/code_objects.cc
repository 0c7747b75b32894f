#include "hsa/counters/code_objects.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "hsa/loader.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {
namespace {

// A quarter of what a process's metadata may take.
constexpr uint64_t kMaxCodeObjectBytes = kMaxLogBytes / 4;

bool IsInMemory(const std::string& uri) { return uri.rfind("memory://", 0) == 0; }

std::string DecodeUriPath(const std::string& uri) {
  std::string path;
  for (size_t at = sizeof "file://" - 1; at < uri.size() && uri[at] != '#'; ++at) {
    unsigned byte = static_cast<unsigned char>(uri[at]);
    if (byte == '%' && sscanf(uri.c_str() + at + 1, "%2x", &byte) == 1) at += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

uint64_t UriNumber(const std::string& uri, const std::string& name) {
  const size_t at = uri.find(name, uri.find('#'));
  return at == std::string::npos ? 0 : strtoull(&uri[at + name.size()], nullptr, 0);
}

// The loader says file://PATH#offset=N&size=N, or memory://PID with the same. Memory is read as a
// file too, so that an address which is no longer mapped gives an error and no crash.
std::string ReadCodeObject(const std::string& uri) {
  const std::string path = IsInMemory(uri) ? "/proc/self/mem" : DecodeUriPath(uri);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat facts;
  if (!file || fstat(file.get(), &facts) != 0) return "";
  const uint64_t stated = UriNumber(uri, "size=");
  const uint64_t size = stated ? stated : static_cast<uint64_t>(facts.st_size);
  if (size > kMaxCodeObjectBytes) return "";
  std::string bytes(size, 0);
  const auto offset = static_cast<off_t>(UriNumber(uri, "offset="));
  const bool whole = pread(file.get(), bytes.data(), size, offset) == static_cast<ssize_t>(size);
  return whole && bytes.rfind("\177ELF", 0) == 0 ? bytes : "";
}

}  // namespace

void CodeObjects::Load(Handle executable) {
  if (GateEpoch(ChunkType::kExecutableTraces) == 0) return;
  for (const LoadedCodeObject& loaded : ListCodeObjects(executable)) {
    if (!IsInMemory(loaded.uri)) continue;
    std::string bytes = ReadCodeObject(loaded.uri);
    std::lock_guard lock(mutex_);
    copies_[executable][loaded.handle] = std::move(bytes);
  }
}

void CodeObjects::Unload(Handle executable) {
  std::lock_guard lock(mutex_);
  copies_.erase(executable);
}

void CodeObjects::Clear() {
  std::lock_guard lock(mutex_);
  copies_.clear();
}

std::vector<Aqlprofile::CodeObject> CodeObjects::Announce(Handle executable, uint64_t executable_id,
                                                          const std::string& symbol, Handle agent,
                                                          uint32_t device) {
  std::vector<Aqlprofile::CodeObject> announced;
  std::string entries;
  bool has_symbol = false;
  std::lock_guard lock(mutex_);
  for (const LoadedCodeObject& loaded : ListCodeObjects(executable)) {
    if (loaded.agent != agent) continue;
    std::string bytes = std::exchange(copies_[executable][loaded.handle], {});
    if (bytes.empty()) bytes = ReadCodeObject(loaded.uri);
    if (bytes.empty()) return {};
    has_symbol = has_symbol || bytes.find(symbol) != std::string::npos;
    Heap heap;
    CodeObjectRecord object;
    object.executable_id = executable_id;
    object.code_object_id = ++last_id_;
    object.data = heap.Add(bytes);
    CodeObjectLoadRecord load;
    load.device = device;
    load.executable_id = executable_id;
    load.code_object_id = last_id_;
    load.load_delta = loaded.delta;
    load.load_size = loaded.bytes;
    entries += EncodeLogEntry(ChunkType::kExecutableCodeObjects, object, heap);
    entries += EncodeLogEntry(ChunkType::kExecutableCodeObjectLoads, load);
    announced.push_back({last_id_, static_cast<uint64_t>(loaded.delta), loaded.bytes, agent,
                         Aqlprofile::kLoadedBeforeTrace});
  }
  if (!has_symbol) return {};
  Connection::Get().AppendMetadata(entries);
  return announced;
}

}  // namespace halprof::hsa
