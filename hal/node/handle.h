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
class Handle {
 public:
  // Attaches a new handle to `object`, which then owns it.
  static Handle* Wrap(napi_env env, napi_value object);
  static Handle* Unwrap(const Call& call);

  // Makes a backend. `on_wake` is called on this thread, and does not keep it alive.
  Status Create(napi_value on_wake);
  Status Join(uint32_t token);
  // What Join takes, on any thread.
  uint32_t token() const { return token_; }
  void Close();

  Backend& backend() const { return *backend_; }
  Collector& collector() const { return backend_->collector; }

  bool AttachRing(uint32_t epoch, ChunkType type, napi_value array, uint8_t* memory, size_t bytes);
  void DetachRing(ChunkType type);

  // Runs `work` on Node's thread pool. The promise is rejected if it fails.
  napi_value RunAsync(std::function<Status(Backend&)> work);

 private:
  struct Ring {
    napi_ref array;
    const uint8_t* memory;
  };

  explicit Handle(napi_env env) : env_(env) {}
  void Hook();
  static void OnThreadEnd(void* handle);

  napi_env env_;
  std::shared_ptr<Backend> backend_;
  uint32_t token_ = 0;
  bool hooked_ = false;
  napi_threadsafe_function wake_ = nullptr;  // Only the creator has it.
  std::map<ChunkType, Ring> rings_;
};

}  // namespace halprof
