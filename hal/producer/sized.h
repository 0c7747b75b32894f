// The structs of halprof.h start with their size, and later versions only append to them.
#pragma once

#include <cstdint>
#include <cstring>

#include "include/halprof.h"

namespace halprof {

// Each struct's size in the first release that had it. These never change.
template <typename Struct>
inline constexpr uint32_t kFirstSize = 0;
template <>
inline constexpr uint32_t kFirstSize<halprof_device_info_t> = 48;
template <>
inline constexpr uint32_t kFirstSize<halprof_command_t> = 80;
template <>
inline constexpr uint32_t kFirstSize<halprof_queue_event_t> = 88;
template <>
inline constexpr uint32_t kFirstSize<halprof_device_queue_event_t> = 72;
template <>
inline constexpr uint32_t kFirstSize<halprof_memory_event_t> = 152;
template <>
inline constexpr uint32_t kFirstSize<halprof_dispatch_t> = 144;
template <>
inline constexpr uint32_t kFirstSize<halprof_host_execution_t> = 160;
template <>
inline constexpr uint32_t kFirstSize<halprof_relationship_t> = 56;
template <>
inline constexpr uint32_t kFirstSize<halprof_launch_timer_options_t> = 24;
template <>
inline constexpr uint32_t kFirstSize<halprof_launch_t> = 72;
template <>
inline constexpr uint32_t kFirstSize<halprof_launch_counts_t> = 88;

// A caller's struct, as this version declares it. Fields that an older program lacks read as zero,
// and those that a newer one adds are not read.
template <typename Struct>
class Sized {
  static_assert(kFirstSize<Struct> > 0 && kFirstSize<Struct> <= sizeof(Struct));
  // An older program's padding would otherwise be read as a field that was added later.
  static_assert(__has_unique_object_representations(Struct));

 public:
  explicit Sized(const Struct* given) : value_(given) {}
  Sized(const Sized&) = delete;

  // False if the struct is missing or too small. It must be true before any field is read.
  bool Accept() {
    if (!value_ || value_->size < kFirstSize<Struct>) return false;
    if (kFirstSize<Struct> < sizeof(Struct) && value_->size < sizeof(Struct)) {
      widened_ = {};
      std::memcpy(&widened_, value_, value_->size);
      value_ = &widened_;
    }
    return true;
  }

  const Struct* get() const { return value_; }
  const Struct& operator*() const { return *value_; }
  const Struct* operator->() const { return value_; }

 private:
  const Struct* value_;
  Struct widened_;
};

}  // namespace halprof
