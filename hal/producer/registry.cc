#include "producer/registry.h"

#include <algorithm>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "producer/connection.h"
#include "producer/thread_context.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

constexpr uint32_t kHasCodeHash = 1;  // IREE's flag.

uint64_t g_next_object = uint64_t{1} << 32 | 1;

}  // namespace

uint64_t g_first_own_object = 0;

uint64_t NewObjectId() { return AddRelaxed(g_next_object, 1); }

void MarkObjectsInherited() { g_first_own_object = g_next_object; }

uint32_t CiteInherited(DefinitionKey key) {
  const auto [entry, added] = ThreadContext::Current().cited().try_emplace(key);
  if (added) {
    const KeepErrno keep_errno;
    entry->second = Connection::Get().Cite(key);
  }
  return entry->second;
}

uint64_t RegisterExecutable(std::string_view name, uint32_t function_count, CodeHash hash) {
  Heap heap;
  ExecutableRecord record;
  record.executable_id = NewObjectId();
  record.function_count = function_count;
  record.flags = hash != CodeHash{} ? kHasCodeHash : 0;
  std::copy(hash.begin(), hash.end(), record.code_object_hash);
  record.host_time_ns = NowNs();
  record.name = heap.Add(name);
  Connection::Get().Define({record.executable_id, kAbsent},
                           EncodeLogEntry(ChunkType::kExecutables, record, heap));
  return record.executable_id;
}

halprof_function_t RegisterFunction(uint64_t executable_id, uint32_t ordinal,
                                    std::string_view name) {
  FunctionRecord record;
  record.executable_id = executable_id;
  record.function_ordinal = ordinal;
  return RegisterFunction(record, name);
}

halprof_function_t RegisterFunction(FunctionRecord record, std::string_view name) {
  const DefinitionKey key = {record.executable_id, record.function_ordinal};
  Heap heap;
  record.name = heap.Add(name);
  const std::string entry = EncodeLogEntry(ChunkType::kExecutableFunctions, record, heap);
  return {key.first, key.second, Connection::Get().Define(key, entry) + 1};
}

}  // namespace halprof
