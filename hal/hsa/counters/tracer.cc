#include "hsa/counters/tracer.h"

#include <atomic>
#include <cstring>
#include <iterator>
#include <utility>

#include "hsa/api_table.h"
#include "producer/connection.h"
#include "producer/registry.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {
namespace {

// aqlprofile lists the runtime's agents when it first traces, and never again.
enum class AgentList { kUnmade, kCurrent, kStale };
std::atomic<AgentList> g_agent_list{AgentList::kUnmade};

__thread bool t_creating_tracer;

// As it does so, it asks ROCr for a table of its own functions, which it never uses. ROCr looks for
// them under a name that only the development package installs, and aqlprofile aborts if that
// fails.
Result GetExtensionTableUnlessOwn(uint16_t extension, uint16_t major, size_t bytes, void* table) {
  if (t_creating_tracer && extension == kAqlprofileExtension) return kSuccess;
  return Real<GetExtensionTable>()(extension, major, bytes, table);
}

// aqlprofile ignores what its copy callback returns.
__thread bool t_reading_trace, t_trace_copy_failed;

Result CopyTraceBytes(void* to, const void* from, size_t bytes, void*) {
  if (!t_reading_trace) {
    std::memcpy(to, from, bytes);  // Commands, which are in host memory.
  } else if (bytes != 0 && Real<MemoryCopy>()(to, from, bytes) != kSuccess) {
    t_trace_copy_failed = true;
  }
  return kSuccess;
}

}  // namespace

void Tracer::NoteRuntimeStart() {
  if (g_agent_list == AgentList::kCurrent) g_agent_list = AgentList::kStale;
  Replace<GetExtensionTable>(GetExtensionTableUnlessOwn);
}

std::unique_ptr<Tracer> Tracer::Create(const Aqlprofile& library, Handle agent,
                                       const std::string& gfx_target) {
  // The SIMDs are chosen by a mask on gfx9, and later by the index of one.
  const Aqlprofile::TraceParameter parameters[] = {
      {Aqlprofile::kEngineMask, 1},
      {Aqlprofile::kTargetComputeUnit, 1},
      {Aqlprofile::kSimdSelection, gfx_target.rfind("gfx9", 0) == 0 ? 0xFu : 0u},
      {Aqlprofile::kBufferBytes, kBufferBytes},
  };
  std::unique_ptr<Tracer> tracer(new Tracer(library, agent));
  if (g_agent_list == AgentList::kStale) return nullptr;
  g_agent_list = AgentList::kCurrent;
  t_creating_tracer = true;
  const Result result = library.att_create_packets(
      &tracer->handle_, tracer->packets_, {agent, parameters, std::size(parameters)},
      Aqlprofile::AllocateThrough, Aqlprofile::KeepMemory, CopyTraceBytes, &tracer->allocate_);
  t_creating_tracer = false;
  if (result != kSuccess) return nullptr;
  for (Packet& packet : tracer->packets_) SetCommandHeader(packet);
  return tracer;
}

Tracer::~Tracer() {
  if (handle_) library_.att_delete_packets(handle_);
}

void Tracer::BeginReading(const ExecutableTrace& record, uint32_t epoch) {
  thread_.Join();
  bytes_read_ = 0;
  StoreRelaxed(reading_, true);
  const auto read = [this, record, epoch] {
    ReadAndSend(record, epoch);
    StoreRelease(reading_, false);
  };
  if (thread_.Start("halprof-trace", read).ok()) return;
  CountDropped(ChunkType::kExecutableTraces);
  StoreRelaxed(reading_, false);
}

void Tracer::ReadAndSend(ExecutableTrace record, uint32_t epoch) {
  using Traces = std::vector<std::pair<uint32_t, std::string>>;
  const auto keep = [](uint32_t engine, void* data, uint64_t bytes, void* traces) {
    static_cast<Traces*>(traces)->emplace_back(engine,
                                               std::string(static_cast<char*>(data), bytes));
    return kSuccess;
  };
  Traces traces;
  t_reading_trace = true;
  const Result result = library_.att_iterate_data(handle_, keep, &traces);
  if (t_trace_copy_failed || traces.empty() || (result != kSuccess && result != kOutOfResources)) {
    return CountDropped(ChunkType::kExecutableTraces);
  }
  if (result == kOutOfResources) record.flags |= kTraceTruncated;
  for (const auto& [engine, data] : traces) {
    record.trace_id = NewObjectId();
    record.shader_engine = engine;
    record.data = {0, static_cast<uint32_t>(data.size())};
    Connection::Get().SendLargeRecord(ChunkType::kExecutableTraces, epoch, BytesOf(record), data);
    bytes_read_ += data.size();
  }
}

}  // namespace halprof::hsa
