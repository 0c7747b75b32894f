// How a ShadowQueue links packets to the calls that wrote them, beyond copying a CallLink.
#include "hsa/packets.h"
#include "hsa/shadow_queue.h"

namespace halprof::hsa {
namespace {

// For each graph, the low half of its latest launch's call id, and then how many of that launch's
// kernels have been numbered. A graph's branches go to several queues, and any thread may publish
// them. Graphs share a word only if their numbers are a multiple of this apart.
constexpr uint32_t kGraphsAtOnce = 4096;
uint64_t g_launch_progress[kGraphsAtOnce];

uint32_t NextNode(const CallLink& link) {
  uint64_t& progress = g_launch_progress[link.graph % kGraphsAtOnce];
  const uint64_t launch = link.call_id << 32;
  uint64_t seen = LoadRelaxed(progress), node;
  do {
    node = (seen ^ launch) >> 32 ? 0 : seen - launch;
  } while (!__atomic_compare_exchange_n(&progress, &seen, launch + node + 1, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return static_cast<uint32_t>(node);
}

}  // namespace

const SlotOwner& ShadowQueue::LinkUnusual(uint64_t index, ThreadContext& ringer, KernelRole role) {
  SlotOwner& owner = unusual_owner_ = owners_.Read(index, ringer);
  CallLink& link = owner.link;
  if (role != KernelRole::kCopy) link.direction = CopyDirection::kNone;
  if (role == KernelRole::kSetUp) link.graph = 0;
  if (link.graph && owner.node_key == 0) owner.node_key = NextNode(link) + 1;
  return owner;
}

void ShadowQueue::NoteCopyKernel(uint64_t index, OpenCall& call) {
  // If another thread's doorbell has published the packet, the device may have taken it. A kernel
  // is then the likely thing.
  if (index < published_) return void(call.used_copy_kernel = true);
  const Packet& packet = queue_.PacketAt(index);
  call.used_copy_kernel |=
      TypeOf(packet) == kDispatchPacket &&
      kernel_cache_.Find(kernels_, packet.kernel_object).role == KernelRole::kCopy;
}

void ShadowQueue::NumberWaitingNodes(uint64_t last, const CallLink& link) {
  const uint64_t limit = std::min(last + 1, queue_.read_index() + queue_.size());
  for (uint64_t index = published_; index < limit; ++index) {
    SlotOwner* owner = owners_.Find(index);
    const Packet& packet = queue_.PacketAt(index);
    if (owner && LoadRelaxed(owner->link.call_id) == link.call_id &&
        LoadRelaxed(owner->node_key) == 0 && TypeOf(packet) == kDispatchPacket &&
        kernel_cache_.Find(kernels_, packet.kernel_object).role != KernelRole::kSetUp) {
      StoreRelaxed(owner->node_key, NextNode(link) + 1);
    }
  }
}

}  // namespace halprof::hsa
