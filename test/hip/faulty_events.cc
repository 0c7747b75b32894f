// AMD's HIP, except that elapsed times go round: negative, zero, NaN, an hour, and the truth
// thrice. Preloaded under a name such as a wheel gives its own HIP, it is the process's copy.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

#include <cmath>

// Keeps the dependency on the real library.
extern "C" int link_to_hip() { return hipInit(0); }

extern "C" hipError_t hipEventElapsedTime(float* ms, hipEvent_t start, hipEvent_t stop) {
  static const auto real =
      reinterpret_cast<decltype(&hipEventElapsedTime)>(dlsym(RTLD_NEXT, "hipEventElapsedTime"));
  static unsigned calls;
  const hipError_t error = real(ms, start, stop);
  const float results[] = {-1.78f, 0, NAN, 3.6e6f, *ms, *ms, *ms};
  if (error == hipSuccess && start != stop) *ms = results[calls++ % 7];
  return error;
}
