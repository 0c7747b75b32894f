// Our versions of the runtime's queue functions. A queue that is not ours goes straight through.
#include <cstdlib>
#include <cstring>
#include <string>

#include "base/keep_errno.h"
#include "hsa/api_table.h"
#include "hsa/tool.h"
#include "producer/connection.h"

namespace halprof::hsa {
namespace {

// Brackets a call that creates queues. A tool that was loaded before us may answer one such call by
// making another through the table. Only the outer call's queue is the program's, and only that is
// destroyed through us.
class QueueCreation {
 public:
  QueueCreation() { ++depth_; }
  ~QueueCreation() { --depth_; }

  void Adopt(Handle agent, QueueHeader* queue, Queues::Properties properties) const {
    if (depth_ > 1) return;
    const KeepErrno keep_errno;
    const char* forced = getenv("HSA_ALLOCATE_QUEUE_DEV_MEM");
    properties.ring_on_device |= forced && std::strcmp(forced, "1") == 0;
    properties.reread = HipRereadsSlots();
    AnnounceProcess();
    g_tool->poller.Resume();
    g_tool->queues.Add(agent, queue, properties);
  }

 private:
  static inline thread_local int depth_ = 0;
};

template <typename Entry>
Result Create(Handle agent, uint32_t size, uint32_t type, void* callback, void* data,
              uint32_t private_bytes, uint32_t group_bytes, QueueHeader** queue) {
  const QueueCreation creation;
  const Result result =
      Real<Entry>()(agent, size, type, callback, data, private_bytes, group_bytes, queue);
  if (result == kSuccess)
    creation.Adopt(agent, *queue, {false, type == kCooperativeQueue, {callback, data}});
  return result;
}

Result CreateFromDescriptors(Handle agent, QueueDescriptor* descriptors, uint32_t count) {
  // Another version may have another size, so nothing after it can be found either.
  uint32_t known = 0;
  while (descriptors && known < count && descriptors[known].version == kQueueDescriptorVersion) {
    // A batch can partly succeed, or fail before the runtime has written any of these.
    descriptors[known++].queue = nullptr;
  }
  const QueueCreation creation;
  const Result result = Real<QueueCreateFromDescriptors>()(agent, descriptors, count);
  for (uint32_t i = 0; i < known; ++i) {
    const QueueDescriptor& made = descriptors[i];
    if (!made.queue || made.engine != kComputeEngine) continue;
    creation.Adopt(agent, made.queue,
                   {(made.flags & kRingOnDevice) != 0, made.compute_type == kCooperativeQueue});
  }
  if (known < count && result == kSuccess) {
    Connection::Get().ReportProblem(
        "RUNTIME_UNSUPPORTED", "halprof left queues alone because their descriptors have version " +
                                   std::to_string(descriptors[known].version) +
                                   ", and it knows only 1");
  }
  return result;
}

Result AcquireCounted(Handle agent, uint32_t type, uint32_t priority, void* callback, void* data,
                      uint64_t flags, QueueHeader** queue) {
  const QueueCreation creation;
  const Result result =
      Real<CountedQueueAcquire>()(agent, type, priority, callback, data, flags, queue);
  if (result == kSuccess) creation.Adopt(agent, *queue, {false, true, {callback, data}});
  return result;
}

template <typename Entry>
Result Release(QueueHeader* queue) {
  return g_tool->queues.Remove(queue, Real<Entry>());
}

// The program may not turn profiling off on a queue of ours, as the device would then write no
// ticks.
Result KeepProfiling(QueueHeader* queue, int enable) {
  return Real<SetProfilerEnabled>()(queue, g_tool->queues.Find(queue) ? 1 : enable);
}

// Sends a write-index function to `kMethod` of the queue's ShadowQueue, if it has one.
template <auto kMethod>
struct Shadowed {
  template <typename Entry>
  struct Hook {
    template <typename... Arguments>
    __attribute__((hot)) static auto Call(const QueueHeader* queue, Arguments... arguments) {
      ShadowQueue* shadow = g_tool->queues.Find(queue);
      if (RARE(!shadow)) return Real<Entry>()(queue, arguments...);
      shadow->KeepUpWith(*queue);
      return (shadow->*kMethod)(arguments...);
    }
  };
};

}  // namespace

QueueHeader* CreateUnshadowedQueue(Handle agent, uint32_t size, QueueErrorHandler on_error) {
  const QueueCreation creation;
  QueueHeader* queue = nullptr;
  const Result result = Real<QueueCreate>()(agent, size, 0, on_error.callback, on_error.data,
                                            UINT32_MAX, UINT32_MAX, &queue);
  return result == kSuccess ? queue : nullptr;
}

void InstallQueueHooks() {
  Replace<QueueCreate>(Create<QueueCreate>);
  // A tool that is loaded after us makes its queues with this.
  Replace<QueueInterceptCreate>(Create<QueueInterceptCreate>);
  Replace<QueueCreateFromDescriptors>(CreateFromDescriptors);
  Replace<CountedQueueAcquire>(AcquireCounted);
  Replace<QueueDestroy>(Release<QueueDestroy>);
  Replace<CountedQueueRelease>(Release<CountedQueueRelease>);
  Replace<SetProfilerEnabled>(KeepProfiling);
  ReplaceAll<QueueLoadWriteIndex, Shadowed<&ShadowQueue::LoadWriteIndex>::Hook>();
  ReplaceAll<QueueStoreWriteIndex, Shadowed<&ShadowQueue::StoreWriteIndex>::Hook>();
  ReplaceAll<QueueCasWriteIndex, Shadowed<&ShadowQueue::CasWriteIndex>::Hook>();
  ReplaceAll<QueueAddWriteIndex, Shadowed<&ShadowQueue::AddWriteIndex>::Hook>();
}

}  // namespace halprof::hsa
