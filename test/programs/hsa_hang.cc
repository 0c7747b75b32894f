// Starts a kernel that never finishes, with another behind it, and works on a second queue.
//
//   end=destroy|exit|pause   destroy the queues and shut down, just return, or wait to be killed
//
// It prints {"finished": count} once the second queue is done.
#include "hsa_program.h"

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const Gpu gpu = StartHsa(args.code_object())[0];
  hsa_queue_t* stuck = gpu.NewQueue();
  hsa_queue_t* healthy = gpu.NewQueue();
  void* kernargs = Kernargs({2000});
  const Packet quick = Dispatch(gpu.Find("timed_wait"), kernargs);
  Submit(stuck, Dispatch(gpu.Find("never_finish"), kernargs));
  Submit(stuck, quick);
  constexpr int kCount = 10;
  for (int i = 0; i < kCount; ++i) Submit(healthy, quick);
  Finish(healthy);
  printf("{\"finished\":%d}\n", kCount);
  fflush(stdout);

  const std::string end = args.Text("end", "destroy");
  while (end == "pause") pause();
  if (end == "exit") return 0;
  CHECK(hsa_queue_destroy(stuck));
  CHECK(hsa_queue_destroy(healthy));
  CHECK(hsa_shut_down());
}
