#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>

#include "collector/collector.h"
#include "collector/sampler.h"
#include "node/call.h"

namespace halprof {

// The native half of one opened device. Every thread that shares the device holds it.
struct Backend {
  Collector collector;
  Sampler sampler{collector};
  std::atomic<bool> wake_queued{false};
};

// One JavaScript thread's hold on a backend. It is closed by its owner, by garbage collection, or
// when the thread ends, and always before the memory of the thread's rings goes away.
class BackendHandle {
 public:
  // Attaches a new handle to the call's `this`, which then owns it. Null if the call has failed.
  static BackendHandle* Wrap(Call& call);

  // Makes a backend. `on_wake` is called on this thread, and does not keep the thread alive.
  Status Create(Call& call, napi_value on_wake);
  // Shares the backend that another thread created.
  Status Join(uint32_t token);
  // What a handle on any thread passes to Join, to share this one's backend.
  uint32_t token() { return token_; }
  void Close();

  Backend& backend() const { return *backend_; }
  Collector& collector() const { return backend_->collector; }

  // Gives the collector this thread's ring of `type`, and keeps `array` alive until DetachRing.
  bool AttachRing(Call* call, uint32_t epoch, ChunkType type, napi_value array);
  void DetachRing(ChunkType type);

  // Runs `work` on Node's thread pool. The promise is rejected if it fails.
  napi_value RunAsync(Call& call, std::function<Status(Backend&)> work);

 private:
  struct Ring {
    napi_ref array;
    const uint8_t* memory;
  };

  explicit BackendHandle(napi_env env) : env_(env) {}
  void CloseAtThreadEnd();
  static void OnThreadEnd(void* handle);

  napi_env env_;
  std::shared_ptr<Backend> backend_;
  uint32_t token_ = 0;
  bool open_ = false;                        // Node will call OnThreadEnd.
  napi_threadsafe_function wake_ = nullptr;  // Null in a handle that joined.
  std::map<ChunkType, Ring> rings_;
};

}  // namespace halprof
