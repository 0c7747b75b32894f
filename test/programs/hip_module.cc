// Launches the timed kernels through HIP's module API.
//
//   gpus=1 streams=2    streams on each GPU
//   launches=50         on each stream, with hipModuleLaunchKernel and no events
//   duration_ns=2000    of the first kernel; the others take 2 to 5 times as long
//   timed=5             then, on each GPU, launches of timed_wait with start and stop events
//   timed_ns=250000     the duration of those
//
// It prints {"dispatches": total, "elapsedNs": [what each pair of events measured]}.
#include <cinttypes>
#include <cmath>
#include <iterator>
#include <vector>

#include "hip_program.h"

namespace {

long MeasureNs(hipFunction_t function, hipStream_t stream, uint64_t duration_ns) {
  hipEvent_t start, stop;
  HIP_CHECK(hipEventCreate(&start));
  HIP_CHECK(hipEventCreate(&stop));
  void* parameters[] = {&duration_ns};
  HIP_CHECK(hipExtModuleLaunchKernel(function, 64, 1, 1, 64, 1, 1, 0, stream, parameters, nullptr,
                                     start, stop, 0));
  HIP_CHECK(hipEventSynchronize(stop));
  float elapsed_ms;
  HIP_CHECK(hipEventElapsedTime(&elapsed_ms, start, stop));
  HIP_CHECK(hipEventDestroy(start));
  HIP_CHECK(hipEventDestroy(stop));
  return std::lround(elapsed_ms * 1e6);
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const uint64_t launches = args.Number("launches", 50),
                 duration_ns = args.Number("duration_ns", 2000);
  uint64_t dispatches = 0;
  std::string elapsed;
  for (uint64_t gpu = 0; gpu < args.Number("gpus", 1); ++gpu) {
    HIP_CHECK(hipSetDevice(gpu));
    hipModule_t module;
    HIP_CHECK(hipModuleLoad(&module, args.code_object()));
    std::vector<hipFunction_t> functions;
    for (const char* name : kTimedKernels) functions.push_back(FindFunction(module, name));
    std::vector<hipStream_t> streams(args.Number("streams", 2));
    for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));

    for (uint64_t i = 0; i < launches; ++i) {
      const size_t k = i % functions.size();
      for (hipStream_t stream : streams) {
        Launch(functions[k], 1 + i % 7, stream, duration_ns * (k + 1), nullptr);
        ++dispatches;
      }
    }
    HIP_CHECK(hipDeviceSynchronize());
    for (uint64_t i = 0; i < args.Number("timed", 5); ++i, ++dispatches) {
      const long ns = MeasureNs(functions[0], streams.at(0), args.Number("timed_ns", 250000));
      elapsed += (elapsed.empty() ? "" : ",") + std::to_string(ns);
    }
    for (hipStream_t stream : streams) HIP_CHECK(hipStreamDestroy(stream));
    HIP_CHECK(hipModuleUnload(module));
  }
  printf("{\"dispatches\":%" PRIu64 ",\"elapsedNs\":[%s]}\n", dispatches, elapsed.c_str());
}
