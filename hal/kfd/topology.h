#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/status.h"

namespace halprof {

struct Gpu {
  uint32_t gpu_id = 0;     // What KFD's ioctls take.
  uint64_t unique_id = 0;  // ROCr's UUID; 0 on GPUs that have none.
  std::string pci_address;
  std::string gfx_target;
  uint32_t domain = 0, location = 0;  // What the PCI address is made of.
  uint32_t xccs = 1;
  uint32_t engines = 0;  // Shader engines, of all the XCCs.
  uint32_t arrays = 0;   // In each engine.
  uint32_t compute_units = 0;
  uint32_t clock_mhz = 0;  // The highest.
};

// Lists the GPUs that this process may use, in KFD's order. Without the driver there are none.
Status DiscoverGpus(std::vector<Gpu>* gpus);

// "0000:c3:00.0", from KFD's `domain` and `location_id`, which ROCr passes on as they are.
std::string PciAddress(uint32_t domain, uint32_t location_id);

}  // namespace halprof
