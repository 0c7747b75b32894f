// Measures the host's side of HSA dispatches, and prints {"ns": the median for one}.
//
//   mode=submit   CPU time to submit, while a barrier holds the device back
//   mode=wait     wall time to launch a 30 µs kernel and wait for it
//   mode=idle     submits once, prints, and sleeps until its input ends
//   mode=flood    submits `dispatches` empty kernels as fast as the device takes them
//   batches=N     of 1,000 submits each; a profiler needs a few hundred
//   stay=1        sleeps until its input ends, as mode=idle does
#include <time.h>

#include <algorithm>

#include "hsa_program.h"

namespace {

int64_t NowNs(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

double SubmitNs(hsa_queue_t* queue, const Packet& packet) {
  constexpr int kBatch = 1000;
  const hsa_signal_t gate = NewSignal();
  Submit(queue, Barrier({}, gate));
  const int64_t start = NowNs(CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < kBatch; ++i) Submit(queue, packet);
  const int64_t end = NowNs(CLOCK_THREAD_CPUTIME_ID);
  hsa_signal_store_screlease(gate, 0);
  Finish(queue);
  CHECK(hsa_signal_destroy(gate));
  usleep(15'000);  // For whichever tool is loaded to catch up.
  return static_cast<double>(end - start) / kBatch;
}

double LaunchAndWaitNs(hsa_queue_t* queue, const Packet& packet) {
  const hsa_signal_t done = packet.dispatch.completion_signal;
  const int64_t start = NowNs(CLOCK_MONOTONIC);
  hsa_signal_store_relaxed(done, 1);
  Submit(queue, packet);
  while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
                                   HSA_WAIT_STATE_ACTIVE)) {
  }
  return static_cast<double>(NowNs(CLOCK_MONOTONIC) - start);
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const std::string mode = args.Text("mode", "submit");
  const Gpu gpu = StartHsa(args.code_object())[0];
  hsa_queue_t* queue = gpu.NewQueue(4096);
  if (mode == "flood") {
    // One tick, because rocm-trace-lite discards a kernel that takes none.
    const Packet empty = Dispatch(gpu.Find("timed_wait"), Kernargs({10}));
    for (uint64_t left = args.Number("dispatches", 12); left > 0; --left) Submit(queue, empty);
    Finish(queue);
    return 0;
  }
  const bool wait = mode == "wait";
  const Packet packet = Dispatch(gpu.Find("timed_wait"), Kernargs({wait ? 30'000u : 100u}),
                                 wait ? NewSignal() : hsa_signal_t{});
  std::vector<double> ns(wait ? 4001 : mode == "idle" ? 1 : args.Number("batches", 21));
  for (double& value : ns) value = wait ? LaunchAndWaitNs(queue, packet) : SubmitNs(queue, packet);
  std::sort(ns.begin(), ns.end());
  printf("{\"ns\":%f}\n", ns[ns.size() / 2]);
  fflush(stdout);
  while ((mode == "idle" || args.Number("stay", 0)) && getchar() != EOF) {
  }
}
