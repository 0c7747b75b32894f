// Raw dispatch ticks for profiled batches: see hsa/dispatch_tap.h.
#include <cmath>

#include "base/atomic.h"
#include "base/libraries.h"
#include "kfd/topology.h"
#include "node/bindings.h"
#include "node/hip/gpu_call.h"
#include "node/libhalprof.h"

namespace halprof::hip {
namespace {

using hsa::MemoryOf;

// One of ROCr's exported functions, in the copy that HIP depends on. Calls go through the tool's
// hooks, as a program's do, so a session knows when a signal goes.
template <typename Signature>
Signature* Rocr(const GpuCall& gpu, const char* name) {
  return FindFunction<Signature>(gpu.api->path, name);
}

bool TicksAvailable(const GpuCall& gpu) {
  return gpu.api->runtime == Runtime::kHip && TheLibhalprof().intercepting() &&
         Rocr<void()>(gpu, "hsa_amd_signal_create");
}

BigInt CreateSignal(const GpuCall& gpu) {
  hsa::Handle signal = 0;
  const auto create = Rocr<hsa::SignalCreate::Function>(gpu, "hsa_amd_signal_create");
  if (create(1, 0, nullptr, hsa::kGpuOnlySignal, &signal) == hsa::kSuccess) {
    // ROCr recycles a signal's memory with its old ticks in it.
    MemoryOf(signal).start_tick = MemoryOf(signal).end_tick = 0;
  } else {
    gpu.call->Check({StatusCode::kResourceExhausted, "ROCr could not create a signal"});
  }
  return {signal};
}

void DestroySignal(const GpuCall& gpu, BigInt signal) {
  Rocr<hsa::SignalDestroy::Function>(gpu, "hsa_signal_destroy")(signal.word);
}

napi_value LaunchTapped(const GpuCall& gpu, Handle stream, Bytes packed, BigInt offered) {
  hsa::DispatchTap tap;
  tap.offered = offered.word;
  // Only the signal's value is reset. The last run's ticks stay in it: unchanged ticks are how a
  // stale result is recognised, and a session may not have read them yet.
  static const auto store = Rocr<hsa::SignalStore::Function>(gpu, "hsa_signal_store_relaxed");
  store(tap.offered, 1);
  TheLibhalprof().set_tap(&tap);
  const Result result = gpu.Launch(Unpack(packed), stream);
  TheLibhalprof().set_tap(nullptr);
  if (!gpu.Check("the runtime refused it", result)) return nullptr;
  return gpu.call->Object({{"signal", BigInt{tap.signal}}, {"queue", tap.queue}});
}

std::vector<BigInt> ReadTicks(const GpuCall&, BigInt signal) {
  const hsa::SignalMemory& memory = MemoryOf(signal.word);
  return {{LoadAcquire(memory.start_tick)}, {LoadAcquire(memory.end_tick)}};
}

// Finds the HSA agent of a HIP device by its PCI address.
struct AgentSearch {
  hsa::AgentGetInfo::Function* get_info;
  std::string pci_address;
  hsa::Handle found = 0;
};

hsa::Result NoteIfSought(hsa::Handle agent, void* data) {
  auto& search = *static_cast<AgentSearch*>(data);
  uint32_t type = 0, domain = 0, location = 0;
  search.get_info(agent, hsa::kAgentDevice, &type);
  search.get_info(agent, hsa::kAgentDomain, &domain);
  search.get_info(agent, hsa::kAgentBdfId, &location);
  // HIP always says that the PCI function is 0.
  const size_t length = search.pci_address.find('.');
  if (type == hsa::kGpuDevice &&
      PciAddress(domain, location).compare(0, length, search.pci_address, 0, length) == 0) {
    search.found = agent;
  }
  return hsa::kSuccess;
}

// The device's ticks per second, unless ROCr cannot say.
std::optional<double> TickFrequency(const GpuCall& gpu, BigInt recent_tick) {
  AgentSearch search = {Rocr<hsa::AgentGetInfo::Function>(gpu, "hsa_agent_get_info"),
                        gpu.api->PciAddressOf(gpu.device)};
  Rocr<hsa::IterateAgents::Function>(gpu, "hsa_iterate_agents")(NoteIfSought, &search);
  if (!search.found) return std::nullopt;
  uint64_t hz = 0;
  if (search.get_info(search.found, hsa::kAgentTimestampFrequency, &hz) == hsa::kSuccess && hz) {
    return hz;
  }
  // ROCm 5.2 knows only the slope of its own clock samples, so we convert two ticks and measure it.
  // A tick in the future makes ROCr take a new sample, so the later tick is converted first, and
  // both then lie on the same line.
  const auto convert = Rocr<hsa::Result(hsa::Handle, uint64_t, uint64_t*)>(
      gpu, "hsa_amd_profiling_convert_tick_to_system_domain");
  constexpr uint64_t kSpan = 1'000'000'000;
  constexpr int kSystemTimestampFrequency = 3;
  uint64_t later = 0, earlier = 0, system_hz = 0;
  Rocr<hsa::Result(int, void*)>(gpu, "hsa_system_get_info")(kSystemTimestampFrequency, &system_hz);
  convert(search.found, recent_tick.word + kSpan, &later);
  convert(search.found, recent_tick.word, &earlier);
  if (later <= earlier) return std::nullopt;
  return std::round(static_cast<double>(kSpan) * system_hz / (later - earlier));
}

}  // namespace

napi_value TickBindings(Call& call) {
  return call.Object({{"available", &TicksAvailable},
                      {"createSignal", &CreateSignal},
                      {"destroySignal", &DestroySignal},
                      {"launch", &LaunchTapped},
                      {"read", &ReadTicks},
                      {"frequency", &TickFrequency}});
}

}  // namespace halprof::hip
