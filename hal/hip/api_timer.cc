// halprof.h: the launch timer. Each launching thread has a lane in it, which is a ThreadTimer. This
// file finds the calling thread's lane, and collects from all lanes at flush and exit.
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "hip/thread_timer.h"
#include "producer/connection.h"
#include "producer/last_error.h"
#include "producer/registry.h"
#include "producer/sized.h"
#include "producer/thread_context.h"

using namespace halprof;
using namespace halprof::hip;

using Lanes = std::vector<std::shared_ptr<ThreadTimer>>;

struct halprof_launch_timer {
  uint64_t id;
  TimerSettings settings;
  // The registry's lock guards these. A lane is idle once its thread has ended, and the next new
  // thread takes it.
  Lanes lanes;
  std::vector<ThreadTimer*> idle;
};

namespace {

constexpr uint32_t kMaxSampleEvery = 1 << 30;
// How long an ending session waits for samples in flight. The collector allows 200 ms or more.
constexpr int64_t kLastWaitNs = 100 * kMillisecondNs;

struct TimerRegistry {
  std::mutex mutex;
  std::vector<halprof_launch_timer*> timers;
  // A forked child never touches these: their events and rings are its parent's.
  Lanes inherited;
  pthread_key_t key;
  // Held while we call the runtime for a flush or a destroy, so that exit waits for those calls.
  std::mutex harvest_mutex;
  bool exited = false;
};

// A thread's lanes, by the id of their timer.
using HeldLanes = std::vector<std::pair<uint64_t, ThreadTimer*>>;
__thread HeldLanes* t_lanes;
// The lane in which this thread has a sample open, and its timer's id.
__thread ThreadTimer* t_open;
__thread uint64_t t_open_timer;

void ReleaseLanes(void*);
void AfterForkInChild();

// Never destroyed: launches can come from static destructors.
TimerRegistry& TheRegistry() {
  static TimerRegistry& registry = []() -> TimerRegistry& {
    auto* made = new TimerRegistry;
    pthread_key_create(&made->key, ReleaseLanes);
    pthread_atfork([] { TheRegistry().mutex.lock(); }, [] { TheRegistry().mutex.unlock(); },
                   AfterForkInChild);
    return *made;
  }();
  return registry;
}

// A server may make its timer and then fork the workers that start the runtime.
void AfterForkInChild() {
  TimerRegistry& registry = TheRegistry();
  for (halprof_launch_timer* timer : registry.timers) {
    for (auto& lane : std::exchange(timer->lanes, {})) registry.inherited.push_back(lane);
    timer->idle.clear();
  }
  if (t_lanes) t_lanes->clear();
  t_open = nullptr;
  // Any thread that held this lock does not exist in the child.
  new (&registry.harvest_mutex) std::mutex;
  registry.mutex.unlock();
}

halprof_launch_timer* FindTimer(const TimerRegistry& registry, uint64_t id) {
  for (halprof_launch_timer* timer : registry.timers) {
    if (timer->id == id) return timer;
  }
  return nullptr;
}

void ReleaseLanes(void*) {
  const std::unique_ptr<HeldLanes> held(std::exchange(t_lanes, nullptr));
  t_open = nullptr;
  TimerRegistry& registry = TheRegistry();
  std::lock_guard lock(registry.mutex);
  for (const auto& [id, lane] : *held) {
    if (halprof_launch_timer* timer = FindTimer(registry, id)) timer->idle.push_back(lane);
  }
}

// The lanes of the timer `only`, or of all timers if that is null.
Lanes LanesOf(const halprof_launch_timer* only, LockWait lock_wait) {
  TimerRegistry& registry = TheRegistry();
  Lanes lanes;
  const auto lock = Acquire(registry.mutex, lock_wait);
  if (!lock) return lanes;
  for (const halprof_launch_timer* timer : registry.timers) {
    if (!only || timer == only) lanes.insert(lanes.end(), timer->lanes.begin(), timer->lanes.end());
  }
  return lanes;
}

bool CollectAll(const Lanes& lanes, LockWait lock_wait) {
  bool more = false;
  for (const auto& lane : lanes) more |= lane->Collect(lock_wait);
  return more;
}

void Harvest(LockWait lock_wait) {
  TimerRegistry& registry = TheRegistry();
  const auto lock = Acquire(registry.harvest_mutex, lock_wait);
  if (!lock || registry.exited) return;
  registry.exited = lock_wait == LockWait::kAtExit;
  const Lanes lanes = LanesOf(nullptr, lock_wait);
  const bool ending = GateEpoch(ChunkType::kLaunchSamples) == 0;
  const int64_t deadline_ns = NowNs() + (ending && !registry.exited ? kLastWaitNs : 0);
  while (CollectAll(lanes, lock_wait) && NowNs() < deadline_ns) SleepNs(kMillisecondNs);
  if (!ending && !registry.exited) return;
  for (const auto& lane : lanes) lane->Abandon(lock_wait);
}

// Exit handlers run in reverse order, so one that is added after the runtime's first use runs while
// the runtime still works. The Connection's exit handler may run too late for that, and then finds
// the work done.
void CollectBeforeRuntimeExits() {
  static const int added = atexit([] { Harvest(LockWait::kAtExit); });
  static_cast<void>(added);
}

ThreadTimer& LaneOf(halprof_launch_timer& timer) {
  if (t_lanes) {
    for (const auto& [id, lane] : *t_lanes) {
      if (id == timer.id) return *lane;
    }
  }
  // Here, and not when the timer is made, because a forked child has a connection of its own.
  Connection::Get().AddHarvester(Harvest);
  TimerRegistry& registry = TheRegistry();
  if (!t_lanes) pthread_setspecific(registry.key, t_lanes = new HeldLanes);
  std::lock_guard lock(registry.mutex);
  const auto gone = [&](const auto& entry) { return !FindTimer(registry, entry.first); };
  t_lanes->erase(std::remove_if(t_lanes->begin(), t_lanes->end(), gone), t_lanes->end());
  if (timer.idle.empty()) {
    timer.lanes.push_back(std::make_shared<ThreadTimer>(timer.settings));
    timer.idle.push_back(timer.lanes.back().get());
  }
  t_lanes->emplace_back(timer.id, timer.idle.back());
  timer.idle.pop_back();
  return *t_lanes->back().second;
}

static_assert(TimerMode{HALPROF_TIMER_DEFERRED} == TimerMode::kDeferred &&
              TimerMode{HALPROF_TIMER_SERIAL} == TimerMode::kSerial &&
              TimerMode{HALPROF_TIMER_OFF} == TimerMode::kOff);

Status SettingsOf(const halprof_launch_timer_options_t& options, TimerSettings* settings) {
  const auto refuse = [](const char* field, uint32_t value) {
    return Status{StatusCode::kInvalidArgument, std::string("halprof_launch_timer_create: ") +
                                                    field + " cannot be " + std::to_string(value)};
  };
  if (options.mode > HALPROF_TIMER_OFF) return refuse("mode", options.mode);
  if (options.runtime > HALPROF_RUNTIME_CUDA) return refuse("runtime", options.runtime);
  if (options.sample_every > kMaxSampleEvery) return refuse("sample_every", options.sample_every);
  settings->serial = options.mode == HALPROF_TIMER_SERIAL;
  if (options.sample_every) settings->sample_every = options.sample_every;
  if (settings->serial) settings->sample_every = 1;
  if (options.pool_size) settings->pool_size = options.pool_size;
  settings->allow_default_stream = options.allow_default_stream != 0;
  if (options.mode == HALPROF_TIMER_OFF) return {};
  return LoadApi(Runtime{options.runtime}, &settings->api);
}

}  // namespace

halprof_status_t halprof_launch_timer_create(const halprof_launch_timer_options_t* given,
                                             halprof_launch_timer_t** result) {
  if (result) *result = nullptr;
  SizedStruct options(given);
  if (!result || !options.Accept()) return ReportBadStruct(__func__, result ? given : nullptr);
  TimerSettings settings;
  if (const Status status = SettingsOf(*options, &settings); !status.ok())
    return SetLastError(status);
  TimerRegistry& registry = TheRegistry();
  std::lock_guard lock(registry.mutex);
  registry.timers.push_back(*result = new halprof_launch_timer{NewObjectId(), settings, {}, {}});
  return HALPROF_OK;
}

void halprof_launch_timer_destroy(halprof_launch_timer_t* timer) {
  if (!timer) return;
  TimerRegistry& registry = TheRegistry();
  const std::unique_ptr<halprof_launch_timer> owned(timer);
  std::lock_guard harvest_lock(registry.harvest_mutex);
  {
    std::lock_guard lock(registry.mutex);
    registry.timers.erase(std::find(registry.timers.begin(), registry.timers.end(), timer));
  }
  if (registry.exited) return;
  for (const auto& lane : timer->lanes) {
    lane->Collect(LockWait::kForever);
    lane->Abandon(LockWait::kForever);
    lane->Close();
  }
}

int halprof_launch_begin(halprof_launch_timer_t* timer, const halprof_launch_t* given) {
  if (!timer || !timer->settings.api) return 0;
  const uint32_t epoch = ActiveEpoch(ChunkType::kLaunchSamples);
  if (epoch == 0 || epoch == kUnsettledEpoch) return 0;
  SizedStruct launch(given);
  if (!launch.Accept()) {
    DropBadEvent(ChunkType::kLaunchSamples, __func__, given);
    return 0;
  }
  const KeepErrno keep_errno;
  ThreadTimer& lane = LaneOf(*timer);
  if (!lane.Begin(*launch, epoch)) return 0;
  CollectBeforeRuntimeExits();
  t_open = &lane;
  t_open_timer = timer->id;
  return 1;
}

void halprof_launch_end(halprof_launch_timer_t* timer, int launched) {
  if (!timer || !t_open || t_open_timer != timer->id) return;
  const KeepErrno keep_errno;
  std::exchange(t_open, nullptr)->End(launched != 0);
}

halprof_status_t halprof_launch_timer_collect(halprof_launch_timer_t* timer,
                                              halprof_launch_counts_t* counts) {
  if (counts && !SizedStruct(counts).Accept()) return ReportBadStruct(__func__, counts);
  const KeepErrno keep_errno;
  const Lanes lanes = timer ? LanesOf(timer, LockWait::kForever) : Lanes{};
  CollectAll(lanes, LockWait::kForever);
  if (!counts) return HALPROF_OK;
  halprof_launch_counts_t sum = {};
  sum.size = counts->size;
  for (const auto& lane : lanes) lane->AddCountsTo(sum);
  std::memcpy(counts, &sum, std::min<size_t>(sum.size, sizeof sum));
  return HALPROF_OK;
}
