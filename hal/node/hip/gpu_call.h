// What the HIP bindings have in common. src/integrations/hip/native.ts declares them.
#pragma once

#include "hip/api.h"
#include "node/call.h"

namespace halprof::hip {

// One device of one runtime. It lasts as long as the process, as a runtime's primary context does.
struct OpenedGpu {
  const Api* api = nullptr;
  int device = 0;
  Handle context = nullptr;  // CUDA only.
};

inline PackedLaunch& Unpack(Bytes bytes) { return *reinterpret_cast<PackedLaunch*>(bytes.data); }

// The first parameter of a binding that works on a GPU, for which JavaScript passes the address of
// an OpenedGpu. That device is current during the call. The thread's own choice is put back
// afterwards, since other code in the process may use the runtime too.
class GpuCall : public OpenedGpu {
 public:
  GpuCall() = default;
  GpuCall(const GpuCall&) = delete;
  ~GpuCall();

  Call* call = nullptr;

  // Returns whether the runtime's result is a success, and throws if it is not.
  bool Check(const char* operation, Result result) const {
    return call->Check(api->Check(operation, result));
  }

  // `start` and `stop` are for HIP only. They take the timestamps of the dispatch itself.
  Result Launch(PackedLaunch& launch, Handle stream, Handle start = nullptr,
                Handle stop = nullptr) const;

 private:
  friend void ReadParameter(Call& call, GpuCall* out);

  int previous_device_ = 0;
  Handle previous_context_ = nullptr;
};

}  // namespace halprof::hip
