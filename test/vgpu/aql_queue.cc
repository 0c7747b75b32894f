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

constexpr size_t kMaxRunningKernels = 32;
constexpr int kMaxActionsPerStep = 64;
constexpr uint8_t kPm4DispatchDirect = 0x15;

uint64_t CommandsOf(const Packet& packet) {
  return packet.jump.address_low | uint64_t{packet.jump.address_high} << 32;
}

// A workgroup that the grid's edge cuts short has only the waves that its work-items need.
uint64_t WavesOf(const Packet& packet) {
  const uint64_t lanes = config().chip.gfx11() ? 32 : 64;
  const uint32_t sizes[] = {packet.workgroup[0], packet.workgroup[1], packet.dispatch.workgroup_z};
  uint64_t waves = 0;
  for (int cut_axes = 0; cut_axes < 8; ++cut_axes) {
    uint64_t workgroups = 1, work_items = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t grid = packet.dispatch.grid[axis], size = std::max(sizes[axis], 1u);
      const bool cut = cut_axes >> axis & 1;
      workgroups *= cut ? 1 : grid / size;
      work_items *= cut ? grid % size : size;
    }
    waves += workgroups * ((work_items + lanes - 1) / lanes);
  }
  return waves;
}

class AqlQueue final : public Queue {
 public:
  explicit AqlQueue(const Setup& setup)
      : Queue(setup),
        descriptor_(device_.memory.At<QueueDescriptor>(setup.args.read_pointer_address -
                                                       offsetof(QueueDescriptor, read_index))),
        pm4_(device_.memory, gpu_, device_.chips[gpu_.index]) {
    if (config().profiling_at_creation) profiling_ = IsProfiling();
  }

  bool Step() override {
    int actions = 0;
    while (actions < kMaxActionsPerStep && (EndKernel() || EndBarrier() || Fetch())) ++actions;
    if (config().reads_ahead) ReadAhead();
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
    uint32_t pm4_word = 0;  // How far a buffer of PM4 commands has run.
  };

  Packet* NextSlot() const {
    return reinterpret_cast<Packet*>(ring_) + next_ % (ring_bytes_ / sizeof(Packet));
  }

  bool IsProfiling() const {
    return profiling_.value_or(Acquire(&descriptor_->properties) & kProfilingProperty);
  }

  // A busy queue copies its next packet as soon as the header is valid, whatever the write index.
  void ReadAhead() {
    if (read_ahead_ || (kernels_.empty() && !barrier_)) return;
    if (static_cast<uint8_t>(Acquire(&NextSlot()->header)) != kInvalid) read_ahead_ = *NextSlot();
  }

  // The read index passes a packet when it starts, or else once it and all before it have ended.
  void AdvanceReadIndex() {
    uint64_t index = next_;
    if (config().read_index_at_end) {
      for (const Work& kernel : kernels_) index = std::min(index, kernel.index);
      if (barrier_) index = std::min(index, barrier_->index);
    }
    Release(read_index_, index);
  }

  bool Fetch() {
    if (barrier_ || kernels_.size() == kMaxRunningKernels || next_ >= FetchLimit()) return false;
    Packet* slot = NextSlot();
    Packet packet;
    packet.header = Acquire(&slot->header);
    if (packet.type() == kInvalid || (packet.barrier_bit() && !kernels_.empty())) return false;
    Work work{read_ahead_.value_or(*slot), next_++, NowNs(), kNever, {}};
    read_ahead_.reset();
    Release<uint16_t>(&slot->header, kInvalid);
    if (!config().read_index_at_end) AdvanceReadIndex();
    profiling_ = IsProfiling();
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
    pm4_.EndKernel(WavesOf(kernels_[0].packet), kernels_[0].end_ns - kernels_[0].start_ns);
    Complete(kernels_[0].symbol.empty() ? "blit" : "dispatch", kernels_[0]);
    kernels_.erase(kernels_.begin());
    AdvanceReadIndex();
    return true;
  }

  bool EndBarrier() {
    if (!barrier_ || !IsMet(barrier_->packet)) return false;
    const bool pm4 = barrier_->packet.type() == kVendor && barrier_->packet.vendor_format == kPm4;
    if (pm4 && !pm4_.Run(CommandsOf(barrier_->packet), barrier_->packet.jump.words,
                         &barrier_->pm4_word, !kernels_.empty())) {
      return false;
    }
    if (pm4) device_.kernels.Forget();  // ROCr flushes the code caches so after each load.
    barrier_->end_ns = NowNs();
    Complete(pm4 ? "pm4" : "barrier", *barrier_);
    barrier_.reset();
    AdvanceReadIndex();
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
    if (IsProfiling()) {
      Release(&signal->start_tick, TickAt(gpu_, work.start_ns));
      Release(&signal->end_tick, TickAt(gpu_, work.end_ns));
    }
    // The signal may be destroyed as soon as it drops.
    const bool interrupts = signal->event_mailbox;
    const uint32_t event_id = signal->event_id;
    __atomic_fetch_sub(&signal->value, 1, __ATOMIC_SEQ_CST);
    if (interrupts) device_.events.Raise(event_id);
  }

  // How many kernels a buffer of PM4 commands launches. They take no time.
  uint64_t CountDispatches(const Packet& packet) const {
    const uint32_t words = packet.jump.words;
    const uint32_t* commands = device_.memory.At<uint32_t>(CommandsOf(packet), words);
    uint64_t count = 0;
    // A command's first word has its opcode, and its length less 2.
    for (uint32_t at = 0; at < words; at += 2 + (commands[at] >> 16 & 0x3fff)) {
      count += static_cast<uint8_t>(commands[at] >> 8) == kPm4DispatchDirect;
    }
    return count;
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
          .Number("waves", WavesOf(packet))
          .Number("privateSegmentBytes", dispatch.private_segment_bytes)
          .Number("groupSegmentBytes", dispatch.group_segment_bytes);
    } else if (packet.type() == kVendor && packet.vendor_format == kPm4) {
      line.Number("dispatches", CountDispatches(packet));
    }
    line.Wide("signal", packet.completion_signal).Time("start", work.start_ns);
    if (work.end_ns != kNever) line.Time("end", work.end_ns);
    device_.log.Write(line);
  }

  const QueueDescriptor* const descriptor_;
  Pm4 pm4_;
  uint64_t next_ = 0;
  std::vector<Work> kernels_;  // Running, the first to end first.
  std::optional<Work> barrier_;
  std::optional<Packet> read_ahead_;  // The packet at `next_`.
  std::optional<bool> profiling_;     // Once it has been read for good.
};

}  // namespace

std::unique_ptr<Queue> MakeAqlQueue(const Queue::Setup& setup) {
  return std::make_unique<AqlQueue>(setup);
}

}  // namespace vgpu
