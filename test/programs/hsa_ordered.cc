// Checks that completion signals drop in the order of their packets.
//
//   rounds=300   each is 20 dispatches with no signal, one with a signal, and a barrier with
//   another
//
// It prints {"misordered": count}.
#include <dlfcn.h>

#include "hsa_program.h"

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const Gpu gpu = StartHsa(args.code_object())[0];
  hsa_queue_t* queue = gpu.NewQueue(64);
  // It is there if stop_poller.cc is preloaded.
  if (void* await = dlsym(RTLD_DEFAULT, "AwaitStoppedPoller"))
    reinterpret_cast<void (*)()>(await)();
  const Kernel kernel = gpu.Find("timed_wait");
  void* kernargs = Kernargs({2000});
  const hsa_signal_t earlier = NewSignal(), later = NewSignal();
  int misordered = 0;
  for (uint64_t round = 0; round < args.Number("rounds", 300); ++round) {
    for (int i = 0; i < 20; ++i) Submit(queue, Dispatch(kernel, kernargs));
    Submit(queue, Dispatch(kernel, kernargs, earlier));
    Submit(queue, Barrier(later));
    Wait(later);
    misordered += hsa_signal_load_scacquire(earlier) != 0;
    Wait(earlier);
    hsa_signal_store_relaxed(earlier, 1);
    hsa_signal_store_relaxed(later, 1);
  }
  printf("{\"misordered\":%d}\n", misordered);
}
