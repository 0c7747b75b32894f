// Many threads submit the timed kernels to many queues.
//
//   gpus=1 queues=1 threads=1   queues on each GPU, and threads on each queue
//   dispatches=100              by each thread
//   signals=none|all|mixed      which dispatches carry a completion signal of the program's
//   recycle=mixed|reuse|destroy what becomes of such a signal once it has dropped
//   slots=1024                  the size of each queue
//   duration_ns=2000            of the first kernel; the others take 2 to 5 times as long
//   overlap=0                   1 leaves the barrier bit clear
//   times=0                     1 prints the runtime's times of each dispatch that has a signal
//
// It ends by printing {"dispatches": total}.
#include <cinttypes>
#include <iterator>
#include <thread>

#include "hsa_program.h"

namespace {

constexpr size_t kKernelCount = std::size(kTimedKernels);
constexpr size_t kSignalsInFlight = 8;  // For each thread.

struct Plan {
  uint64_t dispatches;
  std::string signals;
  std::string recycle;
  bool overlap;
  bool times;
  void* kernargs[kKernelCount];
};

struct InFlight {
  hsa_signal_t signal{};
  uint64_t index = 0;
};

void Retire(const Plan& plan, const Gpu& gpu, hsa_queue_t* queue, const InFlight& dispatch) {
  Wait(dispatch.signal);
  if (!plan.times) return;
  hsa_amd_profiling_dispatch_time_t time;
  CHECK(hsa_amd_profiling_get_dispatch_time(gpu.agent, dispatch.signal, &time));
  printf("{\"queue\":%" PRIu64 ",\"index\":%" PRIu64 ",\"startNs\":\"%" PRIu64
         "\",\"endNs\":\"%" PRIu64 "\"}\n",
         queue->id, dispatch.index, time.start, time.end);
}

void Produce(const Plan& plan, const Gpu& gpu, hsa_queue_t* queue) {
  std::vector<Kernel> kernels;
  for (const char* name : kTimedKernels) kernels.push_back(gpu.Find(name));
  InFlight window[kSignalsInFlight];
  uint64_t signalled = 0;
  for (uint64_t i = 0; i < plan.dispatches; ++i) {
    InFlight unsignalled;
    const bool has_signal = plan.signals == "all" || (plan.signals == "mixed" && i % 3 == 0);
    InFlight& dispatch = has_signal ? window[signalled++ % kSignalsInFlight] : unsignalled;
    if (dispatch.signal.handle) {
      Retire(plan, gpu, queue, dispatch);
      if (plan.recycle == "reuse" || (plan.recycle == "mixed" && signalled % 3)) {
        hsa_signal_store_relaxed(dispatch.signal, 1);
      } else {
        CHECK(hsa_signal_destroy(dispatch.signal));
        dispatch.signal = NewSignal();
      }
    } else if (has_signal) {
      dispatch.signal = NewSignal();
    }
    const size_t k = i % kKernelCount;
    Packet packet = Dispatch(kernels[k], plan.kernargs[k], dispatch.signal, 64 * (1 + i % 7));
    packet.dispatch.grid_size_y = 1 + i % 3;
    packet.dispatch.grid_size_z = 1 + i % 2;
    if (plan.overlap) packet.dispatch.header &= ~kBarrierBit;
    dispatch.index = Submit(queue, packet);
  }
  for (const InFlight& dispatch : window) {
    if (!dispatch.signal.handle) continue;
    Retire(plan, gpu, queue, dispatch);
    CHECK(hsa_signal_destroy(dispatch.signal));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  Plan plan{args.Number("dispatches", 100), args.Text("signals", "none"),
            args.Text("recycle", "mixed"),  args.Number("overlap", 0) != 0,
            args.Number("times", 0) != 0,   {}};
  if (plan.signals != "none" && plan.signals != "all" && plan.signals != "mixed") {
    Fail("signals must be none, all or mixed, not " + plan.signals);
  }
  if (plan.recycle != "reuse" && plan.recycle != "destroy" && plan.recycle != "mixed") {
    Fail("recycle must be reuse, destroy or mixed, not " + plan.recycle);
  }
  const auto gpus = StartHsa(args.code_object(), args.Number("gpus", 1));
  for (size_t k = 0; k < kKernelCount; ++k) {
    plan.kernargs[k] = Kernargs({args.Number("duration_ns", 2000) * (k + 1)});
  }

  std::vector<hsa_queue_t*> queues;
  std::vector<std::thread> threads;
  for (const Gpu& gpu : gpus) {
    for (uint64_t q = 0; q < args.Number("queues", 1); ++q) {
      hsa_queue_t* queue = queues.emplace_back(gpu.NewQueue(args.Number("slots", 1024)));
      if (plan.times) CHECK(hsa_amd_profiling_set_profiler_enabled(queue, 1));
      for (uint64_t t = 0; t < args.Number("threads", 1); ++t) {
        threads.emplace_back(Produce, std::cref(plan), std::cref(gpu), queue);
      }
    }
  }
  for (std::thread& thread : threads) thread.join();
  for (hsa_queue_t* queue : queues) {
    Finish(queue);
    CHECK(hsa_queue_destroy(queue));
  }
  printf("{\"dispatches\":%" PRIu64 "}\n", threads.size() * plan.dispatches);
  CHECK(hsa_shut_down());
}
