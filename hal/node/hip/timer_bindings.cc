// The launch timer of halprof.h, for JavaScript.
#include <algorithm>

#include "node/bindings.h"
#include "node/hip/gpu_call.h"
#include "node/libhalprof.h"

namespace halprof::hip {
namespace {

Status Connect(const std::string& endpoint) {
  return TheLibhalprof().Check(TheLibhalprof().connect(endpoint.c_str()));
}

halprof_launch_timer_t* CreateTimer(const GpuCall& gpu, uint32_t mode, uint32_t sample_every,
                                    uint32_t pool_size, bool allow_default_stream) {
  const auto runtime = static_cast<uint32_t>(gpu.api->runtime);
  const halprof_launch_timer_options_t options = {sizeof options, mode,      runtime,
                                                  sample_every,   pool_size, allow_default_stream};
  halprof_launch_timer_t* timer = nullptr;
  gpu.call->Check(TheLibhalprof().Check(TheLibhalprof().timer_create(&options, &timer)));
  return timer;
}

void DestroyTimer(const GpuCall&, halprof_launch_timer_t* timer) {
  TheLibhalprof().timer_destroy(timer);
}

void LaunchTimed(const GpuCall& gpu, halprof_launch_timer_t* timer, Handle stream, Bytes bytes,
                 const std::string& name, const std::string& backend, const std::string& phase) {
  PackedLaunch& packed = Unpack(bytes);
  halprof_launch_t launch = {};
  launch.size = sizeof launch;
  launch.name = name.c_str();
  launch.backend = backend.c_str();
  launch.phase = phase.c_str();
  launch.function = packed.function;
  launch.stream = stream;
  std::copy_n(packed.grid, 3, launch.grid);
  std::copy_n(packed.block, 3, launch.block);
  launch.shared_bytes = packed.shared_bytes;
  TheLibhalprof().launch_begin(timer, &launch);
  const Result result = gpu.Launch(packed, stream);
  TheLibhalprof().launch_end(timer, result == kSuccess);
  gpu.Check("the runtime refused it", result);
}

napi_value Collect(const GpuCall& gpu, halprof_launch_timer_t* timer) {
  halprof_launch_counts_t counts = {};
  counts.size = sizeof counts;
  TheLibhalprof().timer_collect(timer, &counts);
  return gpu.call->Object({{"sampled", counts.sampled},
                           {"invalid", counts.invalid},
                           {"pending", counts.pending},
                           {"unsampled", counts.unsampled},
                           {"defaultStream", counts.default_stream},
                           {"capturing", counts.capturing},
                           {"poolFull", counts.pool_full},
                           {"failed", counts.failed},
                           {"unfinished", counts.unfinished},
                           {"filtered", counts.filtered}});
}

}  // namespace

napi_value TimerBindings(Call& call) {
  return call.Object({{"connect", &Connect},
                      {"create", &CreateTimer},
                      {"destroy", &DestroyTimer},
                      {"launch", &LaunchTimed},
                      {"collect", &Collect}});
}

}  // namespace halprof::hip
