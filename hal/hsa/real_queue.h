#pragma once

#include <cstdint>

#include "base/atomic.h"
#include "base/rare.h"
#include "hsa/api_table.h"

namespace halprof::hsa {

// An AQL queue as ROCr, or a tool that was loaded before us, has it. For a hardware queue the
// runtime's functions only load and store the words that the device uses, so we do that ourselves
// and save three calls for each doorbell (test/bench/hsa.js). We do call the functions if such a
// tool is there, or if the handle holds only a copy of those words, as a counted queue's does.
class RealQueue {
 public:
  explicit RealQueue(QueueHeader* handle)
      : handle_(handle),
        packets_(static_cast<Packet*>(handle->base_address)),
        doorbell_(handle->doorbell_signal),
        size_(handle->size),
        direct_(IsDirect(handle)) {}

  QueueHeader* handle() const { return handle_; }
  // Whether the words in `MemoryOf(handle())` are those that the device uses, and ours to use.
  bool direct() const { return direct_; }
  uint32_t size() const { return size_; }
  Packet& PacketAt(uint64_t index) const { return packets_[index & (size_ - 1)]; }

  uint64_t read_index() const {
    return direct_ ? LoadAcquire(MemoryOf(handle_).read_index)
                   : Real<QueueLoadReadIndex>()(handle_);
  }
  uint64_t write_index() const {
    return direct_ ? LoadAcquire(MemoryOf(handle_).write_index)
                   : Real<QueueLoadWriteIndex>()(handle_);
  }
  // Releases the packets before `index` to the device.
  void StoreWriteIndex(uint64_t index) const {
    USUAL(direct_) ? StoreRelease(MemoryOf(handle_).write_index, index)
                   : Real<QueueStoreWriteIndexRelease>()(handle_, index);
  }
  void Ring(int64_t value) const { Real<SignalStoreRelease>()(doorbell_, value); }
  bool Stop() const { return Real<QueueInactivate>()(handle_) == kSuccess; }

 private:
  static bool IsDirect(const QueueHeader* handle) {
    if (!IndexFunctionsAreRuntimes()) return false;
    const SignalMemory& doorbell = MemoryOf(handle->doorbell_signal);
    return doorbell.kind == kDoorbellSignal && doorbell.queue == handle;
  }

  QueueHeader* handle_;
  Packet* packets_;
  Handle doorbell_;
  uint32_t size_;
  bool direct_;
};

}  // namespace halprof::hsa
