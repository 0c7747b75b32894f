// What one process's queues share, across all its GPUs.
#pragma once
#include <mutex>

#include "device_file.h"
#include "events.h"
#include "kernel_symbols.h"
#include "log.h"
#include "memory.h"
#include "pm4.h"

namespace vgpu {

struct Device {
  DeviceFile kfd{kKfdFileName};
  Events events;  // Has its own lock, which is taken after `mutex`.

  // Guards what follows, and the queues. The scheduler holds it while it works, so that nothing
  // is freed under a running packet.
  std::mutex mutex;
  Memory memory;
  KernelSymbols kernels{memory};
  ChipState chips[kMaxGpus];
  Log log;
};

}  // namespace vgpu
