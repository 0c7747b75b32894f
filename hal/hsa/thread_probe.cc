#include "hsa/thread_probe.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/files.h"

namespace halprof::hsa {
namespace {

// Interrupts are charged to the thread too, and so is time that a hypervisor gives to others.
constexpr int64_t kEnoughCpuNs = 2 * kMillisecondNs;
// Without /proc, a thread that has not run for this long is taken to be asleep.
constexpr int64_t kBlindWaitNs = 50 * kMillisecondNs;

// The scheduler's letter for the thread's state, or 0 if it cannot be read.
char StateOf(ThreadClock thread) {
  const int thread_id = ~(thread >> 3);  // How Linux numbers CPU clocks.
  std::string text;
  ReadFile("/proc/self/task/" + std::to_string(thread_id) + "/stat", &text, 64);
  // The line starts "id (name) state", and the name may hold any character.
  const size_t name_end = text.rfind(')');
  return name_end != std::string::npos && name_end + 2 < text.size() ? text[name_end + 2] : 0;
}

}  // namespace

ThreadClock CurrentThreadClock() {
  ThreadClock clock = 0;
  pthread_getcpuclockid(pthread_self(), &clock);
  return clock;
}

bool ThreadProbe::HasMovedOn() {
  timespec used;
  if (clock_gettime(thread_, &used) != 0) return true;
  const int64_t cpu_ns = ToNs(used);
  if (first_cpu_ns_ < 0) {
    first_cpu_ns_ = cpu_ns;
    first_look_ns_ = NowNs();
  }
  if (cpu_ns - first_cpu_ns_ >= kEnoughCpuNs) return true;
  // A main thread that has ended stays as a zombie. A page fault or a debugger gives other letters.
  if (const char state = StateOf(thread_)) return state == 'S' || state == 'Z';
  return NowNs() - first_look_ns_ >= kBlindWaitNs;
}

}  // namespace halprof::hsa
