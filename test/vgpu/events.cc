#include "events.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <vector>

#include "device_file.h"

namespace vgpu {
namespace {

// Signal events are numbered by their slot in the event page. Other kinds come after.
constexpr uint32_t kSignalSlots = 4096;

// kfd_event_data as of KFD 1.14, for a signal event.
struct WaitEntry {
  uint64_t last_age;  // 0 from a runtime that does not track ages.
  uint64_t unused[4];
  uint32_t event_id;
};
static_assert(sizeof(WaitEntry) == sizeof(kfd_event_data));

}  // namespace

int Events::Create(kfd_ioctl_create_event_args& args) {
  std::lock_guard lock(mutex_);
  const bool signal = args.event_type == KFD_IOC_EVENT_SIGNAL;
  uint32_t id = signal ? 1 : kSignalSlots;
  for (auto used = events_.lower_bound(id); used != events_.end() && used->first == id; ++used)
    ++id;
  if (signal && id >= kSignalSlots) return ENOSPC;
  (events_[id] = std::make_shared<Event>())->auto_reset = args.auto_reset;
  args.event_id = args.event_trigger_data = id;
  args.event_slot_index = signal ? id : 0;
  args.event_page_offset = signal ? kEventPageOffset : 0;
  return 0;
}

int Events::Destroy(uint32_t id) {
  std::lock_guard lock(mutex_);
  const auto node = events_.extract(id);
  if (!node) return EINVAL;
  node.mapped()->destroyed = true;
  if (node.mapped()->waiters) changed_.notify_all();
  return 0;
}

int Events::Raise(uint32_t id) {
  std::lock_guard lock(mutex_);
  const auto found = events_.find(id);
  if (found == events_.end()) return EINVAL;
  Event& event = *found->second;
  event.latched = !event.auto_reset || !event.waiters;
  ++event.age;
  if (event.waiters) changed_.notify_all();
  return 0;
}

int Events::Reset(uint32_t id) {
  std::lock_guard lock(mutex_);
  const auto found = events_.find(id);
  if (found == events_.end()) return EINVAL;
  found->second->latched = false;
  return 0;
}

int Events::Wait(kfd_ioctl_wait_events_args& args) {
  struct Watch {
    std::shared_ptr<Event> event;
    uint64_t* last_age;  // Null where the caller tracks none.
    uint64_t quiet_age;  // The event has fired if its age is any other.
  };
  std::unique_lock lock(mutex_);
  args.wait_result = KFD_IOC_WAIT_RESULT_FAIL;
  std::vector<Watch> watches;
  for (uint32_t i = 0; i < args.num_events; ++i) {
    WaitEntry& entry = reinterpret_cast<WaitEntry*>(args.events_ptr)[i];
    const auto found = events_.find(entry.event_id);
    if (found == events_.end()) return EINVAL;
    const bool aged = entry.event_id < kSignalSlots && entry.last_age;
    watches.push_back({found->second, aged ? &entry.last_age : nullptr, 0});
  }
  for (auto& [event, last_age, quiet_age] : watches) {
    quiet_age = event->latched ? 0 : last_age ? *last_age : event->age;
    if (event->auto_reset) event->latched = false;
    ++event->waiters;
  }

  const auto fired = [](const Watch& watch) { return watch.event->age != watch.quiet_age; };
  const auto lost = [&] {
    return std::any_of(watches.begin(), watches.end(), [](auto& w) { return w.event->destroyed; });
  };
  const bool met = changed_.wait_for(lock, std::chrono::milliseconds(args.timeout), [&] {
    return lost() || (args.wait_for_all ? std::all_of(watches.begin(), watches.end(), fired)
                                        : std::any_of(watches.begin(), watches.end(), fired));
  });

  for (const Watch& watch : watches) {
    --watch.event->waiters;
    if (met && watch.last_age) *watch.last_age = watch.event->age;
  }
  if (lost()) return EIO;
  args.wait_result = met ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return 0;
}

}  // namespace vgpu
