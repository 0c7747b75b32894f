#include "driver.h"

#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "clock.h"
#include "device.h"
#include "dma_buf.h"
#include "scheduler.h"

namespace vgpu {
namespace {

// Newer than some systems' headers.
constexpr unsigned kAvailableMemoryNumber = 0x23, kExportDmaBufNumber = 0x24;
constexpr unsigned kRuntimeEnableNumber = 0x25;

struct ExportDmaBufArguments {
  uint64_t handle;
  uint32_t flags;
  uint32_t fd;
};

struct Process {
  Device device;
  Scheduler scheduler{device};
};

// Never freed, as the runtime's threads outlive static destructors. A forked child abandons its
// parent's, whose locks may be held and whose thread is gone.
std::atomic<Process*> current;

Process& ThisProcess() {
  static const int registered = pthread_atfork(nullptr, nullptr, [] { current = nullptr; });
  (void)registered;
  if (Process* process = current) return *process;
  Process* none = nullptr;
  auto* made = new Process;
  if (!current.compare_exchange_strong(none, made)) delete made;
  return *current;
}

int Fail(int error) {
  errno = error;
  return -1;
}

bool IsInheritedKfd(int fd) {
  char link[32], target[64] = {};
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, target, sizeof target - 1) > 0 && strstr(target, kKfdFileName);
}

int GetClockCounters(kfd_ioctl_get_clock_counters_args& args) {
  const Gpu* gpu = config().FindGpu(args.gpu_id);
  const bool counts = gpu && config().fault != Fault::kZeroCounter;
  // ROCr takes these for one instant, to within 4 us, and maps ticks through the latest reading. If
  // this thread lost its CPU between them, HIP's event times could come out negative.
  for (int attempt = 0; attempt < 100; ++attempt) {
    const uint64_t begin_ns = NowNs();
    args.gpu_clock_counter = counts ? ReadCounter(*gpu) : 0;
    args.cpu_clock_counter = NowNs(CLOCK_MONOTONIC_RAW);
    args.system_clock_counter = NowNs(CLOCK_BOOTTIME);
    if (NowNs() - begin_ns < 4000) break;
  }
  args.system_clock_freq = 1'000'000'000;
  return 0;
}

int GetApertures(kfd_ioctl_get_process_apertures_new_args& args) {
  constexpr uint64_t kLds = 1ull << 48, kScratch = 2ull << 48, kLast = 0xffffffff;
  auto* out =
      reinterpret_cast<kfd_process_device_apertures*>(args.kfd_process_device_apertures_ptr);
  const uint32_t count = std::min<uint32_t>(args.num_of_nodes, config().gpu_count);
  for (uint32_t i = 0; i < count; ++i) {
    out[i] = {kLds,
              kLds + kLast,
              kScratch,
              kScratch + kLast,
              1 << 24,
              (1ull << 47) - 1,
              config().gpus[i].id,
              0};
  }
  args.num_of_nodes = args.num_of_nodes ? count : config().gpu_count;
  return 0;
}

int ExportBuffer(const Memory& memory, ExportDmaBufArguments& args) {
  const BufferRef buffer = memory.BufferOfHandle(args.handle);
  if (!buffer) return EINVAL;
  const int fd = ExportDmaBuf(*buffer);
  if (fd < 0) return errno;
  args.fd = fd;
  return 0;
}

int DescribeBuffer(const Memory& memory, kfd_ioctl_get_dmabuf_info_args& args) {
  const BufferRef buffer = BufferOfDmaBuf(memory, args.dmabuf_fd);
  if (!buffer) return EINVAL;
  args.size = buffer->bytes;
  args.metadata_size = 0;
  args.gpu_id = buffer->gpu_id;
  args.flags = buffer->flags;
  return 0;
}

int ImportBuffer(Memory& memory, kfd_ioctl_import_dmabuf_args& args) {
  const BufferRef buffer = BufferOfDmaBuf(memory, args.dmabuf_fd);
  if (!buffer) return EINVAL;
  args.handle = memory.Import(buffer, args.va_addr);
  return 0;
}

// Becomes whichever argument struct its user asks for.
struct Arguments {
  void* pointer;
  template <typename T>
  T& as() const {
    return *static_cast<T*>(pointer);
  }
  template <typename T>
  operator T&() const {
    return as<T>();
  }
};

// Goes by number alone, because the structs grew between releases.
int Handle(Process& process, unsigned number, Arguments args) {
  Device& device = process.device;
  switch (number) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
      args.as<kfd_ioctl_get_version_args>() = {1, 15};  // The first with virtual memory.
      return 0;
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS):
      return GetClockCounters(args);
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
      return GetApertures(args);
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
      if (auto* gpu = config().FindGpu(args.as<kfd_ioctl_acquire_vm_args>().gpu_id)) Wake(*gpu);
      return 0;
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
    case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
    case kRuntimeEnableNumber:  // Would tell a debugger that the runtime has started or stopped.
      return 0;
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE): {
      auto& enabled = args.as<kfd_ioctl_set_xnack_mode_args>().xnack_enabled;
      if (enabled > 0) return EPERM;
      enabled = 0;
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG): {
      auto& tiles = args.as<kfd_ioctl_get_tile_config_args>();
      tiles.num_tile_configs = tiles.num_macro_tile_configs = 0;
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): {
      auto& mapping = args.as<kfd_ioctl_map_memory_to_gpu_args>();
      mapping.n_success = mapping.n_devices;
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT):
      return device.events.Create(args);
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT):
      return device.events.Destroy(args.as<kfd_ioctl_destroy_event_args>().event_id);
    case _IOC_NR(AMDKFD_IOC_SET_EVENT):
      return device.events.Raise(args.as<kfd_ioctl_set_event_args>().event_id);
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT):
      return device.events.Reset(args.as<kfd_ioctl_reset_event_args>().event_id);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
      return device.events.Wait(args);
  }

  std::lock_guard lock(device.mutex);
  switch (number) {
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU):
      return device.memory.Allocate(args);
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU):
      device.kernels.Forget();
      return device.memory.Free(args.as<kfd_ioctl_free_memory_of_gpu_args>().handle);
    case kExportDmaBufNumber:
      return ExportBuffer(device.memory, args);
    case _IOC_NR(AMDKFD_IOC_GET_DMABUF_INFO):
      return DescribeBuffer(device.memory, args);
    case _IOC_NR(AMDKFD_IOC_IMPORT_DMABUF):
      return ImportBuffer(device.memory, args);
    case kAvailableMemoryNumber: {
      struct Available {
        uint64_t bytes;
        uint32_t gpu_id;
      }& available = args;
      available.bytes = device.memory.FreeVramBytes(available.gpu_id);
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE):
      return process.scheduler.CreateQueue(args);
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
      return process.scheduler.DestroyQueue(args.as<kfd_ioctl_destroy_queue_args>().queue_id);
  }
  return EINVAL;
}

}  // namespace

Device& ThisDevice() { return ThisProcess().device; }

int OpenKfd(int flags) {
  if (config().fault == Fault::kNoKfd) return Fail(ENOENT);
  if (config().fault == Fault::kNoPermission) return Fail(EACCES);
  return ThisProcess().device.kfd.Open(flags);
}

int OpenRenderNode(int minor, int flags) {
  const int index = minor - kFirstRenderMinor;
  if (index < 0 || index >= config().gpu_count) return Fail(ENOENT);
  return ThisProcess().device.memory.file().Open(flags);
}

std::optional<int> KfdIoctl(int fd, unsigned long request, void* argument) {
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE) return std::nullopt;
  Process* process = current;
  if (process && process->device.kfd.Is(fd)) return Handle(*process, _IOC_NR(request), {argument});
  if (IsInheritedKfd(fd)) return EBADF;  // It serves only the process that opened it.
  return std::nullopt;
}

}  // namespace vgpu
