// Our versions of the functions that change a signal. They catch doorbells, and save a finished
// packet's ticks before the program can reuse its signal.
#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

// Brackets the runtime's change of a signal's value.
class SignalChange {
 public:
  explicit SignalChange(Handle signal, std::optional<int64_t> added = {})
      : signal_(signal), added_(added), followed_(g_tool->watches.BeforeChange(signal)) {}
  ~SignalChange() {
    if (followed_) g_tool->watches.AfterChange(signal_, added_);
  }

 private:
  const Handle signal_;
  const std::optional<int64_t> added_;
  const bool followed_;
};

template <typename Entry>
struct StoreHook {
  __attribute__((hot)) static void Call(Handle signal, int64_t value) {
    if (ShadowQueue* queue = g_tool->queues.FindByDoorbell(signal)) {
      return queue->RingDoorbell(value);
    }
    StoreToOther(signal, value);
  }

  // Apart, so that a doorbell saves no registers for it.
  __attribute__((noinline)) static void StoreToOther(Handle signal, int64_t value) {
    g_tool->watches.NoteReset(signal);
    const SignalChange change(signal);
    Real<Entry>()(signal, value);
  }
};

template <int kSign>
struct Adding {
  template <typename Entry>
  struct Hook {
    static void Call(Handle signal, int64_t amount) {
      const SignalChange change(signal,
                                static_cast<int64_t>(static_cast<uint64_t>(amount) * kSign));
      Real<Entry>()(signal, amount);
    }
  };
};

template <typename Entry>
struct ChangeHook {
  template <typename... Values>
  static auto Call(Handle signal, Values... values) {
    const SignalChange change(signal);
    return Real<Entry>()(signal, values...);
  }
};

Result Destroy(Handle signal) {
  g_tool->watches.BeforeDestroy(signal);
  return Real<SignalDestroy>()(signal);
}

}  // namespace

bool HasToolAbove() {
  return CurrentEntry(SignalStoreRelease::table, SignalStoreRelease::offset) !=
         reinterpret_cast<void*>(StoreHook<SignalStoreRelease>::Call);
}

void InstallSignalHooks() {
  ReplaceAll<SignalStore, StoreHook>();
  ReplaceAll<SignalSilentStore, StoreHook>();
  ReplaceAll<SignalAdd, Adding<1>::Hook>();
  ReplaceAll<SignalSubtract, Adding<-1>::Hook>();
  ReplaceAll<SignalExchange, ChangeHook>();
  ReplaceAll<SignalCas, ChangeHook>();
  ReplaceAll<SignalAndOrXor, ChangeHook>();
  Replace<SignalDestroy>(Destroy);
}

}  // namespace halprof::hsa
