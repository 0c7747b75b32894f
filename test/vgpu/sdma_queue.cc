// A copy engine. Its indexes count bytes, and ROCr never lets a command straddle the ring's end.
#include "queue.h"

namespace vgpu {
namespace {

enum Opcode : uint8_t {
  kNop = 0,
  kCopy = 1,
  kFence = 5,
  kTrap = 6,
  kPoll = 8,
  kAtomicAdd = 10,
  kFill = 11,
  kTimestamp = 13,
  kCacheControl = 17,
};

constexpr uint64_t kCopySetupNs = 2000;
constexpr uint64_t kCopyBytesPerNs = 16;
constexpr int kMaxCommandsPerStep = 256;

uint64_t Wide(const uint32_t* words) { return words[0] | uint64_t{words[1]} << 32; }

class SdmaQueue final : public Queue {
 public:
  explicit SdmaQueue(const Setup& setup) : Queue(setup), id_(setup.args.queue_id) {}

  bool Step() override {
    int commands = 0;
    for (; commands < kMaxCommandsPerStep && next_ < FetchLimit(); ++commands) {
      const uint32_t words = Execute(reinterpret_cast<uint32_t*>(ring_ + next_ % ring_bytes_));
      if (!words) break;
      Release(read_index_, next_ += 4 * words);
    }
    return commands;
  }

  uint64_t NextEndNs() const override { return copy_end_ns_; }

 private:
  // Returns the command's length in words, or 0 if it has yet to finish.
  uint32_t Execute(const uint32_t* command) {
    const Memory& memory = device_.memory;
    switch (command[0] & 0xff) {
      case kNop:
        return 1 + (command[0] >> 16 & 0x3fff);
      case kCopy:
        if (command[0] & 0xff00) break;  // Only linear copies are modelled.
        return Copy(Wide(command + 5), Wide(command + 3), (command[1] & 0x3fffffff) + 1) ? 7 : 0;
      case kFence:
        Release(memory.At<uint32_t>(Wide(command + 1)), command[3]);
        return 4;
      case kTrap:
        device_.events.Raise(command[1] & 0xfffffff);
        return 2;
      case kPoll:
        if (!(command[0] >> 31)) return 6;  // A register, which is how ROCr flushes the host path.
        return (Acquire(memory.At<uint32_t>(Wide(command + 1))) & command[4]) == command[3] ? 6 : 0;
      case kAtomicAdd:
        __atomic_fetch_add(memory.At<uint64_t>(Wide(command + 1)), Wide(command + 3),
                           __ATOMIC_SEQ_CST);
        return 8;
      case kFill:
        memory.Fill(Wide(command + 1), (command[4] & 0x3fffffff) + 4, command + 3, 4);
        return 5;
      case kTimestamp:
        Release(memory.At<uint64_t>(Wide(command + 1)), TickAt(gpu_, NowNs()));
        return 3;
      case kCacheControl:
        return 5;
    }
    Die("SDMA command %#x is not modelled", command[0]);
  }

  // Called until it returns true.
  bool Copy(uint64_t destination, uint64_t source, uint64_t bytes) {
    if (copy_end_ns_ == kNever) {
      copy_start_ns_ = NowNs();
      copy_end_ns_ = copy_start_ns_ + kCopySetupNs + bytes / kCopyBytesPerNs;
      device_.memory.Copy(destination, source, bytes);
    }
    const uint64_t now_ns = NowNs();
    if (now_ns < copy_end_ns_) return false;
    copy_end_ns_ = kNever;
    if (device_.log.enabled()) {
      LogLine line("copy", gpu_, id_, next_);
      line.Number("bytes", bytes).Wide("source", source).Wide("destination", destination);
      device_.log.Write(line.Time("start", copy_start_ns_).Time("end", now_ns));
    }
    return true;
  }

  const uint32_t id_;
  uint64_t next_ = 0;
  uint64_t copy_start_ns_ = 0;
  uint64_t copy_end_ns_ = kNever;
};

}  // namespace

std::unique_ptr<Queue> MakeSdmaQueue(const Queue::Setup& setup) {
  return std::make_unique<SdmaQueue>(setup);
}

}  // namespace vgpu
