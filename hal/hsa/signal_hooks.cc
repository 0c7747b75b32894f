// Our versions of the functions that change a signal. They catch doorbells, and save a finished
// packet's ticks before the program can reuse its signal.
#include <tuple>

#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

using Change = SignalWatches::Change;

template <typename Entry>
struct StoreHook {
  static void Call(Handle signal, int64_t value) {
    if (ShadowQueue* queue = g_tool->queues.FindByDoorbell(signal))
      return queue->RingDoorbell(value);
    g_tool->watches.BeforeChange(signal, Change::kReplace);
    Real<Entry>()(signal, value);
  }
};

// The signal is the argument at `kPosition`.
template <Change kChange, size_t kPosition = 0>
struct Changing {
  template <typename Entry, typename = typename Entry::Function>
  struct Hook;

  template <typename Entry, typename Return, typename... Arguments>
  struct Hook<Entry, Return(Arguments...)> {
    static Return Call(Arguments... arguments) {
      g_tool->watches.BeforeChange(std::get<kPosition>(std::tie(arguments...)), kChange);
      return Real<Entry>()(arguments...);
    }
  };

  template <typename Entry>
  using For = Hook<Entry>;
};

}  // namespace

void InstallSignalHooks() {
  ReplaceAll<SignalStore, StoreHook>();
  ReplaceAll<SignalSilentStore, StoreHook>();
  ReplaceAll<SignalDestroy, Changing<Change::kDestroy>::For>();
  ReplaceAll<SignalExchange, Changing<Change::kReplace>::For>();
  ReplaceAll<SignalCas, Changing<Change::kAdjust>::For>();
  ReplaceAll<SignalAndOrXor, Changing<Change::kAdjust>::For>();
  ReplaceAll<SignalAddSubtract, Changing<Change::kAdjust>::For>();
  // A copy that runs as a kernel writes its own ticks into its signal.
  ReplaceAll<AsyncCopy, Changing<Change::kAdjust, 7>::For>();
  ReplaceAll<AsyncCopyOnEngine, Changing<Change::kAdjust, 7>::For>();
  ReplaceAll<AsyncCopyRect, Changing<Change::kAdjust, 9>::For>();
}

}  // namespace halprof::hsa
