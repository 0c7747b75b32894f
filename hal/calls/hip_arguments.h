// Reads the arguments of a HIP call, whether a preloaded symbol or HIP's tracer callback has them.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "base/rare.h"
#include "calls/hip_structs.h"
#include "preload/hip_function.h"

namespace halprof::calls {

// What a copy's arguments say of one of its ends.
struct CopyEnd {
  const void* address = nullptr;  // Null for an array or a symbol.
  bool said_on_device = false;
};

struct CopyArguments {
  CopyEnd to, from;
  uint64_t bytes = 0;  // 0 if unknown.
};

class HipArguments {
 public:
  HipArguments(const void* values, const preload::ArgumentPlaces& places)
      : values_(values), places_(places) {}

  // Absent if the function takes no stream.
  std::optional<uintptr_t> stream() const {
    // Each path makes its own: passing one on stalls on a copy through the stack
    // (test/bench/hip.js).
    if (USUAL(places_.stream != kNone)) return At<uintptr_t>(places_.stream);
    if (places_.parameters_letter != 'L') return std::nullopt;
    const auto* configuration = At<const LaunchConfiguration*>(places_.parameters);
    if (configuration) return configuration->stream;
    return std::nullopt;
  }
  // These are null, or 0, if the function has no such parameter.
  const uintptr_t* new_stream() const { return At<const uintptr_t*>(places_.new_stream); }
  uintptr_t graph() const { return At<uintptr_t>(places_.graph); }
  const void* freed() const { return At<const void*>(places_.freed); }

  // Where a function that is kFromPool or kManaged puts the new block's address.
  void* const* allocated() const { return At<void* const*>(0); }

  // What the call copies, fills or allocates; 0 if unknown. `traits` are the function's.
  uint64_t Bytes(uint32_t traits) const;
  CopyArguments Copy(uint32_t traits) const;

 private:
  static constexpr int16_t kNone = preload::ArgumentPlaces::kNone;

  template <typename Value>
  Value At(int16_t offset) const {
    Value value = {};
    if (offset != kNone)
      std::memcpy(&value, static_cast<const char*>(values_) + offset, sizeof value);
    return value;
  }

  const void* values_;
  const preload::ArgumentPlaces& places_;
};

}  // namespace halprof::calls
