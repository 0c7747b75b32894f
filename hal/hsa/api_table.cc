#include "hsa/api_table.h"

#include <dlfcn.h>

#include <string>

namespace halprof::hsa {
namespace {

constexpr uint32_t kNewestRootMajor = 3;
constexpr uint32_t kNewestTableMajor = 2;
constexpr size_t kCoreTableBytes = 1016;

// ROCm 5.6 put two entries at offset 144 and changed no version. Its table was the first of this
// size. Later releases have only appended.
constexpr size_t kInsertedAt = 144, kInsertedBytes = 16, kFirstSizeWithInsertion = 456;

TableVersion* g_tables[2];
bool g_index_functions_are_runtimes;

// Where this runtime keeps the entry, or null.
void** Locate(Table table, size_t offset) {
  TableVersion* version = g_tables[static_cast<size_t>(table)];
  if (table == Table::kAmdExt && version->size < kFirstSizeWithInsertion && offset >= kInsertedAt) {
    if (offset < kInsertedAt + kInsertedBytes) return nullptr;
    offset -= kInsertedBytes;
  }
  if (offset + sizeof(void*) > version->size) return nullptr;
  return reinterpret_cast<void**>(reinterpret_cast<char*>(version) + offset);
}

// Whether the entry's function is in ROCr itself, which is the library that holds the tables.
template <typename Entry>
bool IsRuntimes() {
  Dl_info table, code;
  return dladdr(g_tables[0], &table) && dladdr(reinterpret_cast<void*>(Real<Entry>()), &code) &&
         table.dli_fbase == code.dli_fbase;
}

Status Unknown(const std::string& what) { return {StatusCode::kIncompatible, what}; }

Status CheckMajor(const char* name, const TableVersion* table, uint32_t newest) {
  if (!table) return Unknown(std::string("it has no ") + name + " table");
  if (table->major >= 1 && table->major <= newest) return {};
  return Unknown(std::string("its ") + name + " table has major version " +
                 std::to_string(table->major) + ", and halprof knows 1 to " +
                 std::to_string(newest));
}

}  // namespace

void* g_real[2][kMaxTableBytes / 8];

Status AdoptTables(const RootTable* root) {
  Status status = CheckMajor("API", root ? &root->version : nullptr, kNewestRootMajor);
  if (status.ok() && root->version.size < sizeof(RootTable)) {
    return Unknown("its API table has only " + std::to_string(root->version.size) + " bytes");
  }
  if (status.ok()) status = CheckMajor("core", root->core, kNewestTableMajor);
  if (status.ok()) status = CheckMajor("AMD extension", root->amd_ext, kNewestTableMajor);
  if (!status.ok()) return status;
  if (root->core->size < kCoreTableBytes) {
    return Unknown("its core table has only " + std::to_string(root->core->size) + " bytes");
  }
  g_tables[0] = root->core;
  g_tables[1] = root->amd_ext;
  for (const Table table : {Table::kCore, Table::kAmdExt}) {
    for (size_t offset = sizeof(TableVersion); offset < kMaxTableBytes; offset += 8) {
      void** entry = Locate(table, offset);
      g_real[static_cast<size_t>(table)][offset / 8] = entry ? *entry : nullptr;
    }
  }
  if (!Real<SetProfilerEnabled>() || !Real<SignalCreate>()) {
    return Unknown("it lacks hsa_amd_profiling_set_profiler_enabled or hsa_amd_signal_create");
  }
  g_index_functions_are_runtimes =
      IsRuntimes<QueueLoadReadIndex>() && IsRuntimes<QueueLoadWriteIndex>() &&
      IsRuntimes<QueueStoreWriteIndexRelease>() && IsRuntimes<SignalStoreRelease>();
  return {};
}

bool IndexFunctionsAreRuntimes() { return g_index_functions_are_runtimes; }

void* CurrentEntry(Table table, size_t offset) {
  void** entry = Locate(table, offset);
  return entry ? __atomic_load_n(entry, __ATOMIC_RELAXED) : nullptr;
}

void ReplaceEntry(Table table, size_t offset, void* hook) {
  void** entry = Locate(table, offset);
  if (entry && *entry) *entry = hook;
}

}  // namespace halprof::hsa
