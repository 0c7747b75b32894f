#include "producer/open_call.h"

#include <pthread.h>

#include <map>
#include <mutex>
#include <string>

#include "base/keep_errno.h"
#include "base/rare.h"
#include "producer/connection.h"
#include "producer/stacks.h"
#include "producer/thread_context.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

// These ids start far above those of the SDK, which may share the process.
constexpr uint32_t kFirstNameId = 1 << 30;
constexpr size_t kMaxNames = 4096;

std::mutex g_names_mutex;
// Rises in a forked child, whose log has none of its parent's names.
uint32_t g_fork_depth = 1;

// A stack takes several times as long as a launch, so only calls that are slow anyway get one.
bool HasSite(const ApiCall& call) {
  if (call.kind == CallKind::kLaunch) return false;
  return call.flags & kWaits || (call.kind != CallKind::kCopy && call.kind != CallKind::kOther);
}

}  // namespace

CallNameEntry& CallNameEntry::For(std::string_view name) {
  const KeepErrno keep_errno;
  static auto* const entries = [] {
    pthread_atfork([] { g_names_mutex.lock(); }, [] { g_names_mutex.unlock(); },
                   [] {
                     ++g_fork_depth;
                     g_names_mutex.unlock();
                   });
    return new std::map<std::string, CallNameEntry, std::less<>>;
  }();
  std::lock_guard lock(g_names_mutex);
  auto entry = entries->find(name);
  if (entry == entries->end() && entries->size() >= kMaxNames) {
    entry = entries->find(name = "(other calls)");
  }
  if (entry == entries->end()) {
    entry = entries->try_emplace(std::string(name)).first;
    entry->second.name_ = entry->first;
    entry->second.id_ = kFirstNameId + static_cast<uint32_t>(entries->size());
  }
  return entry->second;
}

uint32_t CallNameEntry::Cite() { return LoadAcquire(logged_in_) == g_fork_depth ? id_ : Log(); }

__attribute__((noinline)) uint32_t CallNameEntry::Log() {
  const KeepErrno keep_errno;
  Heap heap;
  const CallName record = {id_, heap.Add(name_)};
  Connection::Get().AppendOnce("call " + std::to_string(id_),
                               EncodeLogEntry(ChunkType::kCallNames, record, heap));
  StoreRelease(logged_in_, g_fork_depth);
  return id_;
}

__attribute__((hot)) OpenCall& BeginCall(ThreadContext& thread, CallKind kind) {
  OpenCall& call = thread.call();
  call.epoch = thread.epoch();
  call.link.call_id = call.record.call_id = thread.NewId();
  call.record.kind = kind;
  call.record.thread_id = thread.thread_id();
  call.record.range_id = thread.scope().range_id;
  call.record.start_ns = thread.clock().NowNs();
  return call;
}

__attribute__((hot)) void EndCall(ThreadContext& thread, CallNameEntry& name, int32_t result) {
  constexpr ChunkType kType = ChunkType::kApiCalls;
  OpenCall& call = thread.call();
  const int64_t end_ns = thread.clock().NowNs();
  // A call that outlasts its session is in none.
  if (RARE(GateEpoch(kType) != call.epoch || thread.epoch() != call.epoch))
    return DiscardCall(thread);
  if (RARE(HasSite(call.record)) && call.record.stack_id == 0) call.record.stack_id = TakeStack();
  const uint32_t name_id = name.Cite();
  if (RingWriter& ring = thread.ring(kType); ring.Claim(kType, call.epoch)) {
    // A copy of fields that were just stored would wait for those stores (test/bench/hip.js).
    ApiCall& slot = *new (ring.Next<ApiCall>()) ApiCall(call.record);
    slot.end_ns = end_ns;
    slot.name_id = name_id;
    slot.result = result;
    ring.PublishRegardless();
    RingWriter::PrefetchAfter(&slot);
  }
  DiscardCall(thread);
}

// Assigning {} would build it on the stack first, which takes 30 ns (test/bench/hip.js).
void DiscardCall(ThreadContext& thread) { new (&thread.call()) OpenCall; }

void NoteCodeLoad() {
  OpenCall* call = ThreadContext::CurrentCall();
  if (!call) return;
  call->record.flags |= kLoadedCode;
  call->link.call_id = call->record.call_id;
}

}  // namespace halprof
