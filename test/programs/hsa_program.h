// The routine parts of an HSA program, through the public API alone. Any failure ends the process.
#pragma once
#include <fcntl.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <unistd.h>

#include <vector>

#include "program.h"

#define CHECK(call) CheckHsa(call, #call)

inline void CheckHsa(hsa_status_t status, const char* call) {
  if (status == HSA_STATUS_SUCCESS || status == HSA_STATUS_INFO_BREAK) return;
  const char* text = "unknown";
  hsa_status_string(status, &text);
  Fail(std::string(call) + " failed with " + std::to_string(status) + ": " + text);
}

inline std::vector<hsa_agent_t> Agents(hsa_device_type_t wanted) {
  std::vector<hsa_agent_t> all, result;
  const auto add = [](hsa_agent_t agent, void* list) {
    static_cast<std::vector<hsa_agent_t>*>(list)->push_back(agent);
    return HSA_STATUS_SUCCESS;
  };
  CHECK(hsa_iterate_agents(add, &all));
  for (hsa_agent_t agent : all) {
    hsa_device_type_t type;
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    if (type == wanted) result.push_back(agent);
  }
  return result;
}

// Allocates from the first of `owner`'s global pools that has `flag`, for all GPUs to use.
inline void* Allocate(hsa_agent_t owner, hsa_amd_memory_pool_global_flag_t flag, size_t bytes) {
  std::vector<hsa_amd_memory_pool_t> pools;
  const auto add = [](hsa_amd_memory_pool_t pool, void* list) {
    static_cast<std::vector<hsa_amd_memory_pool_t>*>(list)->push_back(pool);
    return HSA_STATUS_SUCCESS;
  };
  CHECK(hsa_amd_agent_iterate_memory_pools(owner, add, &pools));
  for (hsa_amd_memory_pool_t pool : pools) {
    uint32_t flags = 0;
    hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    if (!(flags & flag)) continue;
    void* memory;
    CHECK(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
    return memory;
  }
  Fail("the agent has no such memory pool");
}

// Host memory that every GPU can reach, also as kernel arguments.
template <typename T>
T* AllocateHost(size_t count = 1) {
  void* memory = Allocate(Agents(HSA_DEVICE_TYPE_CPU).at(0),
                          HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, count * sizeof(T));
  const auto gpus = Agents(HSA_DEVICE_TYPE_GPU);
  CHECK(hsa_amd_agents_allow_access(gpus.size(), gpus.data(), nullptr, memory));
  return static_cast<T*>(memset(memory, 0, count * sizeof(T)));
}

// Kernel arguments, each 8 bytes wide, with zeroed room behind them for the hidden ones.
inline void* Kernargs(std::initializer_list<uint64_t> values) {
  return memcpy(AllocateHost<uint64_t>(64), values.begin(), 8 * values.size());
}

inline hsa_signal_t NewSignal(hsa_signal_value_t value = 1) {
  hsa_signal_t signal;
  CHECK(hsa_signal_create(value, 0, nullptr, &signal));
  return signal;
}

inline void Wait(hsa_signal_t signal) {
  while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
                                   HSA_WAIT_STATE_BLOCKED) >= 1) {
  }
}

struct Kernel {
  uint64_t object;
  uint32_t private_segment_bytes;
  uint32_t group_segment_bytes;
};

// A GPU with a code object loaded on it.
struct Gpu {
  hsa_agent_t agent;
  hsa_executable_t executable;

  Gpu(hsa_agent_t gpu, const char* code_object) : agent(gpu) {
    const int file = open(code_object, O_RDONLY | O_CLOEXEC);
    if (file < 0) Fail(std::string("cannot open ") + code_object);
    hsa_code_object_reader_t reader;
    CHECK(hsa_code_object_reader_create_from_file(file, &reader));
    CHECK(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                                    nullptr, &executable));
    CHECK(hsa_executable_load_agent_code_object(executable, agent, reader, nullptr, nullptr));
    CHECK(hsa_executable_freeze(executable, nullptr));
    CHECK(hsa_code_object_reader_destroy(reader));
    close(file);
  }

  Kernel Find(const std::string& name) const {
    hsa_executable_symbol_t symbol;
    CHECK(hsa_executable_get_symbol_by_name(executable, (name + ".kd").c_str(), &agent, &symbol));
    const auto get = [&](hsa_executable_symbol_info_t what, void* value) {
      CHECK(hsa_executable_symbol_get_info(symbol, what, value));
    };
    Kernel kernel;
    get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &kernel.object);
    get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, &kernel.private_segment_bytes);
    get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &kernel.group_segment_bytes);
    return kernel;
  }

  hsa_queue_t* NewQueue(uint32_t slots = 1024) const {
    hsa_queue_t* queue;
    CHECK(hsa_queue_create(agent, slots, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, UINT32_MAX,
                           UINT32_MAX, &queue));
    return queue;
  }
};

// Starts HSA and loads the code object on its first `count` GPUs.
inline std::vector<Gpu> StartHsa(const char* code_object, size_t count = 1) {
  CHECK(hsa_init());
  const auto agents = Agents(HSA_DEVICE_TYPE_GPU);
  if (agents.size() < count) Fail("there are only " + std::to_string(agents.size()) + " GPUs");
  std::vector<Gpu> gpus;
  for (size_t i = 0; i < count; ++i) gpus.emplace_back(agents[i], code_object);
  return gpus;
}

union Packet {
  uint32_t first_word;  // The header, and a dispatch's dimensions.
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
};

inline constexpr uint16_t kBarrierBit = 1 << HSA_PACKET_HEADER_BARRIER;

inline uint16_t Header(hsa_packet_type_t type) {
  return type | kBarrierBit | HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
         HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
}

// A dispatch with the barrier bit set, in workgroups of 64.
inline Packet Dispatch(const Kernel& kernel, void* kernargs, hsa_signal_t completion = {},
                       uint32_t work_items = 64) {
  hsa_kernel_dispatch_packet_t p{};
  p.header = Header(HSA_PACKET_TYPE_KERNEL_DISPATCH);
  p.setup = 3 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;
  p.workgroup_size_x = 64;
  p.grid_size_x = work_items;
  p.workgroup_size_y = p.workgroup_size_z = p.grid_size_y = p.grid_size_z = 1;
  p.private_segment_size = kernel.private_segment_bytes;
  p.group_segment_size = kernel.group_segment_bytes;
  p.kernel_object = kernel.object;
  p.kernarg_address = kernargs;
  p.completion_signal = completion;
  Packet packet;
  packet.dispatch = p;
  return packet;
}

// A barrier that waits for all earlier packets, and for `dependency` to reach 0.
inline Packet Barrier(hsa_signal_t completion, hsa_signal_t dependency = {}) {
  Packet packet;
  packet.barrier = {};
  packet.barrier.header = Header(HSA_PACKET_TYPE_BARRIER_AND);
  packet.barrier.dep_signal[0] = dependency;
  packet.barrier.completion_signal = completion;
  return packet;
}

// Reserves `count` slots, waits until they are free, and returns the index of the first.
inline uint64_t Reserve(hsa_queue_t* queue, uint64_t count = 1) {
  const uint64_t first = hsa_queue_add_write_index_scacq_screl(queue, count);
  while (first + count - hsa_queue_load_read_index_scacquire(queue) > queue->size) usleep(20);
  return first;
}

// Fills a reserved slot, the header last.
inline void Write(hsa_queue_t* queue, uint64_t index, const Packet& packet) {
  Packet* slot = static_cast<Packet*>(queue->base_address) + (index & (queue->size - 1));
  memcpy(reinterpret_cast<char*>(slot) + 4, reinterpret_cast<const char*>(&packet) + 4, 60);
  __atomic_store_n(&slot->first_word, packet.first_word, __ATOMIC_RELEASE);
}

// Submits packets with one ring of the doorbell, and returns the index of the first. Thread-safe.
inline uint64_t Submit(hsa_queue_t* queue, const Packet* packets, uint64_t count) {
  const uint64_t first = Reserve(queue, count);
  for (uint64_t i = 0; i < count; ++i) Write(queue, first + i, packets[i]);
  hsa_signal_store_screlease(queue->doorbell_signal, first + count - 1);
  return first;
}

inline uint64_t Submit(hsa_queue_t* queue, const Packet& packet) {
  return Submit(queue, &packet, 1);
}

// Waits for everything submitted so far, by means of a barrier packet.
inline void Finish(hsa_queue_t* queue) {
  const hsa_signal_t done = NewSignal();
  Submit(queue, Barrier(done));
  Wait(done);
  CHECK(hsa_signal_destroy(done));
}
