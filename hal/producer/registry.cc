#include "producer/registry.h"

#include "base/clock.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof {

uint64_t NewObjectId() {
  static uint64_t next = uint64_t{1} << 32 | 1;
  return AddRelaxed(next, 1);
}

uint64_t RegisterExecutable(std::string_view name, uint32_t function_count) {
  Heap heap;
  ExecutableRecord record;
  record.executable_id = NewObjectId();
  record.function_count = function_count;
  record.host_time_ns = NowNs();
  record.name = heap.Add(name);
  Connection::Get().AppendMetadata(EncodeLogEntry(ChunkType::kExecutables, record, heap));
  return record.executable_id;
}

halprof_function_t RegisterFunction(uint64_t executable_id, uint32_t ordinal,
                                    std::string_view name) {
  Heap heap;
  FunctionRecord record;
  record.executable_id = executable_id;
  record.function_ordinal = ordinal;
  record.name = heap.Add(name);
  const std::string entry = EncodeLogEntry(ChunkType::kExecutableFunctions, record, heap);
  return {executable_id, ordinal, Connection::Get().AppendMetadata(entry, 1) + 1};
}

}  // namespace halprof
