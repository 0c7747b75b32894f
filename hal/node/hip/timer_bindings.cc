#include <algorithm>

#include "node/hip/bindings.h"
#include "node/hip/gpu_call.h"
#include "node/hip/library.h"

namespace halprof::hip {
namespace {

halprof_launch_timer_t* TimerOf(const GpuCall& call) {
  return call.PointerAt<halprof_launch_timer_t>(1);
}

napi_value Connect(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  return call.Check(TheLibrary().Check(TheLibrary().connect(call.StringAt(0).c_str())));
}

napi_value Create(const GpuCall& call) {
  halprof_launch_timer_options_t options = {};
  options.size = sizeof options;
  options.runtime = static_cast<uint32_t>(call.api.backend);
  options.mode = call.Uint32At(1);
  options.sample_every = call.Uint32At(2);
  options.pool_size = call.Uint32At(3);
  options.allow_default_stream = call.BooleanAt(4);
  halprof_launch_timer_t* timer = nullptr;
  const Status status = TheLibrary().Check(TheLibrary().timer_create(&options, &timer));
  return status.ok() ? Word(call, timer) : call.Check(status);
}

napi_value Destroy(const GpuCall& call) {
  TheLibrary().timer_destroy(TimerOf(call));
  return nullptr;
}

napi_value Launch(const GpuCall& call) {
  PackedLaunch& packed = call.LaunchAt(3);
  const std::string name = call.StringAt(4), backend = call.StringAt(5), phase = call.StringAt(6);
  halprof_launch_t launch = {};
  launch.size = sizeof launch;
  launch.name = name.c_str();
  launch.backend = backend.c_str();
  launch.phase = phase.c_str();
  launch.function = packed.function;
  launch.stream = call.PointerAt(2);
  std::copy_n(packed.grid, 3, launch.grid);
  std::copy_n(packed.block, 3, launch.block);
  launch.shared_bytes = packed.shared_bytes;
  halprof_launch_timer_t* timer = TimerOf(call);
  TheLibrary().launch_begin(timer, &launch);
  const Result result = call.Launch(packed, launch.stream);
  TheLibrary().launch_end(timer, result == kSuccess);
  return call.Done("the runtime refused it", result);
}

napi_value Collect(const GpuCall& call) {
  halprof_launch_counts_t counts = {};
  counts.size = sizeof counts;
  TheLibrary().timer_collect(TimerOf(call), &counts);
  const auto number = [&](uint64_t count) { return call.Number(static_cast<double>(count)); };
  return call.Object({{"sampled", number(counts.sampled)},
                      {"invalid", number(counts.invalid)},
                      {"pending", number(counts.pending)},
                      {"unsampled", number(counts.unsampled)},
                      {"defaultStream", number(counts.default_stream)},
                      {"capturing", number(counts.capturing)},
                      {"poolFull", number(counts.pool_full)},
                      {"failed", number(counts.failed)},
                      {"unfinished", number(counts.unfinished)},
                      {"filtered", number(counts.filtered)}});
}

}  // namespace

napi_value TimerBindings(const Values& values) {
  return values.Object({{"connect", values.Function(Connect)},
                        {"create", Bind<Create>(values)},
                        {"destroy", Bind<Destroy>(values)},
                        {"launch", Bind<Launch>(values)},
                        {"collect", Bind<Collect>(values)}});
}

}  // namespace halprof::hip
