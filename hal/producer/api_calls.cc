// halprof.h: a runtime's own calls.
#include <cstring>

#include "include/halprof.h"
#include "producer/last_error.h"
#include "producer/pause.h"
#include "producer/sized.h"
#include "producer/thread_context.h"

using namespace halprof;

namespace {

static_assert(HALPROF_API_CALLS == static_cast<int>(ChunkType::kApiCalls));
static_assert(HALPROF_CALL_LOAD == static_cast<int>(CallKind::kLoad));
static_assert(HALPROF_CALL_COPIED_BY_HOST == static_cast<int>(kCopiedByHost));
static_assert(HALPROF_PEER == static_cast<int>(CopyDirection::kPeer));

constexpr size_t kMaxCallNameBytes = 256;

struct OwnCalls {
  // How many begins have no end yet, counting from the one that is recorded. 0 if none is.
  uint32_t depth;
  CallNameEntry* name;
  // By the address of the name, so that a call takes no lock.
  CallNameEntry* recent_names[16];
};
__thread OwnCalls t_own_calls = {};

CallNameEntry& EntryOf(OwnCalls& own, const char* text) {
  const std::string_view name(text, strnlen(text, kMaxCallNameBytes));
  CallNameEntry*& entry =
      own.recent_names[reinterpret_cast<uintptr_t>(text) * 0x9E3779B97F4A7C15 >> 60];
  if (!entry || entry->name() != name) entry = &CallNameEntry::For(name);
  return *entry;
}

}  // namespace

uint64_t halprof_call_begin(const halprof_call_t* given) {
  constexpr ChunkType kType = ChunkType::kApiCalls;
  OwnCalls& own = t_own_calls;
  if (const OpenCall* outer = ThreadContext::CurrentCall()) {
    if (own.depth != 0) ++own.depth;
    return outer->link.call_id;
  }
  const uint32_t epoch = ActiveEpoch(kType);
  if (epoch == 0 || IsPaused()) return 0;
  SizedStruct fields(given);
  if (!fields.Accept()) {
    DropBadEvent(kType, __func__, given);
    return 0;
  }
  own.depth = 1;
  own.name = &EntryOf(own, fields->name ? fields->name : "(unnamed call)");
  OpenCall& call = BeginCall(ThreadContext::In(epoch), static_cast<CallKind>(fields->kind));
  ApiCall& record = call.record;
  record.flags = fields->flags | (record.kind == CallKind::kWait ? kWaits : CallFlag{});
  record.bytes = fields->bytes;
  record.device = fields->device - 1;
  call.link.stream_key = record.stream_key = fields->stream_key;
  call.link.direction = record.direction = static_cast<CopyDirection>(fields->direction);
  return record.call_id;
}

void halprof_call_end(int32_t result) {
  OwnCalls& own = t_own_calls;
  if (own.depth != 0 && --own.depth == 0) EndCall(ThreadContext::Current(), *own.name, result);
}
