#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>

#include "base/thread.h"
#include "hsa/agents.h"
#include "hsa/handle_map.h"
#include "hsa/shadow_queue.h"

namespace halprof::hsa {

// The program's GPU queues, and the thread that polls them. Nothing in the program waits for that
// thread, unless it writes doorbells without the API.
class Queues {
 public:
  Queues(Agents& agents, Kernels& kernels, SignalWatches& watches)
      : agents_(agents), kernels_(kernels), watches_(watches) {}

  // Null for a queue that is not ours. Neither takes a lock.
  ShadowQueue* Find(const QueueHeader* queue) const { return by_address_.Find(Key(queue)); }
  ShadowQueue* FindByDoorbell(Handle signal) const { return by_doorbell_.Find(signal); }

  // The runtime has just made `queue`, or handed out a GPU's one cooperative queue again.
  void Add(Handle agent, QueueHeader* queue);
  // Destroys the queue through the runtime.
  Result Destroy(QueueHeader* queue);
  void HarvestAll(Patience patience);
  // The runtime is shutting down. After this nothing of it is called or read.
  void Abandon();

 private:
  struct Tracked {
    std::unique_ptr<ShadowQueue> shadow;
    int references = 0;
  };

  static uint64_t Key(const QueueHeader* queue) { return reinterpret_cast<uintptr_t>(queue); }
  void Forget(const QueueHeader* queue);
  void Poll();

  Agents& agents_;
  Kernels& kernels_;
  SignalWatches& watches_;
  HandleMap<ShadowQueue> by_address_, by_doorbell_;

  std::mutex mutex_;  // Taken before any queue's.
  std::condition_variable added_;
  std::map<const QueueHeader*, Tracked> queues_;
  Thread poller_;
};

}  // namespace halprof::hsa
