#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "generated/records.h"
#include "hsa/abi.h"
#include "kfd/topology.h"

namespace halprof::hsa {

// The CPUs come first.
std::vector<Handle> ListAgents();
std::vector<Handle> ListPools(Handle agent);
std::string GfxTargetOf(Handle agent);
// Leaves the two ids 0.
Gpu DescribeGpu(Handle agent);

// Announces GPU agents by UUID and PCI address, because ROCr's and HIP's ordinals depend on
// ROCR_VISIBLE_DEVICES and HIP_VISIBLE_DEVICES. The session maps them to its device numbers.
class Agents {
 public:
  // This process's number for the agent, or kAbsent if it is not a GPU.
  uint32_t DeviceOf(Handle agent);
  // As DeviceOf, for the agent that owns a memory pool.
  uint32_t DeviceOfPool(Handle pool);
  // Announces a device's next queue and returns its number. Numbers are never reused.
  uint32_t NewQueue(uint32_t device);
  // Call at hsa_shut_down, after which handles mean nothing. Device and queue numbers stay valid.
  void ForgetHandles();

 private:
  uint32_t Announce(Handle agent);

  std::mutex mutex_;
  std::map<Handle, uint32_t> by_handle_;
  std::map<Handle, Handle> pool_owners_;
  std::map<std::string, uint32_t> by_identity_;
  std::map<uint32_t, uint32_t> queue_counts_;
};

}  // namespace halprof::hsa
