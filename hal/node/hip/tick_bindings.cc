// Raw dispatch ticks for profiled batches: see hsa/dispatch_tap.h.
#include <dlfcn.h>

#include <cmath>

#include "base/atomic.h"
#include "kfd/topology.h"
#include "node/hip/bindings.h"
#include "node/hip/gpu_call.h"
#include "node/hip/library.h"

namespace halprof::hip {
namespace {

using hsa::MemoryOf;

// One of ROCr's exported functions, in the copy that HIP depends on. Calls go through the tool's
// hooks, as a program's do, so a session knows when a signal goes.
template <typename Signature>
Signature* Rocr(const Api& api, const char* name) {
  void* library = dlopen(api.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return nullptr;
  void* function = dlsym(library, name);
  dlclose(library);
  return reinterpret_cast<Signature*>(function);
}

napi_value Available(const GpuCall& call) {
  return call.Boolean(call.api.backend == Backend::kHip && TheLibrary().intercepting() &&
                      Rocr<void()>(call.api, "hsa_amd_signal_create"));
}

napi_value CreateSignal(const GpuCall& call) {
  hsa::Handle signal = 0;
  const auto create = Rocr<hsa::SignalCreate::Function>(call.api, "hsa_amd_signal_create");
  if (create(1, 0, nullptr, hsa::kGpuOnlySignal, &signal) != hsa::kSuccess) {
    return call.Check({StatusCode::kResourceExhausted, "ROCr could not create a signal"});
  }
  // Signal memory is recycled with its old ticks in it.
  MemoryOf(signal).start_tick = MemoryOf(signal).end_tick = 0;
  return Word(call, signal);
}

napi_value DestroySignal(const GpuCall& call) {
  Rocr<hsa::SignalDestroy::Function>(call.api, "hsa_signal_destroy")(call.WordAt(1));
  return nullptr;
}

napi_value Launch(const GpuCall& call) {
  hsa::DispatchTap tap;
  tap.offered = call.WordAt(3);
  // The last run's ticks stay. They show a stale result, and a session may not have read them yet.
  static const auto store = Rocr<hsa::SignalStore::Function>(call.api, "hsa_signal_store_relaxed");
  store(tap.offered, 1);
  TheLibrary().set_tap(&tap);
  const Result result = call.Launch(call.LaunchAt(2), call.PointerAt(1));
  TheLibrary().set_tap(nullptr);
  if (result != kSuccess) return call.Done("the runtime refused it", result);
  return call.Object({{"signal", Word(call, tap.signal)}, {"queue", call.Number(tap.queue)}});
}

napi_value ReadTicks(const GpuCall& call) {
  const hsa::SignalMemory& memory = MemoryOf(call.WordAt(1));
  return call.Array(
      {Word(call, LoadAcquire(memory.start_tick)), Word(call, LoadAcquire(memory.end_tick))});
}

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

// Takes a recent tick. Returns undefined if ROCr cannot say.
napi_value TickFrequency(const GpuCall& call) {
  const Api& api = call.api;
  AgentSearch search = {Rocr<hsa::AgentGetInfo::Function>(api, "hsa_agent_get_info"),
                        api.PciAddressOf(call.gpu.device)};
  Rocr<hsa::Result(decltype(NoteIfSought)*, void*)>(api, "hsa_iterate_agents")(NoteIfSought,
                                                                               &search);
  if (!search.found) return nullptr;
  uint64_t hz = 0;
  if (search.get_info(search.found, hsa::kAgentTimestampFrequency, &hz) == hsa::kSuccess && hz) {
    return call.Number(static_cast<double>(hz));
  }
  // ROCm 5.2 knows only the slope of its own clock samples. A tick in the future makes it take a
  // new sample, so that one is converted first and both lie on the same line.
  const auto convert = Rocr<hsa::Result(hsa::Handle, uint64_t, uint64_t*)>(
      api, "hsa_amd_profiling_convert_tick_to_system_domain");
  constexpr uint64_t kSpan = 1'000'000'000;
  constexpr int kSystemTimestampFrequency = 3;
  uint64_t later = 0, earlier = 0, system_hz = 0;
  Rocr<hsa::Result(int, void*)>(api, "hsa_system_get_info")(kSystemTimestampFrequency, &system_hz);
  convert(search.found, call.WordAt(1) + kSpan, &later);
  convert(search.found, call.WordAt(1), &earlier);
  if (later <= earlier) return nullptr;
  return call.Number(std::round(static_cast<double>(kSpan) * system_hz / (later - earlier)));
}

}  // namespace

napi_value TickBindings(const Values& values) {
  return values.Object({{"available", Bind<Available>(values)},
                        {"createSignal", Bind<CreateSignal>(values)},
                        {"destroySignal", Bind<DestroySignal>(values)},
                        {"launch", Bind<Launch>(values)},
                        {"read", Bind<ReadTicks>(values)},
                        {"frequency", Bind<TickFrequency>(values)}});
}

}  // namespace halprof::hip
