// Scenarios for hardware counters. A dispatch with tag n has 64 x n work-items, and no two have the
// same tag, so its count of waves shows whether a sample is its own.
#include <dlfcn.h>

#include <atomic>
#include <thread>

#include "hsa_scenario.h"

namespace {

// `queues` queues with two threads each, which submit batches of 1 to 40 packets. With small
// `slots`, the batches lie across the ring's wrap. Some dispatches overlap, and some have a signal,
// which must drop only after the kernel has run and hold its ticks.
void Threads(Scene& scene) {
  std::atomic<uint32_t> last_tag{0};
  const auto produce = [&](hsa_queue_t* queue, uint32_t seed) {
    const hsa_signal_t done = NewSignal();
    for (uint64_t batch = 0; batch < scene.args.Number("batches", 6); ++batch) {
      std::vector<Packet> packets(1 + (seed = seed * 1103515245 + 12345) / 65536 % 40);
      for (Packet& packet : packets) {
        packet = scene.Tagged(++last_tag);
        if (last_tag % 3 == 0) packet.dispatch.header &= ~kBarrierBit;
      }
      packets.back() = scene.Lasting(50'000, ++last_tag, done);
      hsa_signal_store_relaxed(done, 1);
      Submit(queue, packets.data(), packets.size());
      Wait(done);
      hsa_amd_profiling_dispatch_time_t time;
      CHECK(hsa_amd_profiling_get_dispatch_time(scene.gpu.agent, done, &time));
      if (time.end - time.start < 45'000) Fail("the signal does not hold its kernel's times");
    }
    Finish(queue);
  };
  std::vector<std::thread> threads;
  for (uint32_t i = 0; i < scene.args.Number("queues", 3); ++i) {
    hsa_queue_t* queue = i ? scene.gpu.NewQueue(scene.queue->size) : scene.queue;
    CHECK(hsa_amd_profiling_set_profiler_enabled(queue, 1));
    for (uint32_t thread = 0; thread < 2; ++thread)
      threads.emplace_back(produce, queue, 2 * i + thread);
  }
  for (std::thread& thread : threads) thread.join();
}

// Each dispatch waits for one that is submitted later to the other queue, and the first of all
// waits for the host.
void Crossed(Scene& scene) {
  hsa_queue_t* queues[] = {scene.queue, scene.gpu.NewQueue()};
  constexpr uint32_t kLinks = 20;
  hsa_signal_t ended[kLinks + 1];
  for (hsa_signal_t& signal : ended) signal = NewSignal();
  for (uint32_t side = 0; side < 2; ++side) {
    for (uint32_t link = 2 - side; link <= kLinks; link += 2) {
      Submit(queues[side], Barrier({}, ended[link - 1]));
      Submit(queues[side], scene.Tagged(link, ended[link]));
    }
  }
  usleep(20'000);
  hsa_signal_store_screlease(ended[0], 0);
  Wait(ended[kLinks]);
}

// A kernel that never ends, as a persistent one, and then three on another queue.
void Persistent(Scene& scene) {
  Submit(scene.queue, Dispatch(scene.gpu.Find("never_finish"), scene.brief));
  usleep(50'000);
  hsa_queue_t* other = scene.gpu.NewQueue();
  for (uint32_t tag = 2; tag <= 4; ++tag) Submit(other, scene.Tagged(tag));
  Finish(other);
  CHECK(hsa_queue_destroy(scene.queue));
}

// `launches` launches of each of two kernels, in turn. It exits as soon as the last has ended.
void Alternating(Scene& scene) {
  const Kernel gemm = scene.gpu.Find(kTimedKernels[1]);
  const uint64_t waves = scene.args.Number("waves", 0),
                 launches = scene.args.Number("launches", 12);
  void* kernargs = Kernargs({scene.args.Number("duration_ns", 2000)});
  const hsa_signal_t done = NewSignal();
  for (uint32_t tag = 1; tag <= 2 * launches; ++tag) {
    Submit(scene.queue, Dispatch(tag % 2 ? scene.wait : gemm, kernargs,
                                 tag == 2 * launches ? done : hsa_signal_t{}, 64 * (waves + tag)));
    usleep(scene.args.Number("pause_us", 0));
  }
  Wait(done);
  if (scene.args.Number("shut_down", 0)) CHECK(hsa_shut_down());
}

// One kernel on a small grid and a large one in turn, as a model's layers launch it.
void TwoGrids(Scene& scene) {
  for (uint32_t launch = 0; launch < 8; ++launch) {
    Submit(scene.queue, Dispatch(scene.wait, scene.brief, {}, launch % 2 ? 64'000 : 640));
  }
  Finish(scene.queue);
}

// Begins and ends sessions through the C API, while another thread keeps one queue busy. That
// thread's tags rise by one.
void Windows(Scene& scene) {
  void* library = dlopen(getenv("HSA_TOOLS_LIB"), RTLD_NOW);
  const auto ask = [&](const char* name) {
    if (reinterpret_cast<int (*)(uint32_t)>(dlsym(library, name))(60'000) != 0) Fail(name);
  };
  std::atomic<uint32_t> last_tag{0};
  std::atomic<bool> over{false};
  void* kernargs = Kernargs({300'000});
  std::thread producer([&] {
    while (!over) Submit(scene.queue, Dispatch(scene.wait, kernargs, {}, 64 * ++last_tag));
  });
  const auto await_more = [&] {
    for (const uint32_t from = last_tag; last_tag < from + 100;) usleep(1000);
  };
  for (int window = 0; window < 2; ++window) {
    await_more();
    ask("halprof_begin");
    await_more();
    ask("halprof_end");
  }
  await_more();
  over = true;
  producer.join();
  Finish(scene.queue);
}

// Twice submits ten dispatches, and waits for them and for a line.
void Phases(Scene& scene) {
  uint32_t tag = 0;
  for (const char* word : {"first", "second"}) {
    for (int i = 0; i < 10; ++i) Submit(scene.queue, scene.Tagged(++tag));
    Finish(scene.queue);
    Rendezvous(word);
  }
}

// Prints "busy PID" once its queue has wrapped many times, and goes on for ever.
void Endless(Scene& scene) {
  void* kernargs = Kernargs({200'000});
  for (uint32_t tag = 1;; ++tag) {
    Submit(scene.queue, Dispatch(scene.wait, kernargs, {}, 64 * tag));
    if (tag == 10 * scene.queue->size) printf("busy %d\n", getpid()), fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"threads", Threads},
                      {"crossed", Crossed},
                      {"persistent", Persistent},
                      {"alternating", Alternating},
                      {"two_grids", TwoGrids},
                      {"windows", Windows},
                      {"phases", Phases},
                      {"endless", Endless}});
}
