#include "hsa/problems.h"

#include "hsa/tool.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {

void ReportOnce(const char* code, const std::string& message) {
  {
    std::lock_guard lock(g_tool->problems_mutex);
    if (!g_tool->problems.insert(code).second) return;
  }
  Heap heap;
  ProblemRecord problem;
  problem.code = heap.Add(code);
  problem.message = heap.Add(message);
  Connection::Get().AppendMetadata(EncodeLogEntry(ChunkType::kProblems, problem, heap));
}

}  // namespace halprof::hsa
