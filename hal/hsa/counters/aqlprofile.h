// The parts of AMD's aqlprofile library that halprof uses (its aql_profile_v2.h). The library
// builds the packets that program a GPU's counters and thread trace. It is loaded at run time, so
// that building needs nothing from AMD.
#pragma once

#include <cstdint>
#include <functional>

#include "base/status.h"
#include "hsa/abi.h"

namespace halprof::hsa {

struct Aqlprofile {
  struct AgentInfo {
    const char* target;
    uint32_t xccs, engines, compute_units, arrays_per_engine, domain, location;
  };
  struct Event {
    uint32_t instance, event, flags, block;
  };
  struct CounterProfile {
    Handle agent;  // From register_agent_info.
    const Event* events;
    uint32_t event_count;
  };
  struct BlockQuery {
    const char* name;
    uint32_t block, instances;
  };
  enum Info : int { kBlockCounters = 4, kBlockId = 5 };

  enum TraceSetting : uint32_t {
    kTargetComputeUnit = 0,
    kEngineMask = 5,
    kSimdSelection = 8,
    kBufferBytes = 10,
  };
  struct TraceParameter {
    TraceSetting name;
    uint32_t value;
  };
  struct TraceProfile {
    Handle agent;  // The runtime's.
    const TraceParameter* parameters;
    uint32_t parameter_count;
  };
  struct CodeObject {
    uint64_t id, address, bytes;
    Handle agent;
    uint32_t flags;
  };
  static constexpr uint32_t kLoadedBeforeTrace = 2;

  // The flags of a buffer that the library asks for.
  static constexpr uint32_t kHostAccess = 2, kHintMask = 0x3F << 2, kUncachedHint = 2 << 2;

  using Allocate = Result(void** address, uint64_t bytes, uint32_t flags, void* context);
  using Free = void(void* address, void* context);
  using Copy = Result(void* to, const void* from, size_t bytes, void* context);
  using OnValue = Result(Event, uint64_t sample, uint64_t value, void* context);
  using OnTrace = Result(uint32_t engine, void* data, uint64_t bytes, void* context);

  Result (*register_agent_info)(Handle* agent, const AgentInfo*, int version);
  Result (*get_pmc_info)(const CounterProfile*, Info, void* value);
  Result (*validate_pmc_event)(Handle agent, const Event*, bool* valid);
  // Gives three packets: start, stop and read.
  Result (*pmc_create_packets)(Handle*, void* packets, CounterProfile, Allocate*, Free*, Copy*,
                               void* context);
  Result (*pmc_iterate_data)(Handle, OnValue*, void* context);
  void (*pmc_delete_packets)(Handle);
  // Gives two packets: start and stop.
  Result (*att_create_packets)(Handle*, void* packets, TraceProfile, Allocate*, Free*, Copy*,
                               void* context);
  Result (*att_iterate_data)(Handle, OnTrace*, void* context);
  void (*att_delete_packets)(Handle);
  Result (*att_codeobj_marker)(Packet*, Handle*, CodeObject, Allocate*, Free*, void* context);

  // Gives zeroed memory for a buffer with those flags, or null. The memory stays its giver's, so
  // the library's exit handlers free nothing that the device may still use.
  using Allocator = std::function<void*(uint64_t bytes, uint32_t flags)>;
  // The callbacks for a `context` that is an Allocator.
  static Allocate AllocateThrough;
  static void KeepMemory(void*, void*) {}
};

// Loads the library, or says why it cannot and what to do. It is never unloaded.
Status LoadAqlprofile(const Aqlprofile** library);

// Makes one of the library's packets fit to submit. It then waits for all the packets before it.
inline void SetCommandHeader(Packet& packet) {
  packet.header = kVendorPacket | kBarrierBit;
  packet.completion_signal = 0;
}

}  // namespace halprof::hsa
