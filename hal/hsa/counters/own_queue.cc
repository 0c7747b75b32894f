#include "hsa/counters/own_queue.h"

#include <cstring>

#include "hsa/packets.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

// No more than a FlightList allows beyond the size of the program's queue.
constexpr uint32_t kOwnQueueSlots = 256;
constexpr int64_t kFenceSignalStart = int64_t{1} << 62;

}  // namespace

Packet BarrierPacket(Handle dependency, Handle completion) {
  Packet packet = {};
  packet.header = kBarrierAndPacket | kBarrierBit | kSystemFences;
  std::memcpy(reinterpret_cast<char*>(&packet) + kDependenciesOffset, &dependency,
              sizeof dependency);
  packet.completion_signal = completion;
  return packet;
}

void WritePacket(Packet& slot, const Packet& packet) {
  uint32_t first_word;
  std::memcpy(&first_word, &packet, 4);
  std::memcpy(reinterpret_cast<char*>(&slot) + 4, reinterpret_cast<const char*>(&packet) + 4, 60);
  StoreRelease(*reinterpret_cast<uint32_t*>(&slot), first_word);
}

std::unique_ptr<OwnQueue> OwnQueue::Create(Handle agent, QueueErrorHandler on_error) {
  Handle signal;
  if (Real<SignalCreate>()(kFenceSignalStart, 0, nullptr, kGpuOnlySignal, &signal) != kSuccess) {
    return nullptr;
  }
  QueueHeader* handle = CreateUnshadowedQueue(agent, kOwnQueueSlots, on_error);
  if (!handle) {
    Real<SignalDestroy>()(signal);
    return nullptr;
  }
  Real<SetProfilerEnabled>()(handle, 1);
  return std::unique_ptr<OwnQueue>(new OwnQueue(handle, signal));
}

OwnQueue::OwnQueue(QueueHeader* handle, Handle fence_signal)
    : handle_(handle),
      queue_(handle),
      fence_signal_(fence_signal),
      write_index_(queue_.write_index()),
      rung_index_(write_index_) {}

OwnQueue::~OwnQueue() {
  // ROCm 7.2 refuses this while it shuts down, and the queue may then still lower the signal.
  if (Real<QueueDestroy>()(handle_) == kSuccess) Real<SignalDestroy>()(fence_signal_);
}

void OwnQueue::Push(const Packet& packet) {
  WritePacket(queue_.PacketAt(write_index_++), packet);
  unfenced_ = true;
}

uint64_t OwnQueue::PushFence() {
  Push(BarrierPacket(0, fence_signal_));
  unfenced_ = false;
  return ++fences_;
}

void OwnQueue::Ring() {
  if (rung_index_ == write_index_) return;
  FenceDeviceMemory();  // The runtime may have been told to put every ring there.
  queue_.StoreWriteIndex(rung_index_ = write_index_);
  queue_.Ring(static_cast<int64_t>(write_index_ - 1));
}

void OwnQueue::EnsureFence(uint64_t fence) {
  if (fence <= fences_) return;
  PushFence();
  Ring();
}

bool OwnQueue::HasPassed(uint64_t fence) {
  if (fence <= passed_) return true;
  EnsureFence(fence);
  passed_ = static_cast<uint64_t>(kFenceSignalStart - LoadAcquire(MemoryOf(fence_signal_).value));
  return fence <= passed_;
}

}  // namespace halprof::hsa
