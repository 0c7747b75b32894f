// Captures 64 launches into a graph, and replays it 8 times. Node n has n blocks.
#include "hip_device.h"
#include "hip_program.h"

extern "C" KERNEL void graph_node() {}

int main() {
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  for (uint32_t node = 1; node <= 64; ++node) graph_node<<<node, 64, 0, stream>>>();
  hipGraph_t graph;
  HIP_CHECK(hipStreamEndCapture(stream, &graph));
  hipGraphExec_t executable;
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  for (int replay = 0; replay < 8; ++replay) HIP_CHECK(hipGraphLaunch(executable, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
}
