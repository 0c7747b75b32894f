#include "hsa/agents.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <vector>

#include "hsa/api_table.h"
#include "kfd/topology.h"
#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {
namespace {

// Zero if this runtime does not know the attribute, as 5.2 does not know the tick frequency.
template <typename T>
T Info(Handle agent, AgentInfo what) {
  T value = {};
  return Real<AgentGetInfo>()(agent, what, &value) == kSuccess ? value : T{};
}

std::string TextInfo(Handle agent, AgentInfo what) {
  struct Text {
    char bytes[65];
  };
  return Info<Text>(agent, what).bytes;
}

Result Append(Handle handle, void* list) {
  static_cast<std::vector<Handle>*>(list)->push_back(handle);
  return kSuccess;
}

std::map<Handle, Handle> FindPoolOwners() {
  std::map<Handle, Handle> owners;
  // CPUs come first, so a host pool that a GPU also lists stays the host's.
  for (const Handle agent : ListAgents()) {
    for (const Handle pool : ListPools(agent)) owners.emplace(pool, agent);
  }
  return owners;
}

// The owner of a pool that no agent lists, such as the pool of imported memory. 0 if it has none.
Handle FindHiddenPoolOwner(Handle pool) {
  const auto describe = Real<AgentPoolGetInfo>();
  if (!describe) return 0;
  for (const Handle agent : ListAgents()) {
    uint32_t access = 0;
    describe(agent, pool, kPoolAccess, &access);
    if (access == kAllowedByDefault) return agent;
  }
  return 0;
}

}  // namespace

std::vector<Handle> ListAgents() {
  std::vector<Handle> agents;
  Real<IterateAgents>()(Append, &agents);
  return agents;
}

std::vector<Handle> ListPools(Handle agent) {
  std::vector<Handle> pools;
  Real<AgentIteratePools>()(agent, Append, &pools);
  return pools;
}

std::string GfxTargetOf(Handle agent) { return TextInfo(agent, kAgentName); }

Gpu DescribeGpu(Handle agent) {
  Gpu gpu;
  gpu.domain = Info<uint32_t>(agent, kAgentDomain);
  gpu.location = Info<uint32_t>(agent, kAgentBdfId);
  gpu.pci_address = PciAddress(gpu.domain, gpu.location);
  gpu.gfx_target = GfxTargetOf(agent);
  gpu.xccs = std::max(1u, Info<uint32_t>(agent, kAgentXccs));
  gpu.engines = Info<uint32_t>(agent, kAgentShaderEngines);
  gpu.arrays = Info<uint32_t>(agent, kAgentArraysPerEngine);
  gpu.compute_units = Info<uint32_t>(agent, kAgentComputeUnits);
  gpu.clock_mhz = Info<uint32_t>(agent, kAgentClockMhz);
  return gpu;
}

uint32_t Agents::DeviceOf(Handle agent) {
  std::lock_guard lock(mutex_);
  const auto [entry, added] = by_handle_.try_emplace(agent, kAbsent);
  if (added && Info<uint32_t>(agent, kAgentDevice) == kGpuDevice) entry->second = Announce(agent);
  return entry->second;
}

uint32_t Agents::DeviceOfPool(Handle pool) {
  std::unique_lock lock(mutex_);
  if (pool_owners_.empty()) pool_owners_ = FindPoolOwners();
  const auto entry = pool_owners_.find(pool);
  const Handle agent = entry == pool_owners_.end() ? FindHiddenPoolOwner(pool) : entry->second;
  lock.unlock();
  return agent ? DeviceOf(agent) : kAbsent;
}

uint32_t Agents::Announce(Handle agent) {
  const std::string uuid = TextInfo(agent, kAgentUuid);
  const std::string pci_address =
      PciAddress(Info<uint32_t>(agent, kAgentDomain), Info<uint32_t>(agent, kAgentBdfId));
  const auto [entry, added] = by_identity_.try_emplace(uuid + pci_address);
  if (!added) return entry->second;

  DeviceRecord record;
  // The UUID reads "GPU-XX" on a GPU that has none, which leaves 0 here.
  uint64_t unique_id = 0;
  sscanf(uuid.c_str(), "GPU-%" SCNx64, &unique_id);
  for (int i = 0; i < 8; ++i) record.uuid[i] = static_cast<uint8_t>(unique_id >> (56 - 8 * i));
  record.tick_frequency_hz = Info<uint64_t>(agent, kAgentTimestampFrequency);
  return entry->second = Connection::Get().AddDevice(record, TextInfo(agent, kAgentProductName),
                                                     pci_address, GfxTargetOf(agent));
}

uint32_t Agents::NewQueue(uint32_t device) {
  std::lock_guard lock(mutex_);
  QueueRecord record;
  record.device = device;
  record.queue = queue_counts_[device]++;
  Connection::Get().AppendMetadata(EncodeLogEntry(ChunkType::kQueues, record));
  return record.queue;
}

void Agents::ForgetHandles() {
  std::lock_guard lock(mutex_);
  by_handle_.clear();
  pool_owners_.clear();
}

}  // namespace halprof::hsa
