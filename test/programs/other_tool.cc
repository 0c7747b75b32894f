// Another vendor's HSA tool, to be built with -shared. It gives the program intercept queues, and
// prints how many dispatches passed through them.
//
// With OTHER_TOOL_LIVE set it calls through the runtime's table as that is at the time, as some
// tools do, and so reaches the hooks of tools that were loaded after it.
//
// With OTHER_TOOL_LISTENS set it prints a line for each queue that the runtime makes for itself.
#include <hsa/amd_hsa_queue.h>
#include <hsa/hsa_api_trace.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace {

AmdExtTable g_saved;
const AmdExtTable* g_table;
std::atomic<long> g_dispatches;

void Count(const void* packets, uint64_t count, uint64_t, void*,
           hsa_amd_queue_intercept_packet_writer forward) {
  for (uint64_t i = 0; i < count; ++i) {
    const auto& packet = static_cast<const hsa_kernel_dispatch_packet_t*>(packets)[i];
    g_dispatches += (packet.header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
  }
  forward(packets, count);
}

hsa_status_t Create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                    void (*callback)(hsa_status_t, hsa_queue_t*, void*), void* data,
                    uint32_t private_bytes, uint32_t group_bytes, hsa_queue_t** queue) {
  const hsa_status_t status = g_table->hsa_amd_queue_intercept_create_fn(
      agent, size, type, callback, data, private_bytes, group_bytes, queue);
  return status ? status : g_table->hsa_amd_queue_intercept_register_fn(*queue, Count, nullptr);
}

}  // namespace

extern "C" bool OnLoad(HsaApiTable* tables, uint64_t, uint64_t, const char* const*) {
  g_saved = *tables->amd_ext_;
  g_table = getenv("OTHER_TOOL_LIVE") ? tables->amd_ext_ : &g_saved;
  tables->core_->hsa_queue_create_fn = Create;
  if (!getenv("OTHER_TOOL_LISTENS")) return true;
  const auto hear = [](const hsa_queue_t* queue, hsa_agent_t, void* line) {
    const uint32_t properties = reinterpret_cast<const amd_queue_t*>(queue)->queue_properties;
    printf("%s, profiling %d\n", static_cast<const char*>(line),
           (properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) != 0);
  };
  static char line[] = "other tool heard of a queue";
  return g_table->hsa_amd_runtime_queue_create_register_fn(hear, line) == HSA_STATUS_SUCCESS;
}

extern "C" void OnUnload() { printf("other tool saw %ld\n", g_dispatches.load()); }
