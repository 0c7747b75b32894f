// A library that is linked to HIP, as a framework's GPU backend is. plugin_host.cc opens it.
//
//   route=linked          launches through the symbol
//   route=proc-address    launches through a pointer from hipGetProcAddress, as Triton does
#include "hip_program.h"

extern "C" int RunPlugin(int argc, char** argv) {
  const Arguments args(argc, argv);
  hipModule_t module;
  HIP_CHECK(hipModuleLoad(&module, args.code_object()));
  const hipFunction_t kernel = FindFunction(module, "timed_wait");
  auto* launch = hipModuleLaunchKernel;
#if HIP_VERSION_MAJOR >= 7
  if (args.Text("route", "linked") == "proc-address") {
    HIP_CHECK(hipGetProcAddress("hipModuleLaunchKernel", reinterpret_cast<void**>(&launch),
                                100 * HIP_VERSION_MAJOR, 0, nullptr));
  }
#endif
  uint64_t duration_ns = 1000;
  void* parameters[] = {&duration_ns};
  for (int i = 0; i < 3; ++i) {
    HIP_CHECK(launch(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, parameters, nullptr));
  }
  return hipDeviceSynchronize();
}
