// An HSA program that goes as far as it is told, and ends as it is told.
//
//   stage=mapped|init|queue|dispatch   how far it goes
//   start=linked|dlsym                 how it finds hsa_init
//   dispatches=10                      in a batch, which it waits for
//   hang=0                             1 then starts a kernel that never finishes
//   forks=0                            children, made first, that do the same as ranks 1 and up
//   range=NAME                         a ROCTx range around it all
//   paused=0                           dispatches to make first, while ROCTx has paused recording
//   end=shutdown|exit|_exit|abort|segv|kill   the last four after a rest
//   end=lines                          another batch for each line of input
//   end=never                          batches and rests until it is killed
//
// It prints "batch <count> <pid>" after each batch.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "hsa_program.h"

namespace {

constexpr int kRestUs = 50'000;

template <typename Function>
Function* Find(const char* name) {
  void* function = dlsym(RTLD_DEFAULT, name);
  if (!function) Fail(std::string("there is no ") + name);
  return reinterpret_cast<Function*>(function);
}

// How often halprof's polling thread has gone to sleep, or -1 if there is none.
long PollerRounds() {
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(task.path() / "status");
    std::string word;
    if (!(status >> word >> word) || word != "halprof-poll") continue;
    while (status >> word && word != "voluntary_ctxt_switches:") {
    }
    if (long rounds; status >> rounds) return rounds;
  }
  return -1;
}

void Die(const std::string& end) {
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // A rest is two of the poller's rounds, unless a busy host keeps that thread waiting.
  const long before = PollerRounds();
  usleep(kRestUs);
  while (before >= 0 && PollerRounds() < before + 3) usleep(1000);
  if (end == "_exit") _exit(0);
  if (end == "abort") abort();
  raise(end == "segv" ? SIGSEGV : SIGKILL);
}

void Work(const Arguments& args, const std::string& end) {
  const Gpu gpu(Agents(HSA_DEVICE_TYPE_GPU).at(0), args.code_object());
  hsa_queue_t* queue = gpu.NewQueue();
  if (args.Text("stage", "dispatch") == "queue") return;
  void* kernargs = Kernargs({2000});
  const Packet packet = Dispatch(gpu.Find("timed_wait"), kernargs);
  if (const uint64_t count = args.Number("paused", 0)) {
    Find<int(uint64_t)>("roctxProfilerPause")(0);
    for (uint64_t i = 0; i < count; ++i) Submit(queue, packet);
    Finish(queue);
    Find<int(uint64_t)>("roctxProfilerResume")(0);
  }
  for (int batch = 1;; ++batch) {
    for (uint64_t i = args.Number("dispatches", 10); i > 0; --i) Submit(queue, packet);
    Finish(queue);
    printf("batch %d %d\n", batch, getpid());
    fflush(stdout);
    if (end == "never") {
      usleep(batch % 4 * 5000);
    } else if (end != "lines" || getchar() == EOF) {
      break;
    }
  }
  if (args.Number("hang", 0)) Submit(queue, Dispatch(gpu.Find("never_finish"), kernargs));
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  const std::string stage = args.Text("stage", "dispatch"), end = args.Text("end", "shutdown");
  if (stage == "mapped") return 0;
  for (uint64_t rank = 1; rank <= args.Number("forks", 0); ++rank) {
    if (fork() != 0) continue;
    setenv("RANK", std::to_string(rank).c_str(), 1);
    break;
  }
  const std::string range = args.Text("range", "");
  if (!range.empty()) Find<int(const char*)>("roctxRangePushA")(range.c_str());
  CHECK(args.Text("start", "linked") == "dlsym" ? Find<hsa_status_t()>("hsa_init")() : hsa_init());
  if (stage != "init") Work(args, end);
  if (!range.empty()) Find<int()>("roctxRangePop")();
  while (wait(nullptr) > 0) {
  }
  if (end == "shutdown" || end == "lines") {
    CHECK(hsa_shut_down());
  } else if (end != "exit") {
    Die(end);
  }
}
