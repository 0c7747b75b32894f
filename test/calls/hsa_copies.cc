// Copies 4 KiB to the device and back and fills them, with HSA's synchronous functions. Then runs
// one kernel.
#include "hsa_program.h"

int main(int argc, char** argv) {
  constexpr size_t kBytes = 4096;
  const Gpu gpu = StartHsa(Arguments(argc, argv).code_object())[0];
  void* device = Allocate(gpu.agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, kBytes);
  char* host = AllocateHost<char>(kBytes);
  CHECK(hsa_memory_copy(device, host, kBytes));
  CHECK(hsa_memory_copy(host, device, kBytes / 2));
  CHECK(hsa_amd_memory_fill(device, 0, kBytes / 4));
  hsa_queue_t* queue = gpu.NewQueue();
  Submit(queue, Dispatch(gpu.Find("timed_wait"), Kernargs({1000})));
  Finish(queue);
}
