// A server that runs one step, in a ROCTx range named decode, for each word of its input: a number
// is its kernel's time in microseconds, and `hang` leaves a kernel running. The first step loads
// the code. It prints "step <count>" after each.
#include <dlfcn.h>

#include <iostream>
#include <optional>

#include "hsa_program.h"

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const auto push = reinterpret_cast<int (*)(const char*)>(dlsym(RTLD_DEFAULT, "roctxRangePushA"));
  const auto pop = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "roctxRangePop"));
  if (!push || !pop) Fail("there is no ROCTx");
  std::optional<Gpu> gpu;
  hsa_queue_t* queue = nullptr;
  std::string word;
  for (int count = 1; std::cin >> word; ++count) {
    push("decode");
    if (!gpu) queue = gpu.emplace(StartHsa(args.code_object())[0]).NewQueue();
    const bool hangs = word == "hang";
    void* kernargs = Kernargs({hangs ? 0 : 1000 * std::stoul(word)});
    Submit(queue, Dispatch(gpu->Find(hangs ? "never_finish" : "timed_wait"), kernargs));
    if (!hangs) Finish(queue);
    pop();
    std::cout << "step " << count << std::endl;
  }
}
