#include "node/handle.h"

#include <mutex>

namespace halprof {
namespace {

// The backends that workers can join. Never destroyed: threads outlive static destructors.
struct Directory {
  std::mutex mutex;
  uint32_t last_token = 0;
  std::map<uint32_t, std::shared_ptr<Backend>> backends;
};

Directory& TheDirectory() {
  static auto* directory = new Directory;
  return *directory;
}

struct AsyncWork {
  std::shared_ptr<Backend> backend;
  std::function<Status(Backend&)> run;
  Status status;
  napi_deferred deferred = nullptr;
  napi_async_work work = nullptr;
};

void DeliverWake(napi_env env, napi_value on_wake, void* context, void*) {
  if (!env) return;
  (*static_cast<std::shared_ptr<Backend>*>(context))->wake_queued = false;
  napi_value undefined = nullptr;
  napi_get_undefined(env, &undefined);
  napi_call_function(env, undefined, on_wake, 0, nullptr, nullptr);
}

}  // namespace

Handle* Handle::Wrap(napi_env env, napi_value object) {
  std::unique_ptr<Handle> handle(new Handle(env));
  const auto destroy = [](napi_env, void* data, void*) {
    std::unique_ptr<Handle>(static_cast<Handle*>(data))->Close();
  };
  if (napi_wrap(env, object, handle.get(), destroy, nullptr, nullptr) != napi_ok) return nullptr;
  return handle.release();
}

Handle* Handle::Unwrap(const Call& call) {
  void* data = nullptr;
  napi_unwrap(call.env(), call.self(), &data);
  return static_cast<Handle*>(data);
}

Status Handle::Create(napi_value on_wake) {
  backend_ = std::make_shared<Backend>();
  auto* context = new std::shared_ptr<Backend>(backend_);
  const auto release = [](napi_env, void* data, void*) {
    delete static_cast<std::shared_ptr<Backend>*>(data);
  };
  if (napi_create_threadsafe_function(env_, on_wake, nullptr, Values(env_).String("halprof"), 0, 1,
                                      context, release, context, DeliverWake, &wake_) != napi_ok) {
    delete context;
    return {StatusCode::kInternal, "Node could not make a thread-safe function"};
  }
  napi_unref_threadsafe_function(env_, wake_);
  // Hooks run in reverse, so the collector stops before Node destroys the function.
  Hook();
  Status status = collector().Start([wake = wake_, backend = backend_.get()] {
    if (backend->wake_queued.exchange(true)) return;
    napi_call_threadsafe_function(wake, nullptr, napi_tsfn_nonblocking);
  });
  if (!status.ok()) {
    Close();
    return status;
  }
  Directory& directory = TheDirectory();
  std::lock_guard lock(directory.mutex);
  token_ = ++directory.last_token;
  directory.backends[token_] = backend_;
  return {};
}

Status Handle::Join(uint32_t token) {
  Directory& directory = TheDirectory();
  std::lock_guard lock(directory.mutex);
  const auto entry = directory.backends.find(token);
  if (entry == directory.backends.end()) {
    return {StatusCode::kFailedPrecondition, "the shared device has been closed"};
  }
  backend_ = entry->second;
  token_ = token;
  Hook();
  return {};
}

void Handle::Hook() { hooked_ = napi_add_env_cleanup_hook(env_, OnThreadEnd, this) == napi_ok; }

void Handle::OnThreadEnd(void* handle) {
  static_cast<Handle*>(handle)->hooked_ = false;
  static_cast<Handle*>(handle)->Close();
}

void Handle::Close() {
  if (std::exchange(hooked_, false)) napi_remove_env_cleanup_hook(env_, OnThreadEnd, this);
  while (!rings_.empty()) DetachRing(rings_.begin()->first);
  if (!wake_) return;
  backend_->sampler.Stop();
  collector().Stop();
  napi_release_threadsafe_function(std::exchange(wake_, nullptr), napi_tsfn_abort);
  Directory& directory = TheDirectory();
  std::lock_guard lock(directory.mutex);
  directory.backends.erase(token_);
}

bool Handle::AttachRing(uint32_t epoch, ChunkType type, napi_value array, uint8_t* memory,
                        size_t bytes) {
  DetachRing(type);
  Ring ring = {nullptr, memory};
  if (!memory || !hooked_ || napi_create_reference(env_, array, 1, &ring.array) != napi_ok) {
    return false;
  }
  rings_[type] = ring;
  const auto capacity = static_cast<uint32_t>((bytes - sizeof(RingHeader)) / ShapeOf(type).size);
  return collector().AttachRing(epoch, type, capacity, memory);
}

void Handle::DetachRing(ChunkType type) {
  const auto entry = rings_.find(type);
  if (entry == rings_.end()) return;
  collector().DetachRing(entry->second.memory);
  napi_delete_reference(env_, entry->second.array);
  rings_.erase(entry);
}

napi_value Handle::RunAsync(std::function<Status(Backend&)> run) {
  auto job = std::make_unique<AsyncWork>(AsyncWork{backend_, std::move(run), {}});
  const auto execute = [](napi_env, void* data) {
    auto& job = *static_cast<AsyncWork*>(data);
    job.status = job.run(*job.backend);
  };
  const auto complete = [](napi_env env, napi_status, void* data) {
    const std::unique_ptr<AsyncWork> job(static_cast<AsyncWork*>(data));
    const auto settle = job->status.ok() ? napi_resolve_deferred : napi_reject_deferred;
    settle(env, job->deferred, Values(env).Error(job->status));
    napi_delete_async_work(env, job->work);
  };
  napi_value promise = nullptr;
  if (napi_create_promise(env_, &job->deferred, &promise) == napi_ok &&
      napi_create_async_work(env_, nullptr, Values(env_).String("halprof"), execute, complete,
                             job.get(), &job->work) == napi_ok &&
      napi_queue_async_work(env_, job->work) == napi_ok) {
    static_cast<void>(job.release());
  }
  return promise;
}

}  // namespace halprof
