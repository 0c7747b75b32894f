// A HIP program whose dispatches say which request and which step they served.
//
//   halprof record -o run.halprof -- ./hip-ranges
#include <halprof.h>
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>

static void Check(hipError_t error) {
  if (error == hipSuccess) return;
  fprintf(stderr, "HIP failed: %s\n", hipGetErrorName(error));
  exit(1);
}

int main() {
  constexpr size_t kBytes = 1 << 16;
  void *state, *cache;
  Check(hipMalloc(&state, kBytes));
  Check(hipMalloc(&cache, kBytes));

  for (uint64_t request = 101; request <= 102; ++request) {
    halprof_range_push("request", request);
    Check(hipMemsetAsync(state, 0, kBytes, nullptr));  // HIP launches kernels for these two.
    halprof_range_push("save", 0);                     // 0 keeps the request's id.
    Check(hipMemcpyAsync(cache, state, kBytes, hipMemcpyDeviceToDevice, nullptr));
    halprof_range_pop();
    halprof_range_pop();  // The kernels need not have run yet.
  }
  Check(hipMemsetAsync(cache, 0, kBytes, nullptr));  // In no range.
  Check(hipDeviceSynchronize());
}
