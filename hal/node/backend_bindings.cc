// The addon's `Backend` class. Most methods go straight to the Collector or the Sampler.
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "hsa/counters/counter_builder.h"
#include "node/backend_handle.h"
#include "node/bindings.h"
#include "node/libhalprof.h"

namespace halprof {

// These overloads are outside the unnamed namespace so that the templates of call.h find them.

// A parameter of one of these three types is taken from `this`.
static void ReadParameter(Call& call, BackendHandle** out) {
  *out = static_cast<BackendHandle*>(call.Get<void*>(napi_unwrap, call.self));
}
static void ReadParameter(Call& call, Collector** out) {
  BackendHandle* handle;
  ReadParameter(call, &handle);
  if (handle) *out = &handle->backend().collector;
}
static void ReadParameter(Call& call, Sampler** out) {
  BackendHandle* handle;
  ReadParameter(call, &handle);
  if (handle) *out = &handle->backend().sampler;
}

// A Status takes two arguments: its code and its message.
static void ReadParameter(Call& call, Status* out) {
  ReadParameter(call, &out->code);
  ReadParameter(call, &out->message);
}

static int64_t MillisecondsToNs(double ms) { return static_cast<int64_t>(ms * kMillisecondNs); }

// These take three: harvestMs, runningMs and last.
static void ReadParameter(Call& call, Collector::SettleOptions* out) {
  for (int64_t* ns : {&out->harvest_ns, &out->running_ns}) {
    *ns = MillisecondsToNs(call.Get<double>(napi_get_value_double, call.NextArgument()));
  }
  ReadParameter(call, &out->last);
}

static napi_value ToJs(Call& call, const Gpu& gpu) {
  char unique_id[17];
  snprintf(unique_id, sizeof unique_id, "%016" PRIx64, gpu.unique_id);
  return call.Object({{"uniqueId", std::string_view(unique_id)},
                      {"pciAddress", gpu.pci_address},
                      {"gfxTarget", gpu.gfx_target}});
}

static napi_value ToJs(Call& call, const SourceReport& report) {
  const std::string_view unfinished(reinterpret_cast<const char*>(report.unfinished.data()),
                                    report.unfinished.size() * sizeof(DispatchEvent));
  return call.Object({
      {"source", report.source},
      {"pid", report.pid},
      {"greeted", report.greeted},
      {"gone", report.gone},
      {"left", report.left},
      {"exited", (report.traits & kExited) != 0},
      {"hsaLoaded", (report.traits & kHsaLoaded) != 0},
      {"usesRoctx", (report.traits & kUsesRoctx) != 0},
      {"logOverflowed", (report.traits & kLogOverflowed) != 0},
      {"roctxUnseen", (report.traits & kRoctxUnseen) != 0},
      {"unsizedEvents", (report.mishaps & kUnsizedEvent) != 0},
      {"noDescriptor", (report.mishaps & kNoDescriptor) != 0},
      {"noSharedMemory", (report.mishaps & kNoSharedMemory) != 0},
      {"rangesCut", (report.mishaps & kRangesCut) != 0},
      {"callsLost", (report.mishaps & kCallsLost) != 0},
      {"released", report.released},
      {"fault", report.fault},
      {"unseenPackets", report.unseen_packets},
      {"metadata", NewBuffer(call, report.metadata)},
      {"unfinished", NewBuffer(call, unfinished)},
  });
}

static napi_value ToJs(Call& call, const PendingRequest& request) {
  const auto id = static_cast<uint32_t>(request.id);
  return call.Object({{"source", request.source}, {"id", id}, {"kind", request.request}});
}

static napi_value ToJs(Call& call, const Collector::SdkTerms& terms) {
  return call.Object(
      {{"firstId", terms.first_id}, {"fixedRings", terms.fixed_rings}, {"filter", terms.filter}});
}

namespace {

napi_value Construct(napi_env env, napi_callback_info info) {
  Call call(env, info);
  BackendHandle* handle = BackendHandle::Wrap(call);
  const napi_value argument = call.NextArgument();
  const bool is_token = call.Get<napi_valuetype>(napi_typeof, argument) == napi_number;
  if (call.failed()) return nullptr;
  call.Check(is_token ? handle->Join(call.Get<uint32_t>(napi_get_value_uint32, argument))
                      : handle->Create(call, argument));
  return call.self;
}

napi_value OpenGpus(Call* call, BackendHandle* handle) {
  return handle->RunAsync(*call, [](Backend& backend) { return backend.sampler.FindGpus(); });
}

napi_value OpenClocks(Call* call, BackendHandle* handle) {
  return handle->RunAsync(*call, [](Backend& backend) { return backend.sampler.OpenClocks(); });
}

napi_value Intercept(Call* call, BackendHandle* handle, std::string library, std::string endpoint) {
  return handle->RunAsync(*call, [=](Backend&) { return ConnectInProcess(library, endpoint); });
}

uint32_t Prepare(Collector* collector, Bytes types, uint32_t ring_capacity, size_t max_buffer_bytes,
                 std::string filter, std::string counter_plan) {
  SessionConfig config = {0, ring_capacity, max_buffer_bytes, std::move(filter),
                          std::move(counter_plan)};
  for (size_t i = 0; i < types.size; ++i) config.types |= uint64_t{1} << types.data[i];
  return collector->Prepare(std::move(config));
}

napi_value TryCounters(Call* call, BackendHandle* handle, uint32_t device, std::string plan) {
  return handle->RunAsync(*call, [=](Backend& backend) {
    return hsa::TryPlan(hsa::ParsePlan(plan), backend.sampler.gpus()[device]);
  });
}

napi_value OpenMetrics(Call* call, Sampler* sampler, double period_ms) {
  std::string log;
  const Status status = sampler->OpenMetrics(MillisecondsToNs(period_ms), &log);
  return call->Check(status) ? NewBuffer(*call, log) : nullptr;
}

Status SettleSync(Collector* collector, Sampler* sampler, Collector::SettleOptions options) {
  collector->Settle(options);
  sampler->Sample();
  return {};
}

napi_value Settle(Call* call, BackendHandle* handle, Collector::SettleOptions options) {
  return handle->RunAsync(*call, [options](Backend& backend) {
    return SettleSync(&backend.collector, &backend.sampler, options);
  });
}

// The batch is copied to after `headroom` zero bytes, in which JavaScript builds the chunk's
// header. It goes into `spare` if its type is among `spare_types`, and otherwise into a new buffer.
napi_value Take(Call* call, Collector* collector, size_t headroom, Bytes spare, Bytes spare_types) {
  napi_value result = nullptr;
  collector->Take([&](const Batch& batch) {
    const size_t record_bytes = size_t{batch.count} * ShapeOf(batch.type).size;
    const size_t length = record_bytes + batch.heap.size();
    const size_t size = headroom + ((length + 7) & ~size_t{7});
    const bool fits = spare_types.size > 0 && size <= spare.size &&
                      std::memchr(spare_types.data, static_cast<int>(batch.type), spare_types.size);
    void* memory = fits ? spare.data : nullptr;
    const napi_value buffer =
        fits ? call->Get(napi_get_undefined) : call->Get(napi_create_buffer, size, &memory);
    if (!memory) return;
    auto* payload = static_cast<uint8_t*>(std::memset(memory, 0, headroom)) + headroom;
    batch.CopyRecords(payload);
    std::memcpy(payload + record_bytes, batch.heap.data(), batch.heap.size());
    result = call->Object({{"type", batch.type},
                           {"source", batch.source},
                           {"count", batch.count},
                           {"dropped", batch.dropped},
                           {"filtered", batch.filtered},
                           {"length", length},
                           {"buffer", buffer}});
  });
  return result;
}

void End(Collector* collector, Sampler* sampler) {
  sampler->Stop();
  collector->End();
}

void AppendMetadata(Collector* collector, Bytes entries) {
  collector->AppendMetadata({reinterpret_cast<const char*>(entries.data), entries.size});
}

template <typename Result, typename... Parameters>
napi_property_descriptor Method(const char* name, Result (*function)(Parameters...)) {
  const napi_callback invoke = Invoke<Result, Parameters...>;
  void* const data = reinterpret_cast<void*>(function);
  return {name, nullptr, invoke, nullptr, nullptr, nullptr, napi_default_method, data};
}

// Makes a plain function of a member function, with the object as its first parameter.
template <auto kMember, typename Result, typename Class, typename... Parameters>
auto AsFunction(Result (Class::*)(Parameters...)) {
  return +[](Class* object, Parameters... values) { return (object->*kMember)(values...); };
}

template <auto kMember>
napi_property_descriptor Method(const char* name) {
  return Method(name, AsFunction<kMember>(kMember));
}

}  // namespace

napi_value BackendBindings(Call& call) {
  const napi_property_descriptor methods[] = {
      // The device.
      Method("openGpus", OpenGpus),
      Method<&Sampler::gpus>("gpus"),
      Method<&BackendHandle::token>("token"),
      Method<&Collector::Listen>("listen"),
      Method("intercept", Intercept),
      Method<&BackendHandle::Close>("close"),
      // The session.
      Method("tryCounters", TryCounters),
      Method("prepare", Prepare),
      Method("openClocks", OpenClocks),
      Method<&Sampler::ClockFaults>("clockFaults"),
      Method<&Collector::SetSinkFailing>("setSinkFailing"),
      Method("openMetrics", OpenMetrics),
      Method<&Sampler::Start>("startSampling"),
      Method<&Collector::SetAdmitting>("setAdmitting"),
      Method("settle", Settle),
      Method("settleSync", SettleSync),
      Method<&Collector::Cut>("cut"),
      Method("take", Take),
      Method("end", End),
      Method<&Collector::UnderPressure>("underPressure"),
      // Native producers.
      Method<&Collector::RejectFunction>("rejectFunction"),
      Method<&Collector::CutOff>("cutOff"),
      Method<&Collector::CountProducers>("countProducers"),
      Method<&Collector::TakeRequests>("takeRequests"),
      Method<&Collector::Reply>("reply"),
      // JavaScript producers.
      Method("appendMetadata", AppendMetadata),
      Method<&Collector::TakeIds>("takeIds"),
      Method<&Collector::SessionTerms>("sessionTerms"),
      Method<&Collector::RingCapacity>("ringCapacity"),
      Method<&BackendHandle::AttachRing>("attachRing"),
      Method<&BackendHandle::DetachRing>("detachRing"),
      Method<&Collector::Nudge>("nudge"),
      Method<&Collector::DrainSdk>("drain"),
  };
  return call.Get(napi_define_class, "Backend", NAPI_AUTO_LENGTH, Construct, nullptr,
                  std::size(methods), methods);
}

}  // namespace halprof
