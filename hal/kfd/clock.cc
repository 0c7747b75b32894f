#include "kfd/clock.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <cerrno>

#include "base/clock.h"

namespace halprof {
namespace {

// The argument of AMDKFD_IOC_GET_CLOCK_COUNTERS.
struct ClockCounters {
  uint64_t gpu_tick;
  uint64_t monotonic_raw_ns;
  uint64_t boottime;
  uint64_t boottime_frequency_hz;
  uint32_t gpu_id;
  uint32_t padding;
};
constexpr unsigned long kGetClockCounters = _IOWR('K', 5, ClockCounters);
static_assert(kGetClockCounters == 0xC0284B05);

// The first call after a sleep is slow, and any one may be preempted.
constexpr int kCallsPerSample = 5;
constexpr int kMaxRetries = 100;

constexpr char kKfdPath[] = "/dev/kfd";

Status CannotOpen(int error) {
  if (error == ENOENT) {
    return {StatusCode::kNotFound,
            "/dev/kfd does not exist: load the amdgpu driver, or in a container pass "
            "--device /dev/kfd --device /dev/dri"};
  }
  if (error == EACCES || error == EPERM) {
    return {StatusCode::kPermissionDenied,
            "no permission to open /dev/kfd: add this user to the group that owns it, usually "
            "render or video (sudo usermod -aG render $USER), and log in again"};
  }
  return ErrnoStatus("opening /dev/kfd", error);
}

}  // namespace

Status KfdClock::CheckAccess() {
  return access(kKfdPath, R_OK | W_OK) == 0 ? Status{} : CannotOpen(errno);
}

Status KfdClock::Open() {
  kfd_ = Descriptor(open(kKfdPath, O_RDWR | O_CLOEXEC));
  return kfd_ ? Status{} : CannotOpen(errno);
}

Status KfdClock::Sample(uint32_t gpu_id, ClockCorrelation* sample) const {
  int64_t narrowest_ns = INT64_MAX;
  for (int calls = 0, retries = 0; calls < kCallsPerSample;) {
    ClockCounters counters = {};
    counters.gpu_id = gpu_id;
    const int64_t begin_ns = NowNs();
    const int result = ioctl(kfd_.get(), kGetClockCounters, &counters);
    const int error = errno;
    const int64_t end_ns = NowNs();
    if (result != 0) {
      if ((error == EINTR || error == EAGAIN) && ++retries < kMaxRetries) continue;
      return {StatusCode::kInternal, ErrnoStatus("AMDKFD_IOC_GET_CLOCK_COUNTERS", error).message};
    }
    ++calls;
    // A read from a PCI device that is powered down gives all ones.
    const bool answered = counters.gpu_tick != 0 && counters.gpu_tick != UINT64_MAX;
    if (!answered || end_ns - begin_ns >= narrowest_ns) continue;
    narrowest_ns = end_ns - begin_ns;
    sample->flags = kHasDeviceTick | kHasCpuTimestamp | kHasSystemTimestamp | kHasHostBracket;
    sample->device_tick = counters.gpu_tick;
    sample->host_cpu_timestamp_ns = counters.monotonic_raw_ns;
    sample->host_system_timestamp = counters.boottime;
    sample->host_system_frequency_hz = counters.boottime_frequency_hz;
    sample->host_time_begin_ns = begin_ns;
    sample->host_time_end_ns = end_ns;
  }
  return {};
}

}  // namespace halprof
