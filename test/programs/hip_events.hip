// Two streams pass work back and forth through events, and time each kernel between two more.
// Launch n has n blocks and lasts n ms. It prints the milliseconds that each pair of events
// measured.
#include "hip_device.h"
#include "hip_program.h"

extern "C" KERNEL void timed_leg(uint64_t) {}

int main() {
  constexpr uint32_t kLegs = 6;
  hipStream_t streams[2];
  for (hipStream_t& stream : streams) HIP_CHECK(hipStreamCreate(&stream));
  hipEvent_t starts[kLegs], stops[kLegs];
  for (uint32_t leg = 0; leg < kLegs; ++leg) {
    hipStream_t stream = streams[leg % 2];
    HIP_CHECK(hipEventCreate(&starts[leg]));
    HIP_CHECK(hipEventCreate(&stops[leg]));
    if (leg > 0) HIP_CHECK(hipStreamWaitEvent(stream, stops[leg - 1], 0));
    HIP_CHECK(hipEventRecord(starts[leg], stream));
    timed_leg<<<leg + 1, 64, 0, stream>>>((leg + 1) * uint64_t{1'000'000});
    HIP_CHECK(hipEventRecord(stops[leg], stream));
  }
  HIP_CHECK(hipEventSynchronize(stops[kLegs - 1]));
  for (uint32_t leg = 0; leg < kLegs; ++leg) {
    float ms;
    HIP_CHECK(hipEventElapsedTime(&ms, starts[leg], stops[leg]));
    printf("%f\n", ms);
  }
}
