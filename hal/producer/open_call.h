// The call into a GPU runtime that a thread is making. What the thread submits until the call ends
// is linked to it. Calls of one thread do not overlap, so there is at most one.
#pragma once

#include <cstdint>
#include <string_view>

#include "generated/records.h"

namespace halprof {

class ThreadContext;

// What a dispatch or a copy takes from the call that submits it. All 0 outside a call.
struct CallLink {
  uint64_t call_id = 0;
  uint32_t stream_key = 0;
  uint32_t graph = 0;
  // The direction of any copy kernel that is submitted now.
  CopyDirection direction = CopyDirection::kNone;
};

struct OpenCall {
  // Its `call_id` is 0 outside a recorded call.
  ApiCall record;
  CallLink link;
  uint32_t epoch = 0;
  // What the HSA tool has seen the call do.
  bool used_copy_engine = false;
  bool used_copy_kernel = false;
  bool waited_for_signal = false;

  bool is_open() const { return record.call_id != 0; }
};

// A call's name, which is logged when a record first cites it. Never destroyed.
class CallNameEntry {
 public:
  // The one entry for `name`, or past a limit the one for all other names. Takes a lock.
  static CallNameEntry& For(std::string_view name);
  std::string_view name() const { return name_; }
  // The `name_id` for a record.
  uint32_t Cite();

 private:
  __attribute__((cold)) uint32_t Log();

  std::string_view name_;
  uint32_t id_ = 0;
  uint32_t logged_in_ = 0;  // Which process of a line of forks has logged it. Atomic.
};

// Opens a call on a thread that has none, and is in a session that wants calls. The caller fills in
// the rest of the record.
OpenCall& BeginCall(ThreadContext& thread, CallKind kind);
// Records the open call. It runs on the caller's stack, just before the call returns.
void EndCall(ThreadContext& thread, CallNameEntry& name, int32_t result);
// Closes the open call without a record. Nothing may have been linked to it.
void DiscardCall(ThreadContext& thread);

// Says that the runtime is starting, or has loaded a code object, on the calling thread.
void NoteCodeLoad();

}  // namespace halprof
