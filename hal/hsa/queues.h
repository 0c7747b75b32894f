#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "hsa/agents.h"
#include "hsa/counters/meters.h"
#include "hsa/handle_map.h"
#include "hsa/shadow_queue.h"

namespace halprof::hsa {

// The program's AQL queues on GPUs.
class Queues {
 public:
  Queues(Agents& agents, Kernels& kernels, SignalWatches& watches, Meters& meters)
      : agents_(agents), kernels_(kernels), watches_(watches), meters_(meters) {}

  // Null for a queue that is not ours. Neither takes a lock.
  ShadowQueue* Find(const QueueHeader* queue) const { return by_address_.Find(Key(queue)); }
  ShadowQueue* FindByDoorbell(Handle signal) const { return by_doorbell_.Find(signal); }

  struct Properties {
    bool ring_on_device = false;
    bool pooled = false;  // The runtime hands it out many times, and it may outlive its handles.
    QueueErrorHandler on_error = {};
    bool reread = false;  // It needs a RereadGuard.
  };
  // The runtime has just made `queue`, or handed out a pooled one again.
  void Add(Handle agent, QueueHeader* queue, Properties properties);
  // Gives up one handle through `release`, a function of the runtime's.
  Result Remove(QueueHeader* queue, Result (*release)(QueueHeader*));

  PollPace Poll();
  void HarvestAll(LockWait lock_wait);
  // The runtime is shutting down. After this nothing of it is called or read.
  void Abandon();

 private:
  // One hardware queue and the handles that the program has to it. A cooperative queue has the same
  // handle many times over. A counted queue has many handles, with one doorbell.
  struct Tracked {
    std::unique_ptr<ShadowQueue> shadow;
    std::vector<QueueHeader*> handles;
    bool pooled = false;
  };

  static uint64_t Key(const QueueHeader* queue) { return reinterpret_cast<uintptr_t>(queue); }
  // Forgets one handle. If it was the last, removes the queue and returns it.
  Tracked Forget(QueueHeader* queue);

  Agents& agents_;
  Kernels& kernels_;
  SignalWatches& watches_;
  Meters& meters_;
  HandleMap<ShadowQueue> by_address_, by_doorbell_;

  std::mutex mutex_;                  // Taken before any queue's.
  std::map<Handle, Tracked> queues_;  // By doorbell.
};

}  // namespace halprof::hsa
