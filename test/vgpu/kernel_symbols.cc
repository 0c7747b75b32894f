#include "kernel_symbols.h"

#include <elf.h>

namespace vgpu {
namespace {

constexpr uint64_t kPageBytes = 4096;

// Looks in the dynamic symbols of the image loaded at `base` for the descriptor at `address`.
std::string SymbolAt(const Memory& memory, uint64_t base, uint64_t address) {
  const auto header = memory.Read<Elf64_Ehdr>(base);
  uint64_t symbols = 0, strings = 0, hash = 0;
  for (int i = 0; i < header.e_phnum; ++i) {
    const auto segment = memory.Read<Elf64_Phdr>(base + header.e_phoff + i * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_DYNAMIC) continue;
    for (uint64_t offset = 0; offset < segment.p_filesz; offset += sizeof(Elf64_Dyn)) {
      const auto entry = memory.Read<Elf64_Dyn>(base + segment.p_vaddr + offset);
      if (entry.d_tag == DT_SYMTAB) symbols = base + entry.d_un.d_ptr;
      if (entry.d_tag == DT_STRTAB) strings = base + entry.d_un.d_ptr;
      if (entry.d_tag == DT_HASH) hash = base + entry.d_un.d_ptr;
    }
  }
  if (!symbols || !strings || !hash) return {};
  const auto count = memory.Read<uint32_t>(hash + 4);
  for (uint32_t i = 0; i < count; ++i) {
    const auto symbol = memory.Read<Elf64_Sym>(symbols + i * sizeof(Elf64_Sym));
    if (base + symbol.st_value != address) continue;
    const std::string name = memory.At<char>(strings + symbol.st_name);
    const size_t suffix = name.rfind(".kd");
    if (suffix != name.npos && suffix + 3 == name.size()) return name.substr(0, suffix);
  }
  return {};
}

Kernel Identify(const Memory& memory, uint64_t kernel_object) {
  memory.At<std::byte>(kernel_object);  // Faults on a stray address, as hardware would.
  for (uint64_t base = kernel_object & -kPageBytes;; base -= kPageBytes) {
    const std::byte* start = memory.Find(base, kernel_object - base + 1);
    if (!start) return {};
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(start);
    if (!memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_machine == EM_AMDGPU) {
      return {SymbolAt(memory, base, kernel_object), header.e_ident[EI_ABIVERSION] + 2};
    }
  }
}

}  // namespace

const Kernel& KernelSymbols::Find(uint64_t kernel_object) {
  const auto [entry, added] = known_.try_emplace(kernel_object);
  if (added) entry->second = Identify(memory_, kernel_object);
  return entry->second;
}

}  // namespace vgpu
