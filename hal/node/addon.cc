// The addon's exports. src/record/native/addon.ts declares and documents them.
#include <sys/file.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "base/clock.h"
#include "base/crc32.h"
#include "node/call.h"
#include "node/handle.h"
#include "node/hip/bindings.h"
#include "node/in_process.h"
#include "node/launch.h"

namespace halprof {
namespace {

int64_t MillisecondsAt(const Call& call, size_t index) {
  return static_cast<int64_t>(call.NumberAt(index) * kMillisecondNs);
}

ChunkType TypeAt(const Call& call, size_t index) {
  return static_cast<ChunkType>(call.Uint32At(index));
}

Status StatusAt(const Call& call, size_t index) {
  return {static_cast<StatusCode>(call.Uint32At(index)), call.StringAt(index + 1)};
}

// ---- The device

napi_value OpenGpus(const Call&, Handle& handle) {
  return handle.RunAsync([](Backend& backend) {
    std::vector<Gpu> gpus;
    Status status = DiscoverGpus(&gpus);
    return status.ok() && !gpus.empty() ? backend.sampler.Open(std::move(gpus)) : status;
  });
}

napi_value Gpus(const Call& call, Handle& handle) {
  std::vector<napi_value> gpus;
  for (const Gpu& gpu : handle.backend().sampler.gpus()) {
    char unique_id[17];
    snprintf(unique_id, sizeof unique_id, "%016" PRIx64, gpu.unique_id);
    gpus.push_back(call.Object({{"uniqueId", call.String(unique_id)},
                                {"pciAddress", call.String(gpu.pci_address)},
                                {"gfxTarget", call.String(gpu.gfx_target)}}));
  }
  return call.Array(gpus);
}

napi_value Token(const Call& call, Handle& handle) { return call.Number(handle.token()); }

napi_value Listen(const Call& call, Handle& handle) {
  return call.Check(handle.collector().Listen(call.StringAt(0)));
}

napi_value Intercept(const Call& call, Handle& handle) {
  return handle.RunAsync([library = call.StringAt(0), endpoint = call.StringAt(1)](Backend&) {
    return ConnectInProcess(library, endpoint);
  });
}

napi_value Close(const Call&, Handle& handle) {
  handle.Close();
  return nullptr;
}

// ---- The session

napi_value Prepare(const Call& call, Handle& handle) {
  SessionConfig config;
  const auto [types, count] = call.BytesAt(0);
  for (size_t i = 0; i < count; ++i) config.types |= uint64_t{1} << types[i];
  config.ring_capacity = call.Uint32At(1);
  config.max_buffer_bytes = static_cast<size_t>(call.NumberAt(2));
  config.filter = call.StringAt(3);
  return call.Number(handle.collector().Prepare(std::move(config)));
}

napi_value OpenClocks(const Call&, Handle& handle) {
  return handle.RunAsync([](Backend& backend) { return backend.sampler.OpenClocks(); });
}

napi_value ClockFaults(const Call& call, Handle& handle) {
  std::vector<napi_value> faults;
  for (const Status& fault : handle.backend().sampler.ClockFaults()) {
    faults.push_back(call.Error(fault));
  }
  return call.Array(faults);
}

napi_value SetSinkFailing(const Call& call, Handle& handle) {
  handle.collector().SetSinkFailing(call.BooleanAt(0));
  return nullptr;
}

napi_value OpenMetrics(const Call& call, Handle& handle) {
  std::string log;
  const Status status = handle.backend().sampler.OpenMetrics(MillisecondsAt(call, 0), &log);
  return status.ok() ? call.Buffer(log) : call.Check(status);
}

napi_value StartSampling(const Call& call, Handle& handle) {
  return call.Check(handle.backend().sampler.Start());
}

napi_value SetAdmitting(const Call& call, Handle& handle) {
  handle.collector().SetAdmitting(call.BooleanAt(0));
  return nullptr;
}

std::function<Status(Backend&)> Settler(const Call& call) {
  const Collector::Settling settling = {MillisecondsAt(call, 0), MillisecondsAt(call, 1),
                                        call.BooleanAt(2)};
  return [settling](Backend& backend) {
    backend.collector.Settle(settling);
    backend.sampler.Sample();
    return Status{};
  };
}

napi_value Settle(const Call& call, Handle& handle) { return handle.RunAsync(Settler(call)); }

napi_value SettleSync(const Call& call, Handle& handle) {
  return call.Check(Settler(call)(handle.backend()));
}

napi_value Cut(const Call& call, Handle& handle) {
  std::vector<napi_value> reports;
  for (const SourceReport& report : handle.collector().Cut()) {
    const std::string_view unfinished(reinterpret_cast<const char*>(report.unfinished.data()),
                                      report.unfinished.size() * sizeof(DispatchEvent));
    reports.push_back(call.Object({
        {"source", call.Number(report.source)},
        {"pid", call.Number(report.pid)},
        {"greeted", call.Boolean(report.greeted)},
        {"gone", call.Boolean(report.gone)},
        {"left", call.Boolean(report.left)},
        {"exited", call.Boolean(report.traits & kExited)},
        {"hsaLoaded", call.Boolean(report.traits & kHsaLoaded)},
        {"usesRoctx", call.Boolean(report.traits & kUsesRoctx)},
        {"logOverflowed", call.Boolean(report.traits & kLogOverflowed)},
        {"roctxUnseen", call.Boolean(report.traits & kRoctxUnseen)},
        {"unsizedEvents", call.Boolean(report.mishaps & kUnsizedEvent)},
        {"noDescriptor", call.Boolean(report.mishaps & kNoDescriptor)},
        {"noSharedMemory", call.Boolean(report.mishaps & kNoSharedMemory)},
        {"rangesCut", call.Boolean(report.mishaps & kRangesCut)},
        {"released", call.Number(static_cast<double>(report.released))},
        {"fault", call.Error(report.fault)},
        {"unseenPackets", call.Number(static_cast<double>(report.unseen_packets))},
        {"metadata", call.Buffer(report.metadata)},
        {"unfinished", call.Buffer(unfinished)},
    }));
  }
  return call.Array(reports);
}

napi_value Take(const Call& call, Handle& handle) {
  const size_t headroom = call.Uint32At(0);
  napi_value result = nullptr;
  handle.collector().Take([&](const Batch& batch) {
    const size_t record_bytes = size_t{batch.count} * ShapeOf(batch.type).size;
    const size_t length = record_bytes + batch.heap.size();
    uint8_t* data;
    const napi_value buffer = call.Buffer(headroom + ((length + 7) & ~size_t{7}), &data);
    if (!data) return;
    std::memset(data, 0, headroom);
    if (record_bytes) std::memcpy(data + headroom, batch.records.data(), record_bytes);
    std::memcpy(data + headroom + record_bytes, batch.heap.data(), batch.heap.size());
    result = call.Object({{"type", call.Number(static_cast<double>(batch.type))},
                          {"source", call.Number(batch.source)},
                          {"count", call.Number(batch.count)},
                          {"dropped", call.Number(static_cast<double>(batch.dropped))},
                          {"filtered", call.Number(static_cast<double>(batch.filtered))},
                          {"length", call.Number(static_cast<double>(length))},
                          {"buffer", buffer}});
  });
  return result;
}

napi_value End(const Call&, Handle& handle) {
  handle.backend().sampler.Stop();
  handle.collector().End();
  return nullptr;
}

napi_value UnderPressure(const Call& call, Handle& handle) {
  return call.Boolean(handle.collector().UnderPressure());
}

// ---- Native producers

napi_value RejectFunction(const Call& call, Handle& handle) {
  handle.collector().RejectFunction(call.Uint32At(0), call.Uint32At(1));
  return nullptr;
}

napi_value CutOff(const Call& call, Handle& handle) {
  handle.collector().CutOff(call.Uint32At(0), StatusAt(call, 1));
  return nullptr;
}

napi_value CountProducers(const Call& call, Handle& handle) {
  return call.Number(static_cast<double>(handle.collector().CountProducers()));
}

napi_value TakeRequests(const Call& call, Handle& handle) {
  std::vector<napi_value> requests;
  for (const PendingRequest& request : handle.collector().TakeRequests()) {
    requests.push_back(call.Object({{"source", call.Number(request.source)},
                                    {"id", call.Number(static_cast<uint32_t>(request.id))},
                                    {"kind", call.Number(static_cast<double>(request.request))}}));
  }
  return call.Array(requests);
}

napi_value Reply(const Call& call, Handle& handle) {
  handle.collector().Reply(call.Uint32At(0), call.Uint32At(1), StatusAt(call, 2));
  return nullptr;
}

// ---- JavaScript producers

napi_value AppendMetadata(const Call& call, Handle& handle) {
  const auto [data, bytes] = call.BytesAt(0);
  handle.collector().AppendMetadata({reinterpret_cast<const char*>(data), bytes});
  return nullptr;
}

napi_value TakeIds(const Call& call, Handle& handle) {
  return call.Number(static_cast<double>(handle.collector().TakeIds(call.Uint32At(0))));
}

napi_value SessionTerms(const Call& call, Handle& handle) {
  const auto terms = handle.collector().SessionTerms(call.Uint32At(0));
  if (!terms) return nullptr;
  return call.Object({{"firstId", call.Number(static_cast<double>(terms->first_id))},
                      {"fixedRings", call.Boolean(terms->fixed_rings)},
                      {"filter", call.String(terms->filter)}});
}

napi_value RingCapacity(const Call& call, Handle& handle) {
  return call.Number(handle.collector().RingCapacity(call.Uint32At(0), TypeAt(call, 1)));
}

napi_value AttachRing(const Call& call, Handle& handle) {
  const auto [memory, bytes] = call.BytesAt(2);
  return call.Boolean(handle.AttachRing(call.Uint32At(0), TypeAt(call, 1), call[2], memory, bytes));
}

napi_value DetachRing(const Call& call, Handle& handle) {
  handle.DetachRing(TypeAt(call, 0));
  return nullptr;
}

napi_value Nudge(const Call&, Handle& handle) {
  handle.collector().Nudge();
  return nullptr;
}

napi_value Drain(const Call&, Handle& handle) {
  handle.collector().DrainSdk();
  return nullptr;
}

// ---- Registration

napi_value Construct(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  Handle* handle = Handle::Wrap(env, call.self());
  if (!handle) return nullptr;
  const uint32_t token = call.Uint32At(0);
  call.Check(token ? handle->Join(token) : handle->Create(call[0]));
  return call.self();
}

template <napi_value (*Body)(const Call&, Handle&)>
constexpr napi_property_descriptor Method(const char* name) {
  const napi_callback invoke = [](napi_env env, napi_callback_info info) -> napi_value {
    const Call call(env, info);
    Handle* handle = Handle::Unwrap(call);
    return handle ? Body(call, *handle) : nullptr;
  };
  return {name, nullptr, invoke, nullptr, nullptr, nullptr, napi_default_method, nullptr};
}

constexpr napi_property_descriptor kMethods[] = {
    Method<OpenGpus>("openGpus"),
    Method<Gpus>("gpus"),
    Method<Token>("token"),
    Method<Listen>("listen"),
    Method<Intercept>("intercept"),
    Method<Close>("close"),
    Method<Prepare>("prepare"),
    Method<OpenClocks>("openClocks"),
    Method<ClockFaults>("clockFaults"),
    Method<SetSinkFailing>("setSinkFailing"),
    Method<OpenMetrics>("openMetrics"),
    Method<StartSampling>("startSampling"),
    Method<SetAdmitting>("setAdmitting"),
    Method<Settle>("settle"),
    Method<SettleSync>("settleSync"),
    Method<Cut>("cut"),
    Method<Take>("take"),
    Method<End>("end"),
    Method<UnderPressure>("underPressure"),
    Method<RejectFunction>("rejectFunction"),
    Method<CutOff>("cutOff"),
    Method<CountProducers>("countProducers"),
    Method<TakeRequests>("takeRequests"),
    Method<Reply>("reply"),
    Method<AppendMetadata>("appendMetadata"),
    Method<TakeIds>("takeIds"),
    Method<SessionTerms>("sessionTerms"),
    Method<RingCapacity>("ringCapacity"),
    Method<AttachRing>("attachRing"),
    Method<DetachRing>("detachRing"),
    Method<Nudge>("nudge"),
    Method<Drain>("drain"),
};

// JavaScript has no wall clock finer than a millisecond.
napi_value WallClock(napi_env env, napi_callback_info) {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  napi_value result = nullptr;
  napi_create_bigint_int64(env, now.tv_sec * 1'000'000'000 + now.tv_nsec, &result);
  return result;
}

napi_value Crc32(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  const auto [bytes, length] = call.BytesAt(0);
  return call.Number(FastCrc32()(call.Uint32At(1), bytes, length));
}

napi_value LockFile(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  const int fd = static_cast<int>(call.NumberAt(0));
  if (flock(fd, LOCK_EX | LOCK_NB) == 0) return call.String("locked");
  return call.String(errno == EWOULDBLOCK ? "busy" : "unsupported");
}

napi_value SetErrorFactory(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  call.SetErrorFactory(call[0]);
  return nullptr;
}

}  // namespace
}  // namespace halprof

NAPI_MODULE_INIT() {
  using namespace halprof;
  static_cast<void>(exports);
  const Values values(env);
  napi_value backend = nullptr;
  napi_define_class(env, "Backend", NAPI_AUTO_LENGTH, Construct, nullptr, std::size(kMethods),
                    kMethods, &backend);
  return values.Object({{"Backend", backend},
                        {"crc32", FastCrc32() ? values.Function(Crc32) : nullptr},
                        {"hip", hip::Bindings(values)},
                        {"launch", LaunchFunctions(values)},
                        {"lockFile", values.Function(LockFile)},
                        {"setErrorFactory", values.Function(SetErrorFactory)},
                        {"wallClockNs", values.Function(WallClock)},
                        {"threadId", values.Number(CurrentThreadId())}});
}
