// Samples one GPU's clocks without ROCm, then tries again in a forked child, first with the
// inherited descriptor and then with its own. Usage: kfd_probe GPU_ID. Prints a line for each try.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace {

struct ClockCounters {
  uint64_t gpu, cpu, system, system_hz;
  uint32_t gpu_id, padding;
};

uint64_t NowNs(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000ull + time.tv_nsec;
}

void Sample(int kfd, uint32_t gpu_id) {
  ClockCounters counters{0, 0, 0, 0, gpu_id, 0};
  const uint64_t before_ns = NowNs(CLOCK_MONOTONIC);
  if (kfd < 0 || ioctl(kfd, _IOWR('K', 5, ClockCounters), &counters)) {
    dprintf(STDOUT_FILENO, "{\"errno\":%d}\n", errno);
    return;
  }
  const uint64_t after_ns = NowNs(CLOCK_MONOTONIC);
  dprintf(STDOUT_FILENO,
          "{\"beforeNs\":\"%" PRIu64 "\",\"afterNs\":\"%" PRIu64 "\",\"tick\":\"%" PRIu64
          "\",\"systemNs\":\"%" PRIu64 "\",\"boottimeNs\":\"%" PRIu64 "\"}\n",
          before_ns, after_ns, counters.gpu, counters.system, NowNs(CLOCK_BOOTTIME));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const uint32_t gpu_id = atoi(argv[1]);
  const int kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
  Sample(kfd, gpu_id);
  if (kfd < 0) return 0;
  if (fork() == 0) {
    Sample(kfd, gpu_id);
    Sample(open("/dev/kfd", O_RDWR | O_CLOEXEC), gpu_id);
    _exit(0);
  }
  int status = 1;
  wait(&status);
  return status != 0;
}
