// Prints {"ns": the CPU time of one hipLaunchKernel}, while a long kernel holds the device back.
//
//   batches=N   of 500 launches each; the tenth percentile counts, as other processes slow the rest
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "hip_device.h"
#include "hip_program.h"

extern "C" KERNEL void timed_wait(uint64_t) {}

namespace {

int64_t CpuNs() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

void LaunchFor(uint64_t duration_ns, hipStream_t stream) {
  void* parameters[] = {&duration_ns};
  HIP_CHECK(hipLaunchKernel(reinterpret_cast<const void*>(timed_wait), dim3(1), dim3(64),
                            parameters, 0, stream));
}

double LaunchNs(hipStream_t stream) {
  constexpr int kBatch = 500;
  LaunchFor(5'000'000, stream);
  const int64_t start = CpuNs();
  for (int i = 0; i < kBatch; ++i) LaunchFor(100, stream);
  const int64_t end = CpuNs();
  HIP_CHECK(hipStreamSynchronize(stream));
  usleep(15'000);  // For the recorder to catch up.
  return static_cast<double>(end - start) / kBatch;
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  std::vector<double> ns(args.Number("batches", 41));
  for (double& value : ns) value = LaunchNs(stream);
  std::sort(ns.begin(), ns.end());
  printf("{\"ns\":%f}\n", ns[ns.size() / 10]);
}
