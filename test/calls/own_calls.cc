// A runtime that records its own calls and steps. Its calls are made of HIP's.
#include <halprof.h>

#include "hip_program.h"

namespace {

template <typename Work>
void AsCall(const char* name, halprof_call_t call, int result, Work work) {
  call.size = sizeof call;
  call.name = name;
  const uint64_t id = halprof_call_begin(&call);
  work(id);
  halprof_call_end(result);
}

halprof_call_t Of(halprof_call_kind_t kind) {
  halprof_call_t call = {};
  call.kind = kind;
  return call;
}

}  // namespace

extern "C" __attribute__((noinline)) void AwaitToken() {
  AsCall("engine_wait", Of(HALPROF_CALL_WAIT), -7,
         [](uint64_t) { HIP_CHECK(hipDeviceSynchronize()); });
  fflush(stdout);  // So that the call above is no tail call.
}

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  hipModule_t module;
  HIP_CHECK(hipModuleLoad(&module, args.code_object()));
  const hipFunction_t kernel = FindFunction(module, "timed_wait");
  char* memory = AllocateDevice<char>(128);
  halprof_call_end(0);  // One too many does nothing.

  for (int token = 0; token < 3; ++token) {
    const uint64_t unnested = token == 2 ? halprof_step_begin("token", 0) : 0;
    if (!unnested) halprof_step_push("token", 0);
    AsCall("engine_run", Of(HALPROF_CALL_LAUNCH), 0, [&](uint64_t outer) {
      AsCall("engine_layer", Of(HALPROF_CALL_LAUNCH), 0, [&](uint64_t inner) {
        if (inner != outer) Fail("a nested call has an id of its own");
        Launch(kernel, 1, nullptr, uint64_t{1000});
      });
      Launch(kernel, 2, nullptr, uint64_t{1000});
    });
    halprof_call_t copy = Of(HALPROF_CALL_COPY);
    copy.bytes = 64;
    copy.direction = HALPROF_DEVICE_TO_DEVICE;
    AsCall("engine_copy", copy, 0, [&](uint64_t) {
      HIP_CHECK(hipMemcpyAsync(memory, memory + 64, 64, hipMemcpyDeviceToDevice, nullptr));
    });
    AwaitToken();
    unnested ? halprof_range_end(unnested) : halprof_range_pop();
  }

  // One buffer holds each name in turn.
  char name[32];
  for (uint64_t i = 0, count = args.Number("names", 0); i < count; ++i) {
    snprintf(name, sizeof name, "request_%lu", i);
    AsCall(name, Of(HALPROF_CALL_OTHER), 0, [](uint64_t) {});
  }
}
