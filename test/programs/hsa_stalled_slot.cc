// The main thread reserves a slot, and fills it only after another has submitted 1,000 behind it.
#include <thread>

#include "hsa_program.h"

int main(int argc, char** argv) {
  const Gpu gpu = StartHsa(Arguments(argc, argv).code_object())[0];
  hsa_queue_t* queue = gpu.NewQueue(1024);
  const Packet packet = Dispatch(gpu.Find("timed_wait"), Kernargs({2000}));
  const uint64_t index = Reserve(queue);
  std::thread([&] {
    for (int i = 0; i < 1000; ++i) Submit(queue, packet);
  }).join();
  Write(queue, index, packet);
  hsa_signal_store_screlease(queue->doorbell_signal, index + 1000);
  Finish(queue);
}
