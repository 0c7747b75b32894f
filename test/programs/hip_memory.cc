// Takes memory in each of HIP's ways in every step:
//   hip_memory CODE_OBJECT [leak=1] [steps=N] [wait=N]
// Each way has a function and a size of its own. With leak=1 nothing is given back. With wait=N it
// waits for a line before step N.
#include <sys/mman.h>

#include "hip_program.h"

constexpr size_t kUnit = 64 << 10;

#define SITE __attribute__((noipa)) static

// As large as a buffer that HIP 7.2 takes for itself.
SITE void Weights() { AllocateDevice<char>(64 * kUnit); }

SITE void Device(bool leak) {
  void* block;
  HIP_CHECK(hipMalloc(&block, kUnit));
  if (!leak) HIP_CHECK(hipFree(block));
}

SITE void Pinned(bool leak) {
  void* block;
  HIP_CHECK(hipHostMalloc(&block, 2 * kUnit, 0));
  if (!leak) HIP_CHECK(hipHostFree(block));
}

SITE void Registered(bool leak) {
  void* block =
      mmap(nullptr, 3 * kUnit, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  HIP_CHECK(hipHostRegister(block, 3 * kUnit, 0));
  if (!leak) HIP_CHECK(hipHostUnregister(block));
}

SITE void Managed(bool leak) {
  void* block;
  HIP_CHECK(hipMallocManaged(&block, 4 * kUnit, hipMemAttachGlobal));
  if (!leak) HIP_CHECK(hipFree(block));
}

SITE void Pooled(bool leak, hipStream_t stream) {
  void* block;
  HIP_CHECK(hipMallocAsync(&block, 5 * kUnit, stream));
  if (!leak) HIP_CHECK(hipFreeAsync(block, stream));
}

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const bool leak = args.Number("leak", 0);
  Weights();
  hipModule_t module;
  HIP_CHECK(hipModuleLoad(&module, args.code_object()));
  const hipFunction_t kernel = FindFunction(module, "timed_wait");
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  for (uint64_t step = 0; step < args.Number("steps", 40); ++step) {
    if (step == args.Number("wait", -1)) {
      fputs("waiting\n", stdout);
      fflush(stdout);
      getchar();
    }
    Device(leak);
    Pinned(leak);
    Registered(leak);
    Managed(leak);
    Pooled(leak, stream);
    Launch(kernel, 1, stream, uint64_t{1000});
    HIP_CHECK(hipStreamSynchronize(stream));
  }
}
