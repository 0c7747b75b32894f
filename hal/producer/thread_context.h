#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/rare.h"
#include "producer/metadata_log.h"
#include "producer/open_call.h"
#include "producer/quick_clock.h"
#include "producer/ring_writer.h"

namespace halprof {

// The innermost range that a thread is in.
struct RangeScope {
  uint64_t range_id = 0;
  uint64_t correlation_id = 0;
};

// When a started range was stopped, or 0 while it is open. ROCTx has two kinds of range: a pushed
// one ends at its thread's pop, and a started one when any thread stops it.
using StopTime = std::atomic<int64_t>;

// As given to halprof_internal_set_task_range_source.
inline uint64_t (*g_task_range_source)();

struct DefinitionHash {
  size_t operator()(const DefinitionKey& key) const { return key.first * 0x9E3779B1 + key.second; }
};
using CitedMap = std::unordered_map<DefinitionKey, uint32_t, DefinitionHash>;

// Connects if nobody has yet, waits for the recorder's answer, and returns GateEpoch.
__attribute__((cold)) uint32_t SettleGate(ChunkType type);

// The session that wants `type`, or 0. The process's first use connects here.
inline uint32_t ActiveEpoch(ChunkType type) {
  const uint32_t epoch = GateEpoch(type);
  return epoch == kUnsettledEpoch ? SettleGate(type) : epoch;
}

// One thread's rings, ids and ranges. When the thread ends, the next new thread takes them over,
// so a server that starts a thread for each request opens no more rings than it runs at once.
class ThreadContext {
 public:
  // The calling thread's, made on first use.
  static ThreadContext& Current() { return current_ ? *current_ : Adopt(); }
  // The same, or null if it has none yet.
  static ThreadContext* Existing() { return current_; }
  // Where the calling thread has that pointer, for as long as it lives. Finding it takes a call.
  static ThreadContext* const* CurrentAddress() { return &current_; }
  // The calling thread's context, made ready to record into session `epoch`.
  static ThreadContext& In(uint32_t epoch) {
    ThreadContext& context = Current();
    if (context.epoch_ != epoch) context.Enter(epoch);
    return context;
  }

  // The recorded call that the calling thread is in, or null.
  static OpenCall* CurrentCall() {
    return current_ && current_->call_.is_open() ? &current_->call_ : nullptr;
  }

  QuickClock& clock() { return clock_; }
  OpenCall& call() { return call_; }
  uint32_t epoch() const { return epoch_; }
  uint32_t thread_id() const { return thread_id_; }
  RingWriter& ring(ChunkType type) { return rings_[static_cast<uint32_t>(type)]; }

  uint64_t NewId() {
    if (next_id_ == ids_end_) TakeIds();
    return next_id_++;
  }
  // Whether this process made `id` before the current session.
  bool PredatesSession(uint64_t id) const { return id != 0 && id < first_id_; }

  // Records one record. `fill(Record&, id)` gets it with its defaults. Returns the id, or 0 if it
  // was not recorded.
  template <typename Record, typename Fill>
  uint64_t Emit(ChunkType type, Fill fill) {
    const uint64_t id = Write<Record>(type, fill);
    return id && ring(type).Publish(type) ? id : 0;
  }
  // As Emit, for a caller that need not know whether it was recorded. That saves a fence
  // (test/bench/hsa.js).
  template <typename Record, typename Fill>
  void EmitUnconfirmed(ChunkType type, Fill fill) {
    if (Write<Record>(type, fill)) ring(type).PublishRegardless();
  }

  // Records a record whose spans cover `text`, in order. False if it was not recorded.
  template <typename Record>
  bool EmitWithText(ChunkType type, const Record& record, std::string_view text) {
    return ring(type).WriteWithText(type, epoch_, record, text) && ring(type).Publish(type);
  }

  // The innermost range. One that was pushed before this session has no id in it.
  RangeScope scope() {
    if (RARE(!started_.empty() || LoadRelaxed(g_task_range_source))) return UnusualScope();
    return ScopeBelow(ranges_.size());
  }
  void PushRange(RangeScope scope) { ranges_.push_back({scope, nullptr, TaskRange()}); }
  // Leaves the innermost range that was pushed, and returns its id, or 0.
  uint64_t PopRange();
  // Puts the thread in a range until any thread stores the time of its stop.
  void EnterStartedRange(RangeScope scope, std::shared_ptr<StopTime> stop);

  // Verdict indices of the definitions from before a fork that this thread has cited.
  CitedMap& cited() { return cited_; }

 private:
  struct StackedRange {
    RangeScope scope;
    const StopTime* stop;  // Null for a range that was pushed.
    uint64_t task_range;   // TaskRange() when it began.
  };

  static uint64_t TaskRange() {
    const auto source = LoadAcquire(g_task_range_source);
    return source ? source() : 0;
  }

  // Apart, so that the callers of scope() stay small (test/bench/hip.js).
  __attribute__((noinline)) RangeScope UnusualScope() {
    if (!started_.empty()) LeaveStoppedRanges();
    return ScopeBelow(ranges_.size(), TaskRange());
  }
  // The innermost of the outermost `depth` ranges.
  RangeScope ScopeBelow(size_t depth) const {
    if (depth == 0) return {};
    const RangeScope& top = ranges_[depth - 1].scope;
    return {PredatesSession(top.range_id) ? 0 : top.range_id, top.correlation_id};
  }
  // The same in a task whose range is `task_range`, which is the inner one if it began later.
  RangeScope ScopeBelow(size_t depth, uint64_t task_range) const {
    RangeScope scope = ScopeBelow(depth);
    if (task_range && (depth == 0 || ranges_[depth - 1].task_range != task_range)) {
      scope.range_id = PredatesSession(task_range) ? 0 : task_range;
    }
    return scope;
  }
  __attribute__((cold)) void LeaveStoppedRanges();
  void LeaveStartedRange(size_t index, int64_t time_ns);
  // Removes a range that is not the innermost, and records a new parent for each range inside it.
  void RemoveRange(size_t depth, int64_t time_ns);

  __attribute__((cold)) static ThreadContext& Adopt();
  static void Retire(void* context);
  __attribute__((cold)) void Enter(uint32_t epoch);
  __attribute__((cold)) void TakeIds();

  template <typename Record, typename Fill>
  __attribute__((always_inline)) uint64_t Write(ChunkType type, Fill fill) {
    RingWriter& writer = ring(type);
    if (!writer.Claim(type, epoch_)) return 0;
    const uint64_t id = NewId();
    Record* slot = new (writer.Next<Record>()) Record;
    fill(*slot, id);
    RingWriter::PrefetchAfter(slot);
    return id;
  }

  static __thread ThreadContext* current_;

  uint32_t epoch_ = 0;
  uint32_t generation_ = 0;  // The Connection's, when it last entered a session.
  uint32_t thread_id_ = 0;
  uint64_t next_id_ = 0;
  uint64_t ids_end_ = 0;
  uint64_t first_id_ = 0;
  QuickClock clock_;
  OpenCall call_;
  std::vector<StackedRange> ranges_;
  std::vector<std::shared_ptr<StopTime>> started_;  // Oldest first.
  CitedMap cited_;
  RingWriter rings_[kChunkTypeLimit];
};

}  // namespace halprof
