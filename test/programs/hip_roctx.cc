// Launches kernels inside ranges of AMD's ROCTx. Launch n has n blocks.
//
// It prints what ROCTx returns, and each call that ROCTx passes on to a tracer, as it would to
// roctracer.
#include <roctracer/roctx.h>

#include <thread>

#include "hip_program.h"

extern "C" void roctxRegisterTracerCallback(int (*)(int domain, uint32_t operation, void* data));

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  roctxRegisterTracerCallback([](int, uint32_t operation, void*) {
    printf("traced %u\n", operation);
    return 0;
  });
  hipModule_t module;
  HIP_CHECK(hipModuleLoad(&module, args.code_object()));
  const hipFunction_t wait = FindFunction(module, "timed_wait");
  const auto launch = [&](uint32_t blocks) { Launch(wait, blocks, nullptr, uint64_t{2000}); };

  launch(1);
  printf("level %d\n", roctxRangePush("step"));
  launch(2);
  printf("level %d\n", roctxRangePush("layer"));
  launch(3);
  roctxMark("halfway");
  printf("level %d\n", roctxRangePop());
  launch(4);
  printf("level %d\n", roctxRangePop());
  printf("level %d\n", roctxRangePop());  // One too many.
  launch(5);
  HIP_CHECK(hipDeviceSynchronize());

  const roctx_range_id_t id = roctxRangeStart("request");
  printf("id %d\n", static_cast<int>(id));
  launch(6);
  std::thread([&] { launch(7); }).join();
  std::thread(roctxRangeStop, id).join();
  launch(8);
  HIP_CHECK(hipDeviceSynchronize());
}
