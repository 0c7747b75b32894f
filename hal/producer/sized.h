// The structs of halprof.h start with their size, and later versions only append to them.
#pragma once

#include <cstdint>
#include <cstring>

#include "include/halprof.h"

namespace halprof {

// Each struct's size in the first release that had it. These never change.
constexpr uint32_t FirstSize(const halprof_device_info_t*) { return 48; }
constexpr uint32_t FirstSize(const halprof_command_t*) { return 80; }
constexpr uint32_t FirstSize(const halprof_queue_event_t*) { return 88; }
constexpr uint32_t FirstSize(const halprof_device_queue_event_t*) { return 72; }
constexpr uint32_t FirstSize(const halprof_memory_event_t*) { return 152; }
constexpr uint32_t FirstSize(const halprof_dispatch_t*) { return 144; }
constexpr uint32_t FirstSize(const halprof_host_execution_t*) { return 160; }
constexpr uint32_t FirstSize(const halprof_relationship_t*) { return 56; }
constexpr uint32_t FirstSize(const halprof_call_t*) { return 40; }
constexpr uint32_t FirstSize(const halprof_launch_timer_options_t*) { return 24; }
constexpr uint32_t FirstSize(const halprof_launch_t*) { return 72; }
constexpr uint32_t FirstSize(const halprof_launch_counts_t*) { return 88; }

// A caller's struct, as this version declares it. Fields that an older program lacks read as zero,
// and those that a newer one adds are not read.
template <typename Struct>
class SizedStruct {
  static constexpr uint32_t kFirstSize = FirstSize(static_cast<const Struct*>(nullptr));
  static_assert(kFirstSize <= sizeof(Struct));
  // An older program's padding would otherwise be read as a field that was added later.
  static_assert(__has_unique_object_representations(Struct));

 public:
  explicit SizedStruct(const Struct* given) : value_(given) {}
  SizedStruct(const SizedStruct&) = delete;

  // False if the struct is missing or too small. It must be true before any field is read.
  bool Accept() {
    if (!value_ || value_->size < kFirstSize) return false;
    if (kFirstSize < sizeof(Struct) && value_->size < sizeof(Struct)) {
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
