// Another vendor's HSA tool, to be built with -shared, that works as rocprofiler-sdk does while it
// traces kernels. The program reserves slots from a write index of the tool's. At the doorbell, the
// tool gives a signal to each dispatch that has none, raises each dispatch's signal by 1, stores
// the real write index itself, and rings through the table. A thread lowers the signals later.
//
// Each queue must have one submitter. Tracing starts off, and is switched after every 16 doorbells
// of a queue. With INDEX_TOOL_DELAY_MS set, the thread starts that long after the first dispatch.
// It prints how many dispatches it traced.
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_api_trace.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace {

constexpr uint64_t kDoorbellsPerSwitch = 16;

struct Queue {
  bool tracing = false;
  uint64_t doorbells = 0;
  uint64_t write_index = 0;
};

struct Raised {
  hsa_signal_t signal;
  hsa_signal_value_t value;  // Until its kernel ends.
  bool ours;
};

// Never destroyed, as the program may exit without shutting the runtime down.
struct Tool {
  CoreApiTable next;
  std::recursive_mutex mutex;
  std::map<const hsa_queue_t*, Queue> queues;
  std::deque<Raised> raised;
  std::atomic<long> traced{0};
  std::atomic<bool> unloading{false};
  std::thread thread;
}& g = *new Tool;

void LowerSignals() {
  while (!g.traced && !g.unloading) usleep(100);
  if (const char* delay = getenv("INDEX_TOOL_DELAY_MS")) usleep(1000 * atoi(delay));
  for (;; usleep(100)) {
    std::unique_lock lock(g.mutex);
    if (g.raised.empty() && g.unloading) return;
    while (!g.raised.empty()) {
      const Raised oldest = g.raised.front();
      if (g.next.hsa_signal_load_scacquire_fn(oldest.signal) >= oldest.value) break;
      g.raised.pop_front();
      g.next.hsa_signal_subtract_screlease_fn(oldest.signal, 1);
      if (oldest.ours) g.next.hsa_signal_destroy_fn(oldest.signal);
    }
  }
}

void Trace(hsa_kernel_dispatch_packet_t& packet) {
  hsa_signal_t& signal = packet.completion_signal;
  const bool ours = !signal.handle;
  if (ours && g.next.hsa_signal_create_fn(0, 0, nullptr, &signal) != HSA_STATUS_SUCCESS) abort();
  g.next.hsa_signal_add_scacq_screl_fn(signal, 1);
  g.raised.push_back({signal, g.next.hsa_signal_load_scacquire_fn(signal), ours});
  ++g.traced;
}

uint64_t AddWriteIndex(const hsa_queue_t* queue, uint64_t count) {
  std::lock_guard lock(g.mutex);
  Queue& state = g.queues[queue];
  if (!state.tracing) return g.next.hsa_queue_add_write_index_scacq_screl_fn(queue, count);
  return (state.write_index += count) - count;
}

uint64_t LoadWriteIndex(const hsa_queue_t* queue) {
  std::lock_guard lock(g.mutex);
  const Queue& state = g.queues[queue];
  return state.tracing ? state.write_index : g.next.hsa_queue_load_write_index_scacquire_fn(queue);
}

void StoreWriteIndex(const hsa_queue_t* queue, uint64_t value) {
  std::lock_guard lock(g.mutex);
  Queue& state = g.queues[queue];
  if (!state.tracing) return g.next.hsa_queue_store_write_index_screlease_fn(queue, value);
  state.write_index = value;
}

void StoreSignal(hsa_signal_t signal, hsa_signal_value_t value) {
  const auto* memory = reinterpret_cast<const amd_signal_t*>(signal.handle);
  if (memory->kind != AMD_SIGNAL_KIND_DOORBELL) {
    return g.next.hsa_signal_store_screlease_fn(signal, value);
  }
  auto* queue = reinterpret_cast<amd_queue_t*>(memory->queue_ptr);
  auto* ring = static_cast<hsa_kernel_dispatch_packet_t*>(queue->hsa_queue.base_address);
  std::lock_guard lock(g.mutex);
  Queue& state = g.queues[&queue->hsa_queue];
  if (state.tracing) {
    for (uint64_t index = queue->write_dispatch_id; index < state.write_index; ++index) {
      auto& packet = ring[index % queue->hsa_queue.size];
      if ((packet.header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH) Trace(packet);
    }
    __atomic_store_n(&queue->write_dispatch_id, state.write_index, __ATOMIC_RELEASE);
  }
  g.next.hsa_signal_store_screlease_fn(signal, value);
  if (++state.doorbells % kDoorbellsPerSwitch == 0) {
    state.tracing = !state.tracing;
    state.write_index = queue->write_dispatch_id;
  }
}

}  // namespace

extern "C" bool OnLoad(HsaApiTable* tables, uint64_t, uint64_t, const char* const*) {
  CoreApiTable& core = *tables->core_;
  g.next = core;
  core.hsa_queue_add_write_index_scacq_screl_fn = AddWriteIndex;
  core.hsa_queue_load_write_index_scacquire_fn = LoadWriteIndex;
  core.hsa_queue_load_write_index_relaxed_fn = LoadWriteIndex;
  core.hsa_queue_store_write_index_screlease_fn = StoreWriteIndex;
  core.hsa_signal_store_screlease_fn = StoreSignal;
  g.thread = std::thread(LowerSignals);
  atexit([] { printf("index tool traced %ld\n", g.traced.load()); });
  return true;
}

extern "C" void OnUnload() {
  g.unloading = true;
  g.thread.join();
}
