#include "hsa/kernels.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "base/clock.h"
#include "hsa/agents.h"
#include "hsa/api_table.h"
#include "hsa/loader.h"
#include "producer/registry.h"
#include "producer/thread_context.h"

namespace halprof::hsa {
namespace {

struct Symbol {
  uint64_t kernel_object = 0;
  Handle agent = 0;
  std::string name;
};

Result AddIfKernel(Handle, Handle handle, void* symbols) {
  const auto get = [handle](SymbolInfo what, void* value) {
    return Real<SymbolGetInfo>()(handle, what, value) == kSuccess;
  };
  uint32_t type = 0, length = 0;
  Symbol symbol;
  if (get(kSymbolType, &type) && type == kKernelSymbol &&
      get(kSymbolKernelObject, &symbol.kernel_object) && get(kSymbolNameLength, &length)) {
    // The length may count a terminator, and a terminator may be written without being counted.
    symbol.name.resize(length + 1);
    get(kSymbolName, symbol.name.data());
    get(kSymbolAgent, &symbol.agent);
    symbol.name.resize(std::strlen(symbol.name.c_str()));
    static_cast<std::vector<Symbol>*>(symbols)->push_back(std::move(symbol));
  }
  return kSuccess;
}

KernelRole RoleOf(const std::string& name) {
  const auto starts_with = [&](const char* prefix) { return name.rfind(prefix, 0) == 0; };
  if (starts_with("__amd_rocclr_copy")) return KernelRole::kCopy;
  return starts_with("__amd_rocclr_initHeap") ? KernelRole::kSetUp : KernelRole::kOther;
}

void RecordUnload(uint64_t executable_id) {
  constexpr ChunkType kType = ChunkType::kExecutableUnloads;
  const uint32_t epoch = GateEpoch(kType);
  if (epoch == 0) return;
  ThreadContext::In(epoch).Emit<ExecutableUnload>(
      kType, [&](ExecutableUnload& record, uint64_t) { record = {executable_id, NowNs()}; });
}

}  // namespace

void Kernels::AddReader(Handle reader, CodeHash hash) {
  std::lock_guard lock(mutex_);
  readers_[reader] = hash;
}

void Kernels::RemoveReader(Handle reader) {
  std::lock_guard lock(mutex_);
  readers_.erase(reader);
}

void Kernels::AddCode(Handle executable, Handle reader) {
  std::lock_guard lock(mutex_);
  const auto known = readers_.find(reader);
  code_objects_[executable].insert(known == readers_.end() ? CodeHash{} : known->second);
}

CodeHash Kernels::TakeHash(Handle executable) {
  std::lock_guard lock(mutex_);
  const auto entry = code_objects_.extract(executable);
  CodeHash sum = {};
  if (!entry || entry.mapped().count({})) return sum;
  for (const CodeHash& hash : entry.mapped()) sum = {sum[0] + hash[0], sum[1] + hash[1]};
  return sum;
}

void Kernels::Load(Handle handle) {
  std::vector<Symbol> symbols;
  Real<ExecutableIterateSymbols>()(handle, AddIfKernel, &symbols);
  const auto count = static_cast<uint32_t>(symbols.size());
  Executable executable = {RegisterExecutable("", count, TakeHash(handle)), {}};
  std::lock_guard lock(mutex_);
  for (Symbol& symbol : symbols) {
    const auto ordinal = static_cast<uint32_t>(executable.kernel_objects.size());
    kernels_[symbol.kernel_object] = {{{executable.id, ordinal, 0}, {}},
                                      {std::move(symbol.name), handle, symbol.agent}};
    executable.kernel_objects.push_back(symbol.kernel_object);
  }
  executables_[handle] = std::move(executable);
  StoreRelease(version_, version_ + 1);
}

void Kernels::Unload(Handle handle) {
  std::unique_lock lock(mutex_);
  code_objects_.erase(handle);
  const auto entry = executables_.extract(handle);
  if (!entry) return;
  for (const uint64_t kernel_object : entry.mapped().kernel_objects) kernels_.erase(kernel_object);
  StoreRelease(version_, version_ + 1);
  lock.unlock();
  RecordUnload(entry.mapped().id);
}

void Kernels::Clear() {
  std::lock_guard lock(mutex_);
  kernels_.clear();
  executables_.clear();
  readers_.clear();
  code_objects_.clear();
  StoreRelease(version_, version_ + 1);
}

KnownKernel Kernels::Find(uint64_t kernel_object) {
  std::lock_guard lock(mutex_);
  const auto [entry, unknown] = kernels_.try_emplace(kernel_object);
  Kernel& kernel = entry->second;
  if (unknown) {
    char name[64];
    snprintf(name, sizeof name, "unnamed kernel at 0x%" PRIx64, kernel_object);
    kernel = {{{RegisterExecutable("", 1), 0, 0}, {}}, {name}};
  }
  if (kernel.function.internal == 0) {
    const auto& [name, executable, agent] = kernel.origin;
    FunctionRecord record;
    record.executable_id = kernel.function.executable_id;
    record.function_ordinal = kernel.function.ordinal;
    if (agent) DescribeRegisters(kernel_object, GfxTargetOf(agent), &record);
    kernel.function = {RegisterFunction(record, name), RoleOf(name)};
  }
  return kernel.function;
}

KernelOrigin Kernels::OriginOf(uint64_t kernel_object) {
  std::lock_guard lock(mutex_);
  const auto entry = kernels_.find(kernel_object);
  return entry == kernels_.end() ? KernelOrigin{} : entry->second.origin;
}

}  // namespace halprof::hsa
