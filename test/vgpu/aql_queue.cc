// The command processor of a compute queue. Packets start in order. Kernels without the barrier
// bit overlap, and may end out of order. A barrier packet holds back everything behind it.
#include <algorithm>
#include <optional>
#include <vector>

#include "aql_layout.h"
#include "kernel_models.h"
#include "queue.h"

namespace vgpu {
namespace {

constexpr size_t kMaxRunningKernels = 16;
constexpr int kMaxActionsPerStep = 64;

class AqlQueue final : public Queue {
 public:
  explicit AqlQueue(const Setup& setup)
      : Queue(setup),
        descriptor_(device_.memory.At<QueueDescriptor>(setup.args.read_pointer_address -
                                                       offsetof(QueueDescriptor, read_index))) {}

  bool Step() override {
    int actions = 0;
    while (actions < kMaxActionsPerStep && (EndKernel() || EndBarrier() || Fetch())) ++actions;
    return actions;
  }

  uint64_t NextEndNs() const override { return kernels_.empty() ? kNever : kernels_[0].end_ns; }

 private:
  struct Work {
    Packet packet;
    uint64_t index;
    uint64_t start_ns;
    uint64_t end_ns;
    std::string symbol;
  };

  bool Fetch() {
    if (barrier_ || kernels_.size() == kMaxRunningKernels || next_ >= FetchLimit()) return false;
    Packet* slot = reinterpret_cast<Packet*>(ring_) + next_ % (ring_bytes_ / sizeof(Packet));
    Packet packet;
    packet.header = Acquire(&slot->header);
    if (packet.type() == kInvalid || (packet.barrier_bit() && !kernels_.empty())) return false;
    Work work{*slot, next_, NowNs(), kNever, {}};
    Release<uint16_t>(&slot->header, kInvalid);
    Release(read_index_, ++next_);
    if (packet.type() == kDispatch) {
      StartKernel(std::move(work));
    } else {
      barrier_ = std::move(work);
    }
    return true;
  }

  void StartKernel(Work work) {
    const auto& dispatch = work.packet.dispatch;
    const Kernel& kernel = device_.kernels.Find(dispatch.kernel_object);
    const uint64_t work_items = uint64_t{dispatch.grid[0]} * dispatch.grid[1] * dispatch.grid[2];
    const uint64_t duration_ns =
        RunKernel({device_.memory, kernel, dispatch.kernarg_address, work_items});
    work.end_ns = work.start_ns + std::min(duration_ns, kNever - work.start_ns);
    if (device_.log.enabled()) work.symbol = kernel.symbol;
    if (work.end_ns == kNever) Record("hang", work);
    const auto later = std::find_if(kernels_.begin(), kernels_.end(),
                                    [&](const Work& other) { return other.end_ns > work.end_ns; });
    kernels_.insert(later, std::move(work));
  }

  bool EndKernel() {
    if (kernels_.empty() || kernels_[0].end_ns > NowNs()) return false;
    Complete(kernels_[0].symbol.empty() ? "blit" : "dispatch", kernels_[0]);
    kernels_.erase(kernels_.begin());
    return true;
  }

  bool EndBarrier() {
    if (!barrier_ || !IsMet(barrier_->packet)) return false;
    const bool pm4 = barrier_->packet.type() == kVendor && barrier_->packet.vendor_format == kPm4;
    if (pm4) device_.kernels.Forget();  // ROCr flushes the code caches so after each load.
    barrier_->end_ns = NowNs();
    Complete(pm4 ? "pm4" : "barrier", *barrier_);
    barrier_.reset();
    return true;
  }

  int64_t ValueOf(uint64_t signal) const {
    return Acquire(&device_.memory.At<Signal>(signal)->value);
  }

  // Clears each dependency once it is seen at 0: it need not stay there.
  bool IsMet(Packet& packet) const {
    if (packet.type() == kBarrierAnd || packet.type() == kBarrierOr) {
      bool any = false, all = true;
      for (uint64_t& signal : packet.dependencies) {
        if (signal && ValueOf(signal) == 0) any = true, signal = 0;
        if (signal) all = false;
      }
      return all || (any && packet.type() == kBarrierOr);
    }
    if (packet.type() == kVendor && packet.vendor_format == kPm4) return true;
    if (packet.type() == kVendor && packet.vendor_format == kBarrierValue) {
      const auto& [signal, wanted, mask, condition] = packet.barrier_value;
      if (!signal) return true;
      const int64_t value = ValueOf(signal) & mask;
      if (condition == kEqual || condition == kNotEqual)
        return (value == wanted) == (condition == kEqual);
      return (value < wanted) == (condition == kLess);
    }
    Die("invalid packet: header %#x, format %u", packet.header, packet.vendor_format);
  }

  // Logs first, so that whatever the program can know to be finished is in the log.
  void Complete(const char* type, const Work& work) {
    Record(type, work);
    if (!work.packet.completion_signal) return;
    Signal* signal = device_.memory.At<Signal>(work.packet.completion_signal);
    if (Acquire(&descriptor_->properties) & kProfilingProperty) {
      Release(&signal->start_tick, TickAt(gpu_, work.start_ns));
      Release(&signal->end_tick, TickAt(gpu_, work.end_ns));
    }
    // The signal may be destroyed as soon as it drops.
    const bool interrupts = signal->event_mailbox;
    const uint32_t event_id = signal->event_id;
    __atomic_fetch_sub(&signal->value, 1, __ATOMIC_SEQ_CST);
    if (interrupts) device_.events.Raise(event_id);
  }

  void Record(const char* type, const Work& work) {
    if (!device_.log.enabled()) return;
    const Packet& packet = work.packet;
    LogLine line(type, gpu_, descriptor_->id, work.index);
    if (packet.type() == kDispatch) {
      const auto& dispatch = packet.dispatch;
      line.Text("symbol", work.symbol)
          .Triple("grid", dispatch.grid[0], dispatch.grid[1], dispatch.grid[2])
          .Triple("workgroup", packet.workgroup[0], packet.workgroup[1], dispatch.workgroup_z)
          .Number("privateSegmentBytes", dispatch.private_segment_bytes)
          .Number("groupSegmentBytes", dispatch.group_segment_bytes);
    }
    line.Wide("signal", packet.completion_signal).Time("start", work.start_ns);
    if (work.end_ns != kNever) line.Time("end", work.end_ns);
    device_.log.Write(line);
  }

  const QueueDescriptor* const descriptor_;
  uint64_t next_ = 0;
  std::vector<Work> kernels_;  // Running, the first to end first.
  std::optional<Work> barrier_;
};

}  // namespace

std::unique_ptr<Queue> MakeAqlQueue(const Queue::Setup& setup) {
  return std::make_unique<AqlQueue>(setup);
}

}  // namespace vgpu
