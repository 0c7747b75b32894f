// A runtime that wraps its HIP launches in halprof's launch timer. It prints the timer's counts.
//
//   scenario=loop       or capture, exit, fork, churn, misuse; each is described below
//   mode=0 every=0 pool=0 allow_default=0    the timer's options
//   launches=100 threads=1 gpus=1 duration_ns=20000 default_stream=0
//   kernels=1           launches go round this many names
//   nodes=3             that the captured graph must have
//   pace=0              if not 0, it synchronises after this many launches
#include <halprof.h>
#include <sys/wait.h>

#include <atomic>
#include <cinttypes>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "hip_program.h"

namespace {

halprof_launch_timer_t* g_timer;

halprof_launch_timer_t* NewTimer(const Arguments& args) {
  halprof_launch_timer_options_t options = {};
  options.size = sizeof options;
  options.mode = args.Number("mode", 0);
  options.sample_every = args.Number("every", 0);
  options.pool_size = args.Number("pool", 0);
  options.allow_default_stream = args.Number("allow_default", 0);
  halprof_launch_timer_t* timer;
  if (halprof_launch_timer_create(&options, &timer)) Fail(halprof_last_error());
  return timer;
}

halprof_launch_counts_t Collect() {
  halprof_launch_counts_t counts = {};
  counts.size = sizeof counts;
  if (halprof_launch_timer_collect(g_timer, &counts)) Fail(halprof_last_error());
  return counts;
}

void PrintCounts() {
  const halprof_launch_counts_t c = Collect();
  printf("{\"sampled\":%" PRIu64 ",\"invalid\":%" PRIu64 ",\"pending\":%" PRIu64
         ",\"unsampled\":%" PRIu64 ",\"defaultStream\":%" PRIu64 ",\"capturing\":%" PRIu64
         ",\"poolFull\":%" PRIu64 ",\"failed\":%" PRIu64 ",\"unfinished\":%" PRIu64
         ",\"filtered\":%" PRIu64 "}\n",
         c.sampled, c.invalid, c.pending, c.unsampled, c.default_stream, c.capturing, c.pool_full,
         c.failed, c.unfinished, c.filtered);
  fflush(stdout);
}

struct Worker {
  hipModule_t module;
  hipFunction_t function;
  hipStream_t stream = nullptr;

  Worker(const Arguments& args, int gpu) {
    HIP_CHECK(hipSetDevice(gpu));
    HIP_CHECK(hipModuleLoad(&module, args.code_object()));
    function = FindFunction(module, kTimedKernels[1]);
    if (args.Number("default_stream", 0)) return;
    HIP_CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  }

  // The strings are gone when it returns.
  void Launch(const std::string& name, uint64_t duration_ns,
              halprof_launch_timer_t* timer = g_timer) const {
    const std::string backend = "triton", phase = "decode";
    const halprof_launch_t launch = {sizeof launch, 512,          {3, 2, 1},
                                     {64, 1, 1},    name.c_str(), backend.c_str(),
                                     phase.c_str(), function,     stream};
    void* out = nullptr;
    void* parameters[] = {&duration_ns, &out};
    halprof_launch_begin(timer, &launch);
    const hipError_t error =
        hipModuleLaunchKernel(function, 3, 2, 1, 64, 1, 1, 512, stream, parameters, nullptr);
    halprof_launch_end(timer, error == hipSuccess);
    HIP_CHECK(error);
    HIP_CHECK(hipGetLastError());
  }
};

// The module and the stream are gone before the last samples are collected.
void Loop(const Arguments& args, int gpu) {
  const Worker worker(args, gpu);
  const uint64_t kernels = args.Number("kernels", 1), pace = args.Number("pace", 0);
  for (uint64_t i = 0; i < args.Number("launches", 100); ++i) {
    const std::string name = kernels > 1 ? "k" + std::to_string(i % kernels) : kTimedKernels[1];
    worker.Launch(name, args.Number("duration_ns", 20000));
    if (pace && i % pace == pace - 1) HIP_CHECK(hipStreamSynchronize(worker.stream));
  }
  HIP_CHECK(hipStreamSynchronize(worker.stream));
  HIP_CHECK(hipModuleUnload(worker.module));
  if (worker.stream) HIP_CHECK(hipStreamDestroy(worker.stream));
}

// With samples pending on both of two streams, another thread captures one of them in global mode.
// Meanwhile this one samples, collects and flushes.
void Capture(const Arguments& args) {
  const Worker ours(args, 0), theirs(args, 0);
  ours.Launch("before", 20000);
  theirs.Launch("before", 20000);
  std::promise<void> begun, resume;
  std::thread other([&] {
    HIP_CHECK(hipStreamBeginCapture(theirs.stream, hipStreamCaptureModeGlobal));
    for (int i = 0; i < 3; ++i) theirs.Launch("captured", 20000);
    begun.set_value();
    resume.get_future().wait();
    hipGraph_t graph;
    size_t nodes = 0;
    HIP_CHECK(hipStreamEndCapture(theirs.stream, &graph));
    HIP_CHECK(hipGraphGetNodes(graph, nullptr, &nodes));
    if (nodes != args.Number("nodes", 3)) Fail("the graph has " + std::to_string(nodes) + " nodes");
  });
  begun.get_future().wait();
  for (int i = 0; i < 10; ++i) ours.Launch("during", 20000);
  if (halprof_flush(30000)) Fail(halprof_last_error());
  while (Collect().pending > 0) usleep(100);
  resume.set_value();
  other.join();
}

// It exits with a sample that is complete and has not been collected.
void Exit(const Arguments& args) {
  const Worker worker(args, 0);
  worker.Launch("finished", 20000);
  HIP_CHECK(hipStreamSynchronize(worker.stream));
  exit(0);
}

// The timer is made before the fork, and only the child starts HIP.
void Fork(const Arguments& args) {
  const pid_t child = fork();
  if (child == 0) Exit(args);
  int status = -1;
  if (waitpid(child, &status, 0) != child || status != 0) Fail("the child failed");
}

// Until its input ends, threads come and go, each with a timer of its own beside the shared one,
// which another thread collects all the while. It prints "round" after each set of threads.
void Churn(const Arguments& args) {
  const Worker workers[] = {{args, 0}, {args, 0}, {args, 0}};
  std::atomic<bool> over = false;
  std::thread collector([&] {
    for (; !over; usleep(200)) Collect();
  });
  std::thread reader([&] { over = getchar() == EOF; });
  while (!over) {
    std::vector<std::thread> threads;
    for (const Worker& worker : workers) {
      threads.emplace_back([&] {
        halprof_launch_timer_t* own = NewTimer(args);
        for (int i = 0; i < 12; ++i) {
          worker.Launch("shared" + std::to_string(i), 20000);
          worker.Launch("own", 20000, own);
        }
        HIP_CHECK(hipStreamSynchronize(worker.stream));
        halprof_launch_timer_destroy(own);
      });
    }
    for (std::thread& thread : threads) thread.join();
    puts("round");
    fflush(stdout);
  }
  collector.join();
  reader.join();
}

// Each struct is refused if it is too short, and one from a later version is used up to our size.
void Misuse(const Arguments& args) {
  const auto expect = [](bool holds, const char* text) {
    if (!holds || !strstr(halprof_last_error(), text)) Fail(std::string("expected ") + text);
  };
  halprof_launch_timer_options_t options = {};
  halprof_launch_timer_t* timer = g_timer;
  expect(halprof_launch_timer_create(&options, &timer) && !timer, "halprof_launch_timer_create");
  options.size = sizeof options;
  options.mode = 7;
  expect(halprof_launch_timer_create(&options, &timer), "mode cannot be 7");
  const halprof_launch_t launch = {};
  expect(!halprof_launch_begin(g_timer, &launch), "halprof_launch_begin");
  halprof_launch_end(g_timer, 1);
  struct {
    halprof_launch_counts_t counts;
    uint64_t later;
  } longer = {{}, 7};
  expect(halprof_launch_timer_collect(g_timer, &longer.counts), "halprof_launch_timer_collect");
  Worker(args, 0).Launch("k", 20000);
  longer.counts.size = sizeof longer;
  if (halprof_launch_timer_collect(g_timer, &longer.counts)) Fail(halprof_last_error());
  if (longer.counts.sampled != 1 || longer.later != 7) Fail("the longer struct is wrong");
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  g_timer = NewTimer(args);
  const std::string scenario = args.Text("scenario", "loop");
  if (scenario == "exit") Exit(args);
  if (scenario == "fork") Fork(args);
  if (scenario == "churn") Churn(args);
  if (scenario == "misuse") Misuse(args);
  if (scenario == "capture") Capture(args);
  std::vector<std::thread> threads;
  for (uint64_t i = 0; scenario == "loop" && i < args.Number("threads", 1); ++i) {
    threads.emplace_back(Loop, std::cref(args), i % args.Number("gpus", 1));
  }
  for (std::thread& thread : threads) thread.join();
  PrintCounts();
  halprof_launch_timer_destroy(g_timer);
}
