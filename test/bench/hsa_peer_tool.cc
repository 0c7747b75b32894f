// The usual way to see HSA dispatches, as the benchmark's peer: a ROCr intercept queue. It only
// forwards, or with PEER_HANDLER set it gives each dispatch a pooled signal and an async handler.
#include <hsa/hsa_api_trace.h>

#include <cstdlib>
#include <mutex>
#include <vector>

namespace {

CoreApiTable core;
AmdExtTable amd;
const bool with_handler = getenv("PEER_HANDLER") != nullptr;
std::mutex& mutex = *new std::mutex;
std::vector<hsa_signal_t>& pool = *new std::vector<hsa_signal_t>;

bool Completed(hsa_signal_value_t, void* handle) {
  const hsa_signal_t signal = {reinterpret_cast<uint64_t>(handle)};
  core.hsa_signal_store_relaxed_fn(signal, 1);
  std::lock_guard lock(mutex);
  pool.push_back(signal);
  return false;
}

hsa_signal_t TakeSignal() {
  hsa_signal_t signal;
  std::lock_guard lock(mutex);
  if (pool.empty()) {
    core.hsa_signal_create_fn(1, 0, nullptr, &signal);
  } else {
    signal = pool.back();
    pool.pop_back();
  }
  return signal;
}

void Intercept(const void* packets, uint64_t count, uint64_t, void*,
               hsa_amd_queue_intercept_packet_writer writer) {
  if (!with_handler || count != 1) return writer(packets, count);
  auto packet = *static_cast<const hsa_kernel_dispatch_packet_t*>(packets);
  if ((packet.header & 0xFF) == HSA_PACKET_TYPE_KERNEL_DISPATCH &&
      !packet.completion_signal.handle) {
    packet.completion_signal = TakeSignal();
    amd.hsa_amd_signal_async_handler_fn(packet.completion_signal, HSA_SIGNAL_CONDITION_LT, 1,
                                        Completed,
                                        reinterpret_cast<void*>(packet.completion_signal.handle));
  }
  writer(&packet, 1);
}

hsa_status_t CreateQueue(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                         void (*callback)(hsa_status_t, hsa_queue_t*, void*), void* data,
                         uint32_t private_bytes, uint32_t group_bytes, hsa_queue_t** queue) {
  const hsa_status_t status = amd.hsa_amd_queue_intercept_create_fn(
      agent, size, type, callback, data, private_bytes, group_bytes, queue);
  if (status != HSA_STATUS_SUCCESS) return status;
  amd.hsa_amd_profiling_set_profiler_enabled_fn(*queue, 1);
  return amd.hsa_amd_queue_intercept_register_fn(*queue, Intercept, nullptr);
}

}  // namespace

extern "C" bool OnLoad(HsaApiTable* table, uint64_t, uint64_t, const char* const*) {
  core = *table->core_;
  amd = *table->amd_ext_;
  table->core_->hsa_queue_create_fn = CreateQueue;
  return true;
}
