#include "node/backend_handle.h"

#include <mutex>

namespace halprof {
namespace {

// What async_hooks calls our work.
constexpr std::string_view kResourceName = "halprof";

// The backends that workers can join. Never destroyed: threads outlive static destructors.
struct BackendDirectory {
  std::mutex mutex;
  uint32_t last_token = 0;
  std::map<uint32_t, std::shared_ptr<Backend>> backends;
};

BackendDirectory& TheDirectory() {
  static auto* directory = new BackendDirectory;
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
  Call call(env);
  call.Get(napi_call_function, call.Get(napi_get_undefined), on_wake, 0, nullptr);
}

}  // namespace

BackendHandle* BackendHandle::Wrap(Call& call) {
  std::unique_ptr<BackendHandle> handle(new BackendHandle(call.env));
  const auto destroy = [](napi_env, void* data, void*) {
    std::unique_ptr<BackendHandle>(static_cast<BackendHandle*>(data))->Close();
  };
  const napi_status status =
      napi_wrap(call.env, call.self, handle.get(), destroy, nullptr, nullptr);
  return call.Check(status) ? handle.release() : nullptr;
}

Status BackendHandle::Create(Call& call, napi_value on_wake) {
  backend_ = std::make_shared<Backend>();
  auto* context = new std::shared_ptr<Backend>(backend_);
  const auto release = [](napi_env, void* data, void*) {
    delete static_cast<std::shared_ptr<Backend>*>(data);
  };
  wake_ = call.Get<napi_threadsafe_function>(napi_create_threadsafe_function, on_wake, nullptr,
                                             ToJs(call, kResourceName), 0, 1, context, release,
                                             context, DeliverWake);
  if (!wake_) {
    delete context;
    return {StatusCode::kInternal, "Node could not make a thread-safe function"};
  }
  call.Check(napi_unref_threadsafe_function(env_, wake_));
  // Node runs cleanup hooks in reverse order, so ours stops the collector before `wake_` is
  // destroyed.
  CloseAtThreadEnd();
  Status status = collector().Start([wake = wake_, backend = backend_.get()] {
    if (backend->wake_queued.exchange(true)) return;
    // This fails only once Node is closing the function. The flag then stays set, which stops us
    // from calling it again.
    static_cast<void>(napi_call_threadsafe_function(wake, nullptr, napi_tsfn_nonblocking));
  });
  if (!status.ok()) {
    Close();
    return status;
  }
  BackendDirectory& directory = TheDirectory();
  std::lock_guard lock(directory.mutex);
  token_ = ++directory.last_token;
  directory.backends[token_] = backend_;
  return {};
}

Status BackendHandle::Join(uint32_t token) {
  BackendDirectory& directory = TheDirectory();
  std::lock_guard lock(directory.mutex);
  const auto entry = directory.backends.find(token);
  if (entry == directory.backends.end()) {
    return {StatusCode::kFailedPrecondition, "the shared device has been closed"};
  }
  backend_ = entry->second;
  token_ = token;
  CloseAtThreadEnd();
  return {};
}

void BackendHandle::CloseAtThreadEnd() {
  open_ = Call(env_).Check(napi_add_env_cleanup_hook(env_, OnThreadEnd, this));
}

void BackendHandle::OnThreadEnd(void* handle) {
  static_cast<BackendHandle*>(handle)->open_ = false;
  static_cast<BackendHandle*>(handle)->Close();
}

void BackendHandle::Close() {
  Call call(env_);
  if (std::exchange(open_, false))
    call.Check(napi_remove_env_cleanup_hook(env_, OnThreadEnd, this));
  while (!rings_.empty()) DetachRing(rings_.begin()->first);
  if (!wake_) return;
  backend_->sampler.Stop();
  collector().Stop();
  call.Check(napi_release_threadsafe_function(std::exchange(wake_, nullptr), napi_tsfn_abort));
  BackendDirectory& directory = TheDirectory();
  std::lock_guard lock(directory.mutex);
  directory.backends.erase(token_);
}

bool BackendHandle::AttachRing(Call* call, uint32_t epoch, ChunkType type, napi_value array) {
  DetachRing(type);
  Bytes memory = {};
  FromJs(*call, array, &memory);
  if (!memory.data || !open_) return false;
  const auto reference = call->Get<napi_ref>(napi_create_reference, array, 1);
  if (!reference) return false;
  rings_[type] = {reference, memory.data};
  const size_t capacity = (memory.size - sizeof(RingHeader)) / ShapeOf(type).size;
  return collector().AttachRing(epoch, type, static_cast<uint32_t>(capacity), memory.data);
}

void BackendHandle::DetachRing(ChunkType type) {
  const auto entry = rings_.find(type);
  if (entry == rings_.end()) return;
  collector().DetachRing(entry->second.memory);
  Call(env_).Check(napi_delete_reference(env_, entry->second.array));
  rings_.erase(entry);
}

napi_value BackendHandle::RunAsync(Call& call, std::function<Status(Backend&)> run) {
  auto job = std::make_unique<AsyncWork>(AsyncWork{backend_, std::move(run), {}});
  const auto execute = [](napi_env, void* data) {
    auto& job = *static_cast<AsyncWork*>(data);
    job.status = job.run(*job.backend);
  };
  const auto complete = [](napi_env env, napi_status ran, void* data) {
    const std::unique_ptr<AsyncWork> job(static_cast<AsyncWork*>(data));
    if (ran != napi_ok) job->status = {StatusCode::kInternal, "Node cancelled the operation"};
    Call call(env);
    const auto settle = job->status.ok() ? napi_resolve_deferred : napi_reject_deferred;
    call.Check(settle(env, job->deferred, ToJs(call, job->status)));
    call.Check(napi_delete_async_work(env, job->work));
  };
  const napi_value promise = call.Get(napi_create_promise, &job->deferred);
  if (!promise) return nullptr;
  job->work = call.Get<napi_async_work>(napi_create_async_work, nullptr, ToJs(call, kResourceName),
                                        execute, complete, job.get());
  // Once the work is queued, `complete` owns the job.
  if (call.Check(napi_queue_async_work(env_, job->work))) static_cast<void>(job.release());
  return promise;
}

}  // namespace halprof
