// One Node-API call on a GPU. src/integrations/hip/native.ts declares the calls, and has checked
// their types.
#pragma once

#include "hip/api.h"
#include "node/call.h"

namespace halprof::hip {

// One device of one runtime. It lasts as long as the process, as a runtime's primary context does.
struct Gpu {
  const Api& api;
  int device;
  Handle context;  // CUDA only.
};

// The first argument is the Gpu. Its device is current for the call, and the thread's own choice is
// put back afterwards, since other code in the process may use the runtime too.
class GpuCall : public Call {
 public:
  GpuCall(napi_env env, napi_callback_info info);
  ~GpuCall();

  const Gpu& gpu;
  const Api& api;

  // Handles and addresses travel as bigints.
  uint64_t WordAt(size_t index) const;
  template <typename T = void>
  T* PointerAt(size_t index) const {
    return reinterpret_cast<T*>(WordAt(index));
  }
  PackedLaunch& LaunchAt(size_t index) const {
    return *reinterpret_cast<PackedLaunch*>(BytesAt(index).first);
  }

  // Throws unless the result is a success. Returns undefined.
  napi_value Done(const char* operation, Result result) const {
    return Check(api.Check(operation, result));
  }

  // With events, which needs HIP, they are bound to the dispatch itself.
  Result Launch(PackedLaunch& launch, Handle stream, Handle start = nullptr,
                Handle stop = nullptr) const;

 private:
  int previous_device_ = 0;
  Handle previous_context_ = nullptr;
};

napi_value Word(const Values& values, uint64_t word);
inline napi_value Word(const Values& values, const void* pointer) {
  return Word(values, reinterpret_cast<uint64_t>(pointer));
}

// Makes `body` a function that JavaScript can call.
template <napi_value (*body)(const GpuCall&)>
napi_value Bind(const Values& values) {
  return values.Function([](napi_env env, napi_callback_info info) { return body({env, info}); });
}

}  // namespace halprof::hip
