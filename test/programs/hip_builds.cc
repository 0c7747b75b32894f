// Launches timed_wait from each code object that it is given, ten times and with one shape. From
// the first it lasts 100 µs, from the second 200 µs, and so on.
#include "hip_program.h"

int main(int argc, char** argv) {
  for (int build = 1; build < argc; ++build) {
    hipModule_t module;
    HIP_CHECK(hipModuleLoad(&module, argv[build]));
    const hipFunction_t function = FindFunction(module, "timed_wait");
    for (int i = 0; i < 10; ++i) Launch(function, 4, nullptr, uint64_t{100'000} * build);
    HIP_CHECK(hipDeviceSynchronize());
    HIP_CHECK(hipModuleUnload(module));
  }
}
