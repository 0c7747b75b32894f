// Our versions of the runtime's queue functions. A queue that is not ours goes straight through.
#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

template <typename Entry>
Result Create(Handle agent, uint32_t size, uint32_t type, void* callback, void* data,
              uint32_t private_bytes, uint32_t group_bytes, QueueHeader** queue) {
  const Result result =
      Real<Entry>()(agent, size, type, callback, data, private_bytes, group_bytes, queue);
  if (result != kSuccess) return result;
  Announce();
  g_tool->queues.Add(agent, *queue);
  return result;
}

Result Destroy(QueueHeader* queue) { return g_tool->queues.Destroy(queue); }

// With profiling off, the device would write no ticks for anybody.
Result KeepProfiling(QueueHeader* queue, int enable) {
  return Real<SetProfilerEnabled>()(queue, g_tool->queues.Find(queue) ? 1 : enable);
}

template <auto kMethod>
struct Shadowed {
  template <typename Entry, typename = typename Entry::Function>
  struct Hook;

  template <typename Entry, typename Return, typename... Arguments>
  struct Hook<Entry, Return(const QueueHeader*, Arguments...)> {
    static Return Call(const QueueHeader* queue, Arguments... arguments) {
      ShadowQueue* shadow = g_tool->queues.Find(queue);
      return shadow ? (shadow->*kMethod)(arguments...) : Real<Entry>()(queue, arguments...);
    }
  };

  template <typename Entry>
  using For = Hook<Entry>;
};

}  // namespace

void InstallQueueHooks() {
  Replace<QueueCreate>(Create<QueueCreate>);
  // A tool that is loaded after us makes its queues with this.
  Replace<QueueInterceptCreate>(Create<QueueInterceptCreate>);
  Replace<QueueDestroy>(Destroy);
  Replace<SetProfilerEnabled>(KeepProfiling);
  ReplaceAll<QueueLoadWriteIndex, Shadowed<&ShadowQueue::LoadWriteIndex>::For>();
  ReplaceAll<QueueStoreWriteIndex, Shadowed<&ShadowQueue::StoreWriteIndex>::For>();
  ReplaceAll<QueueCasWriteIndex, Shadowed<&ShadowQueue::CasWriteIndex>::For>();
  ReplaceAll<QueueAddWriteIndex, Shadowed<&ShadowQueue::AddWriteIndex>::For>();
}

}  // namespace halprof::hsa
