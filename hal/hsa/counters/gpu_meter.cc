#include "hsa/counters/gpu_meter.h"

#include <cxxabi.h>
#include <fnmatch.h>

#include <cstdlib>
#include <cstring>

#include "hsa/tool.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {
namespace {

// For each GPU of a process, in each session.
constexpr uint64_t kMaxTracedBytes = 16 * uint64_t{Tracer::kBufferBytes};
// Each marker takes a slot of a detour's queue. An executable has one code object, as a rule.
constexpr size_t kMaxMarkers = 64;

// PM4 that sets the queue's COMPUTE_PERFCOUNT_ENABLE, which is what aqlprofile's ENABLE_CMD holds.
constexpr uint32_t kEnableCommands[] = {0xC0017600, 0x20B, 1};

Packet CommandPacket(const void* commands, uint32_t words) {
  constexpr uint32_t kIndirectBuffer = 0xC0023F00, kValidBuffer = 1 << 23, kWordsLeftInPacket = 10;
  const auto address = reinterpret_cast<uintptr_t>(commands);
  const uint32_t jump[] = {kIndirectBuffer, static_cast<uint32_t>(address),
                           static_cast<uint32_t>(address >> 32), words | kValidBuffer,
                           kWordsLeftInPacket};
  Packet packet = {};
  packet.setup = kCommandBufferFormat;
  std::memcpy(reinterpret_cast<char*>(&packet) + 4, jump, sizeof jump);
  SetCommandHeader(packet);
  return packet;
}

// As the session's filter judges a name. A trace is too costly to take until that has judged it.
bool SymbolMatches(const std::string& glob, const std::string& symbol) {
  std::string pattern;
  for (const char c : glob)
    pattern += c == '[' || c == '\\' ? std::string{'\\', c} : std::string{c};
  const auto matches = [&](const char* name) { return fnmatch(pattern.c_str(), name, 0) == 0; };
  const bool suffixed = symbol.size() > 3 && symbol.compare(symbol.size() - 3, 3, ".kd") == 0;
  const std::string bare = symbol.substr(0, symbol.size() - (suffixed ? 3 : 0));
  const std::unique_ptr<char, decltype(&free)> demangled(
      bare.rfind("_Z", 0) == 0 ? abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      free);
  return matches(symbol.c_str()) || matches(bare.c_str()) ||
         (demangled && matches(demangled.get()));
}

}  // namespace

GpuMeter::GpuMeter(Handle agent, uint32_t device)
    : agent_(agent), device_(device), gpu_(DescribeGpu(agent)), memory_(agent) {}

void GpuMeter::Report(const char* code, const std::string& reason) const {
  // The log outlasts the session, so the message starts with the id of the plan that it is about.
  Heap heap;
  const ProblemRecord problem = {heap.Add(code), heap.Add(std::to_string(plan_.id) + " " + reason)};
  Connection::Get().AppendOnce(heap.bytes(), EncodeLogEntry(ChunkType::kProblems, problem, heap));
}

void GpuMeter::Follow(const CounterPlan& plan, uint32_t epoch) {
  if (std::exchange(epoch_, epoch) == epoch) return;
  intervals_.reset();
  sets_.clear();
  kernels_.clear();
  traced_bytes_ = 0;
  plan_ = {};
  if (closed_ || (!plan.pci_address.empty() && plan.pci_address != gpu_.pci_address)) return;
  plan_ = plan;
  if (const Status status = Prepare(); !status.ok()) {
    Report("COUNTERS_UNAVAILABLE", status.message);
    sets_.clear();
    if (spare_tracers_.empty()) plan_.trace_glob.reset();
  }
}

Status GpuMeter::Prepare() {
  if (!g_tool->poller.polling())
    return {StatusCode::kResourceExhausted, "no thread could be started"};
  // The tracer comes first: after a call about counters, aqlprofile leaves the clock's rate out of
  // its traces.
  const Aqlprofile* library;
  Status status = LoadAqlprofile(&library);
  if (status.ok() && !builder_open_) status = TryPlan({}, gpu_);
  if (!status.ok()) return status;
  if (plan_.trace_glob && spare_tracers_.empty()) {
    if (auto tracer = Tracer::Create(*library, agent_, gpu_.gfx_target))
      GiveBack(std::move(tracer));
  }
  if (!builder_open_) status = builder_.Open(gpu_);
  builder_open_ = status.ok();
  for (const PlannedSet& planned : plan_.sets) {
    if (!status.ok() || planned.target != gpu_.gfx_target) continue;
    const auto [entry, added] = known_sets_.try_emplace(planned.id, planned, builder_, memory_);
    if (added) status = entry->second.Open(gpu_, device_);
    status.ok() ? sets_.push_back(&entry->second) : static_cast<void>(known_sets_.erase(entry));
  }
  CloseMetersAtExit();
  if (!status.ok()) return status;
  if (plan_.trace_glob && spare_tracers_.empty()) {
    return {StatusCode::kInternal, "aqlprofile could not set up a trace on " + gpu_.gfx_target};
  }
  if (sets_.empty() && !plan_.sets.empty()) {
    return {StatusCode::kUnimplemented,
            "halprof has no such counters for " + gpu_.gfx_target +
                ": see `halprof counters`, or give them as BLOCK:EVENT"};
  }
  return plan_.intervals ? StartIntervals() : Status{};
}

Status GpuMeter::StartIntervals() {
  if (enable_.setup == 0) {
    void* commands = memory_.AllocateOnHost(sizeof kEnableCommands);
    if (!commands) return {StatusCode::kResourceExhausted, "there is no memory for commands"};
    std::memcpy(commands, kEnableCommands, sizeof kEnableCommands);
    enable_ = CommandPacket(commands, std::size(kEnableCommands));
  }
  intervals_ = IntervalSampler::Start(agent_, device_, epoch_, sets_, samples);
  if (intervals_) return {};
  return {StatusCode::kUnavailable, "the GPU did not start its counters on a queue of halprof's"};
}

Selection GpuMeter::Select(const DispatchEvent& dispatch, uint64_t kernel_object) {
  if (!MeasuresDispatches() || (plan_.queue != kAbsent && plan_.queue != dispatch.queue)) return {};
  const auto [entry, added] =
      kernels_.try_emplace({dispatch.executable_id, dispatch.function_ordinal});
  KernelState& kernel = entry->second;
  if (added && plan_.trace_glob && !closed_) {
    kernel.trace_markers = MarkersIfTraced(dispatch.executable_id, kernel_object);
  }
  const uint64_t turn = sets_.size() > 1 ? kernel.rotation.TurnOf(dispatch) % sets_.size() : 0;
  return {sets_.empty() ? nullptr : sets_[turn], kernel.trace_markers};
}

const std::vector<Packet>* GpuMeter::MarkersIfTraced(uint64_t executable_id,
                                                     uint64_t kernel_object) {
  const KernelOrigin origin = g_tool->kernels.OriginOf(kernel_object);
  if (!SymbolMatches(*plan_.trace_glob, origin.symbol)) return nullptr;
  const auto [entry, added] = markers_.try_emplace(executable_id);
  std::vector<Packet>& markers = entry->second;
  if (added) {
    const Aqlprofile& library = builder_.library();
    Aqlprofile::Allocator allocate = memory_.allocator();
    for (const Aqlprofile::CodeObject& object : g_tool->code_objects.Announce(
             origin.executable, executable_id, origin.symbol, agent_, device_)) {
      Packet marker;
      Handle handle;
      if (markers.size() == kMaxMarkers ||
          library.att_codeobj_marker(&marker, &handle, object, Aqlprofile::AllocateThrough,
                                     Aqlprofile::KeepMemory, &allocate) != kSuccess) {
        markers.clear();
        break;
      }
      library.att_delete_packets(handle);
      SetCommandHeader(markers.emplace_back(marker));
    }
  }
  if (markers.empty()) {
    Report("TRACES_MISSING", "the code object of " + origin.symbol +
                                 " is over 64 MiB or could not be read, so its traces lack it");
  }
  return &markers;
}

const CounterPackets* GpuMeter::TakePackets(CounterSet& set) {
  const CounterPackets* packets = set.Take(!closed_);
  if (!packets) Report("COUNTERS_UNAVAILABLE", "packets could not be built for some dispatches");
  return packets;
}

std::unique_ptr<Tracer> GpuMeter::TakeTracer() {
  std::unique_ptr<Tracer> tracer;
  if (traced_bytes_ >= kMaxTracedBytes) {
    Report("TRACES_MISSING", "tracing stopped at its limit of " +
                                 std::to_string(kMaxTracedBytes >> 20) +
                                 " MiB: select fewer kernels, or record for less time");
    return nullptr;
  }
  if (!closed_ && spare_tracers_.empty()) {
    tracer = Tracer::Create(builder_.library(), agent_, gpu_.gfx_target);
  } else if (!closed_) {
    tracer = std::move(spare_tracers_.back());
    spare_tracers_.pop_back();
  }
  if (!tracer) Report("TRACES_MISSING", "a trace could not be set up for some dispatches");
  return tracer;
}

void GpuMeter::GiveBack(std::unique_ptr<Tracer> tracer) {
  traced_bytes_ += tracer->bytes_read();
  spare_tracers_.push_back(std::move(tracer));
}

bool GpuMeter::Poll(int64_t now_ns) {
  if (closed_) return false;
  if (!TakesSamples(epoch_)) {
    intervals_.reset();
    spare_tracers_.clear();
  }
  if (intervals_) intervals_->Poll(now_ns);
  return intervals_ != nullptr;
}

void GpuMeter::SampleIntervalNow() {
  if (intervals_) intervals_->SampleNow();
}

void GpuMeter::Close() {
  SampleIntervalNow();
  intervals_.reset();
  closed_ = true;
}

void GpuMeter::Release() {
  // Deleting a tracer calls aqlprofile.
  for (std::unique_ptr<Tracer>& tracer : spare_tracers_) {
    if (closed_) static_cast<void>(tracer.release());
  }
  spare_tracers_.clear();
  Close();
  memory_.FreeAll();
}

}  // namespace halprof::hsa
