// Owns a process's queues, and the one thread that plays all its GPUs.
#pragma once
#include <condition_variable>
#include <map>

#include "queue.h"

namespace vgpu {

class Scheduler {
 public:
  explicit Scheduler(Device& device) : device_(device) {}

  // Call these under Device::mutex. They return 0 or an errno value.
  int CreateQueue(kfd_ioctl_create_queue_args& args);
  // Abandons the queue's running work, so it never waits.
  int DestroyQueue(uint32_t id);

 private:
  void StartThread();
  [[noreturn]] void Run();

  Device& device_;
  std::map<uint32_t, std::unique_ptr<Queue>> queues_;  // By id, which is also the doorbell's slot.
  uint64_t* doorbell_pages_[kMaxGpus] = {};
  std::condition_variable queue_added_;
  bool started_ = false;
};

}  // namespace vgpu
