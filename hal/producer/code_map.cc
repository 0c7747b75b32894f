#include "producer/code_map.h"

#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "base/files.h"
#include "generated/protocol.h"

namespace halprof {
namespace {

// FNV-1a. A segment that starts the file maps its whole first page, with zeros past the file's end.
uint32_t HashOfFirstPage(uintptr_t address) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(address);
  uint32_t hash = 0x811C9DC5;
  for (size_t i = 0; i < kLibraryHashBytes; ++i) hash = (hash ^ bytes[i]) * 0x01000193;
  return hash;
}

// The path of the file that is mapped at `address`, or nothing. The loader's own name for it will
// not do: that may be relative to an earlier working folder, and the program itself has none.
std::string MappedPath(uintptr_t address) {
  constexpr std::string_view kDeleted = " (deleted)";
  std::string maps;
  ReadFile("/proc/self/maps", &maps);
  for (size_t at = 0, end; (end = maps.find('\n', at)) != maps.npos; at = end + 1) {
    char* dash;
    if (address < strtoull(&maps[at], &dash, 16) || address >= strtoull(dash + 1, nullptr, 16))
      continue;
    std::string_view path(&maps[at], end - at);
    path.remove_prefix(std::min(path.find('/'), path.size()));
    if (path.size() > kDeleted.size() && path.substr(path.size() - kDeleted.size()) == kDeleted)
      path.remove_suffix(kDeleted.size());
    return std::string(path);
  }
  return {};
}

struct CodeSearch {
  uintptr_t address;
  LoadedCode* code;
};

int DescribeIfHolder(dl_phdr_info* info, size_t, void* data) {
  const auto [address, code] = *static_cast<CodeSearch*>(data);
  uintptr_t start = UINTPTR_MAX, end = 0, first_page = 0;
  for (int i = 0; i < info->dlpi_phnum; ++i) {
    const auto& segment = info->dlpi_phdr[i];
    if (segment.p_type != PT_LOAD) continue;
    const uintptr_t at = info->dlpi_addr + segment.p_vaddr;
    start = std::min(start, at);
    end = std::max(end, at + segment.p_memsz);
    if (segment.p_offset == 0 && segment.p_filesz > 0 && (segment.p_flags & PF_R)) first_page = at;
  }
  if (address < start || address >= end) return 0;
  const uint32_t hash = first_page ? HashOfFirstPage(first_page) : 0;
  *code = {start, end, info->dlpi_addr, hash, info->dlpi_name};
  return 1;
}

}  // namespace

bool FindLoadedCode(uintptr_t address, LoadedCode* code) {
  CodeSearch search = {address, code};
  if (!dl_iterate_phdr(DescribeIfHolder, &search)) return false;
  if (std::string path = MappedPath(code->start); !path.empty()) code->path = std::move(path);
  return true;
}

uint64_t UnloadCount() {
  uint64_t count = 0;
  const auto read_first = [](dl_phdr_info* info, size_t, void* result) {
    *static_cast<uint64_t*>(result) = info->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(read_first, &count);
  return count;
}

}  // namespace halprof
