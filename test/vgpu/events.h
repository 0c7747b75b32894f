// KFD events, on which the runtime's threads sleep until a queue or another thread raises one.
#pragma once
#include <linux/kfd_ioctl.h>

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace vgpu {

// Thread-safe. Methods return 0 or an errno value.
class Events {
 public:
  int Create(kfd_ioctl_create_event_args& args);
  int Destroy(uint32_t id);
  int Raise(uint32_t id);
  int Reset(uint32_t id);
  int Wait(kfd_ioctl_wait_events_args& args);

 private:
  struct Event {
    bool auto_reset = false;
    bool latched = false;  // Raised, and not yet consumed.
    bool destroyed = false;
    uint64_t age = 1;  // Grows each time it is raised.
    int waiters = 0;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint32_t, std::shared_ptr<Event>> events_;  // Waiters share them, to outlast Destroy.
};

}  // namespace vgpu
