#include "scheduler.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cerrno>
#include <thread>

namespace vgpu {
namespace {

constexpr uint32_t kDoorbellsPerPage = 1024;

// A doorbell is a plain store, so it must be polled. The pause grows with the time spent idle.
constexpr uint64_t kMinPauseNs = 10'000;
constexpr uint64_t kMaxPauseNs = 2'000'000;
constexpr uint64_t kIdleTimePerPause = 8;
// Work that ends sooner than this is not worth a sleep.
constexpr uint64_t kSpinNs = 5'000;
// The mutex is not fair, so a busy device pauses this often to let ioctls in.
constexpr uint64_t kMaxBusyNs = 1'000'000;

}  // namespace

int Scheduler::CreateQueue(kfd_ioctl_create_queue_args& args) {
  const Gpu* gpu = config().FindGpu(args.gpu_id);
  const bool aql = args.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
  if (!gpu || args.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE) return EINVAL;
  uint32_t id = 0;
  while (queues_.count(id)) ++id;
  const uint64_t page_offset = DoorbellPageOffset(gpu->index);
  uint64_t*& page = doorbell_pages_[gpu->index];
  if (!page)
    page = reinterpret_cast<uint64_t*>(device_.kfd.Map(page_offset, 8 * kDoorbellsPerPage));
  if (!page || id >= kDoorbellsPerPage) return ENOMEM;

  args.queue_id = id;
  args.doorbell_offset = page_offset + 8 * id;
  const Queue::Setup setup{device_, *gpu, args, page + id};
  queues_[id] = aql ? MakeAqlQueue(setup) : MakeSdmaQueue(setup);
  if (!started_) StartThread();
  queue_added_.notify_one();
  return 0;
}

int Scheduler::DestroyQueue(uint32_t id) { return queues_.erase(id) ? 0 : EINVAL; }

// The thread starts with every signal blocked: a device takes none of the program's.
void Scheduler::StartThread() {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([this] { Run(); }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  started_ = true;
}

void Scheduler::Run() {
  prctl(PR_SET_NAME, "vgpu");
  prctl(PR_SET_TIMERSLACK, 1);
  std::unique_lock lock(device_.mutex);
  uint64_t worked_ns = NowNs(), woke_ns = worked_ns;
  for (;;) {
    queue_added_.wait(lock, [&] { return !queues_.empty(); });
    bool worked = false;
    uint64_t next_end_ns = kNever;
    for (const auto& [id, queue] : queues_) {
      worked |= queue->Step();
      next_end_ns = std::min(next_end_ns, queue->NextEndNs());
    }
    const uint64_t now_ns = NowNs();
    if (worked) worked_ns = now_ns;
    if ((worked || next_end_ns < now_ns + kSpinNs) && now_ns - woke_ns < kMaxBusyNs) continue;

    const uint64_t wanted_ns =
        std::min((now_ns - worked_ns) / kIdleTimePerPause, std::max(next_end_ns, now_ns) - now_ns);
    const timespec pause{0, static_cast<long>(std::clamp(wanted_ns, kMinPauseNs, kMaxPauseNs))};
    lock.unlock();
    nanosleep(&pause, nullptr);
    lock.lock();
    woke_ns = NowNs();
  }
}

}  // namespace vgpu
