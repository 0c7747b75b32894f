// The entry points that ROCr calls in a library named by HSA_TOOLS_LIB.
#include "hsa/tool.h"

#include <link.h>

#include <climits>
#include <cstdlib>
#include <cstring>

#include "hsa/api_table.h"
#include "hsa/dispatch_tap.h"
#include "hsa/problems.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {
namespace {

bool g_intercepting;

// A Python package can carry its own ROCm, so the capture says which one really ran.
int AnnounceIfRocm(dl_phdr_info* info, size_t, void*) {
  const char* name = info->dlpi_name;
  if (!std::strstr(name, "libhsa-runtime64") && !std::strstr(name, "libamdhip64")) return 0;
  char resolved[PATH_MAX];
  const std::string path = realpath(name, resolved) ? resolved : name;
  if (!g_tool->libraries.insert(path).second) return 0;
  Heap heap;
  const LibraryRecord library = {heap.Add(path)};
  Connection::Get().AppendMetadata(EncodeLogEntry(ChunkType::kLibraries, library, heap));
  return 0;
}

void Decline(const Status& reason) {
  ReportOnce("RUNTIME_UNSUPPORTED",
             "halprof left this ROCm runtime alone because " + reason.message);
}

Result Freeze(Handle executable, const char* options) {
  const Result result = Real<ExecutableFreeze>()(executable, options);
  if (result == kSuccess) g_tool->kernels.Load(executable);
  return result;
}

Result DestroyExecutable(Handle executable) {
  g_tool->kernels.Unload(executable);
  return Real<ExecutableDestroy>()(executable);
}

}  // namespace

Tool* g_tool;

void Announce() {
  Connection& connection = Connection::Get();
  dl_iterate_phdr(AnnounceIfRocm, nullptr);  // The loader's lock keeps callers apart.
  connection.AddTraits(kHsaLoaded);
  connection.AddHarvester([](Patience patience) {
    g_tool->queues.HarvestAll(patience);
    g_tool->copies.HarvestAll(patience);
  });
  connection.Start();
}

}  // namespace halprof::hsa

using namespace halprof;
using namespace halprof::hsa;

// Runs inside hsa_init, and again in each later hsa_init that follows an hsa_shut_down.
extern "C" HALPROF_API bool OnLoad(const RootTable* tables, uint64_t, uint64_t,
                                   const char* const*) {
  if (LoadAcquire(g_intercepting)) {
    Decline({StatusCode::kIncompatible, "another copy of ROCr is already running in the process"});
    return false;
  }
  if (!g_tool) {
    g_tool = new Tool;
    pthread_atfork(nullptr, nullptr, [] { g_tool = new Tool; });
  }
  Announce();
  if (const Status status = AdoptTables(tables); !status.ok()) {
    Decline(status);
    return false;
  }
  InstallQueueHooks();
  InstallSignalHooks();
  InstallCopyHooks();
  InstallMemoryHooks();
  Replace<ExecutableFreeze>(Freeze);
  Replace<ExecutableDestroy>(DestroyExecutable);
  StoreRelease(g_intercepting, true);
  return true;
}

// Runs first thing in hsa_shut_down, which then restores the tables and frees every signal.
extern "C" HALPROF_API void OnUnload() {
  if (!__atomic_exchange_n(&g_intercepting, false, __ATOMIC_ACQ_REL)) return;
  g_tool->poller.Pause();
  g_tool->queues.Abandon();
  g_tool->copies.Abandon();
  g_tool->allocations.Clear();
  g_tool->virtual_memory.Clear();
  g_tool->watches.Clear();
  g_tool->kernels.Clear();
  g_tool->agents.ForgetHandles();
}

int halprof_intercepting(void) { return LoadAcquire(g_intercepting); }

void halprof_internal_set_tap(DispatchTap* tap) { t_dispatch_tap = tap; }
