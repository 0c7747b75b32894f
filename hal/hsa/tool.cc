// The entry points that ROCr calls in a library named by HSA_TOOLS_LIB.
#include "hsa/tool.h"

#include "base/libraries.h"
#include "calls/copy_route.h"
#include "calls/hip_memory.h"
#include "hsa/api_table.h"
#include "hsa/dispatch_tap.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {
namespace {

bool g_intercepting;

// A Python package can carry its own ROCm, so the capture says which one really ran.
void AnnounceRocmLibraries() {
  for (const std::string& path : LoadedLibraries({"libhsa-runtime64", "libamdhip64"})) {
    Heap heap;
    const LibraryRecord library = {heap.Add(ResolvedPath(path))};
    Connection::Get().AppendOnce(heap.bytes(),
                                 EncodeLogEntry(ChunkType::kLibraries, library, heap));
  }
}

void Decline(const Status& reason) {
  Connection::Get().ReportProblem("RUNTIME_UNSUPPORTED",
                                  "halprof left this ROCm runtime alone because " + reason.message);
}

}  // namespace

Tool* g_tool;

void AnnounceProcess() {
  Connection& connection = Connection::Get();
  AnnounceRocmLibraries();
  connection.AddTraits(kHsaLoaded);
  connection.AddHarvester([](LockWait lock_wait) {
    g_tool->meters.Harvest(lock_wait);
    g_tool->queues.HarvestAll(lock_wait);
    g_tool->copies.HarvestAll(lock_wait);
    if (lock_wait == LockWait::kForever) g_tool->live_memory.Announce();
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
  AnnounceProcess();
  if (const Status status = AdoptTables(tables); !status.ok()) {
    Decline(status);
    return false;
  }
  InstallQueueHooks();
  InstallSignalHooks();
  InstallCopyHooks();
  InstallMemoryHooks();
  InstallCallHooks();
  InstallCodeHooks();
  Tracer::NoteRuntimeStart();
  StoreRelease(g_intercepting, true);
  return true;
}

// Runs first thing in hsa_shut_down, which then restores the tables and frees every signal.
extern "C" HALPROF_API void OnUnload() {
  if (!__atomic_exchange_n(&g_intercepting, false, __ATOMIC_ACQ_REL)) return;
  calls::SetMemoryLocator(nullptr);
  calls::SetHipBlockListener(nullptr);
  g_tool->poller.Pause();
  g_tool->queues.Abandon();
  g_tool->meters.Clear();
  g_tool->code_objects.Clear();
  g_tool->copies.Abandon();
  g_tool->pool_memory.Clear();
  g_tool->virtual_memory.Clear();
  g_tool->pinned_memory.Clear();
  g_tool->hip_blocks.Clear();
  g_tool->live_memory.Clear();
  g_tool->watches.Clear();
  g_tool->kernels.Clear();
  g_tool->agents.ForgetHandles();
}

int halprof_intercepting(void) { return LoadAcquire(g_intercepting); }

void halprof_internal_set_tap(DispatchTap* tap) {
  if (!LoadRelaxed(g_has_set_tap)) StoreRelaxed(g_has_set_tap, true);
  t_dispatch_tap = tap;
}
