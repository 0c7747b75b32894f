// A ring that the program fills and the device consumes.
#pragma once
#include <linux/kfd_ioctl.h>

#include <memory>

#include "clock.h"
#include "device.h"

namespace vgpu {

template <typename T>
T Acquire(const T* shared) {
  return __atomic_load_n(shared, __ATOMIC_ACQUIRE);
}

template <typename T>
void Release(T* shared, T value) {
  __atomic_store_n(shared, value, __ATOMIC_RELEASE);
}

// Used only under Device::mutex.
class Queue {
 public:
  struct Setup {
    Device& device;
    const Gpu& gpu;
    const kfd_ioctl_create_queue_args& args;
    uint64_t* doorbell;
  };

  virtual ~Queue() = default;

  // Does a bounded amount of the work that is due, and returns whether there was any.
  virtual bool Step() = 0;
  // When running work next ends, or kNever.
  virtual uint64_t NextEndNs() const = 0;

 protected:
  explicit Queue(const Setup& setup)
      : device_(setup.device),
        gpu_(setup.gpu),
        ring_(device_.memory.At<std::byte>(setup.args.ring_base_address, setup.args.ring_size)),
        ring_bytes_(setup.args.ring_size),
        read_index_(device_.memory.At<uint64_t>(setup.args.read_pointer_address)),
        write_index_(device_.memory.At<uint64_t>(setup.args.write_pointer_address)),
        doorbell_(setup.doorbell) {
    *doorbell_ = kSilent;
  }

  // The write index as of the last ring of the doorbell. Producers race, so the value that was
  // rung means nothing.
  uint64_t FetchLimit() {
    if (Acquire(doorbell_) != kSilent) {
      __atomic_exchange_n(doorbell_, kSilent, __ATOMIC_SEQ_CST);
      limit_ = Acquire(write_index_);
    }
    return limit_;
  }

  Device& device_;
  const Gpu& gpu_;
  std::byte* const ring_;
  const uint64_t ring_bytes_;
  uint64_t* const read_index_;

 private:
  static constexpr uint64_t kSilent = 0xd00be11d00be11ull;

  const uint64_t* const write_index_;
  uint64_t* const doorbell_;
  uint64_t limit_ = 0;
};

std::unique_ptr<Queue> MakeAqlQueue(const Queue::Setup& setup);
std::unique_ptr<Queue> MakeSdmaQueue(const Queue::Setup& setup);

}  // namespace vgpu
