#include "producer/stacks.h"

#include <pthread.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/clock.h"
#include "base/keep_errno.h"
#include "producer/code_map.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

// HIP and ROCr take up to about 20 of these.
constexpr size_t kMaxDepth = 48;
// Room in the metadata log for some 2,000 deep stacks. Later ones share one frame that says so.
constexpr size_t kMaxStackLogBytes = 12 << 20;
constexpr char kTooManyStacks[] = "(too many call stacks)";
constexpr int64_t kForkPatienceNs = 200 * kMillisecondNs;

// Return addresses, innermost first.
struct Addresses {
  uintptr_t values[kMaxDepth];
  size_t depth = 0;

  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(values), depth * sizeof values[0]};
  }
};

// The stacks that this process has logged. The loader is never called under its lock.
class StackTable {
 public:
  uint32_t IdOf(const Addresses& stack) {
    const uint64_t unloads = UnloadCount();
    const std::string key(stack.bytes());
    std::unique_lock lock(mutex_);
    if (unloads > unloads_) {
      unloads_ = unloads;
      by_addresses_.clear();
      libraries_.clear();
    }
    if (const auto known = by_addresses_.find(key); known != by_addresses_.end())
      return known->second;
    if (log_bytes_ >= kMaxStackLogBytes) return overflow_id_;
    std::vector<LoadedCode> libraries = libraries_;
    lock.unlock();
    std::vector<Frame> frames;
    for (size_t i = 0; i < stack.depth; ++i) frames.push_back(FrameAt(stack.values[i], libraries));
    lock.lock();
    const uint32_t id = Log(frames);
    if (unloads == unloads_) {
      libraries_ = std::move(libraries);
      if (by_addresses_.size() >= kMaxAddressKeys) by_addresses_.clear();
      by_addresses_.emplace(key, id);
    }
    return id;
  }

 private:
  // Only JIT code, whose addresses all give one frame, can make this many before the log is full.
  static constexpr size_t kMaxAddressKeys = 1 << 16;

  struct Frame {
    uint64_t offset = 0;
    uint32_t library_hash = 0;
    std::string library;
  };

  // Adds the frame's library to `libraries`, if it is new.
  static Frame FrameAt(uintptr_t address, std::vector<LoadedCode>& libraries) {
    const auto holds = [address](const LoadedCode& code) { return code.Holds(address - 1); };
    auto code = std::find_if(libraries.begin(), libraries.end(), holds);
    if (code == libraries.end()) {
      LoadedCode found;
      if (!FindLoadedCode(address - 1, &found)) return {};
      code = libraries.insert(code, std::move(found));
    }
    return {address - code->bias, code->hash, code->path};
  }

  // The stack is in the log before any thread has its id, so a definition precedes its use.
  uint32_t Log(const std::vector<Frame>& frames) {
    std::string key;
    for (const Frame& frame : frames) {
      const size_t file = std::hash<std::string>()(frame.library) ^ frame.library_hash;
      key.append(BytesOf(frame.offset)).append(BytesOf(file));
    }
    const auto [entry, added] = by_frames_.try_emplace(std::move(key));
    if (!added) return entry->second;
    entry->second = ++last_id_;
    std::string entries;
    for (uint32_t depth = 0; depth < frames.size(); ++depth)
      entries += Encode(last_id_, depth, frames[depth], {});
    log_bytes_ += entries.size();
    if (log_bytes_ >= kMaxStackLogBytes && overflow_id_ == 0)
      entries += Encode(overflow_id_ = ++last_id_, 0, {}, kTooManyStacks);
    Connection::Get().AppendMetadata(entries);
    return entry->second;
  }

  static std::string Encode(uint32_t id, uint32_t depth, const Frame& frame,
                            std::string_view symbol) {
    Heap heap;
    StackFrame record;
    record.offset = frame.offset;
    record.stack_id = id;
    record.depth = depth;
    record.symbol = heap.Add(symbol);
    record.library = heap.Add(frame.library);
    record.library_hash = frame.library_hash;
    return EncodeLogEntry(ChunkType::kStackFrames, record, heap);
  }

  std::mutex mutex_;
  uint64_t unloads_ = 0;
  // These two are forgotten when a library is unloaded, as its addresses may be used again.
  std::unordered_map<std::string, uint32_t> by_addresses_;
  std::vector<LoadedCode> libraries_;
  // By files and offsets, which hold wherever a library is loaded.
  std::unordered_map<std::string, uint32_t> by_frames_;
  size_t log_bytes_ = 0;
  uint32_t last_id_ = 0;
  uint32_t overflow_id_ = 0;
};

// A forked child gets a new table, as it has a log of its own.
StackTable* g_stack_table;
uintptr_t g_own_code_start, g_own_code_end;

// A child that is forked while another thread holds the loader's lock can never load a library. So
// a fork waits for the threads that are taking stacks, and no other starts until it is done.
std::atomic<int> g_stack_takers, g_forks_under_way;
__thread bool t_taking_stack;

void PrepareStacks() {
  // The Connection's fork handler must be the older one, so that it takes its lock after ours ran.
  Connection::Get();
  g_stack_table = new StackTable;
  LoadedCode own;
  FindLoadedCode(reinterpret_cast<uintptr_t>(&PrepareStacks), &own);
  g_own_code_start = own.start;
  g_own_code_end = own.end;
  const auto before = [] {
    ++g_forks_under_way;
    const int64_t deadline_ns = NowNs() + kForkPatienceNs;
    while (g_stack_takers > t_taking_stack && NowNs() < deadline_ns) SleepNs(10'000);
  };
  const auto in_child = [] {
    g_stack_table = new StackTable;
    g_stack_takers = t_taking_stack;
    g_forks_under_way = 0;
  };
  pthread_atfork(before, [] { --g_forks_under_way; }, in_child);
}

_Unwind_Reason_Code AddFrame(_Unwind_Context* context, void* data) {
  auto& stack = *static_cast<Addresses*>(data);
  const uintptr_t address = _Unwind_GetIP(context);
  const bool own = stack.depth == 0 && address >= g_own_code_start && address < g_own_code_end;
  if (address != 0 && !own) stack.values[stack.depth++] = address;
  return stack.depth < kMaxDepth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

bool WantsStacks() {
  static const bool declined = getenv(kNoStacksVariable);
  // Every session opens the gate for threads.
  return !declined &&
         (GateEpoch(ChunkType::kStackFrames) != 0 || GateEpoch(ChunkType::kThreads) == 0);
}

uint32_t TakeStack() {
  if (t_taking_stack || !WantsStacks()) return 0;
  const KeepErrno keep_errno;
  t_taking_stack = true;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, PrepareStacks);
  ++g_stack_takers;
  Addresses stack;
  if (g_forks_under_way == 0) _Unwind_Backtrace(AddFrame, &stack);
  const uint32_t id = stack.depth > 0 ? g_stack_table->IdOf(stack) : 0;
  --g_stack_takers;
  t_taking_stack = false;
  return id;
}

}  // namespace halprof
