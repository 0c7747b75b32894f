// What ROCr's loader knows of the code that it has loaded, through its hsa_ven_amd_loader
// extension.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generated/records.h"
#include "hsa/abi.h"

namespace halprof::hsa {

struct LoadedCodeObject {
  Handle handle, agent;
  int64_t delta;  // What was added to the file's addresses.
  uint64_t bytes;
  std::string uri;
};

std::vector<LoadedCodeObject> ListCodeObjects(Handle executable);

// Fills in a kernel's registers and wave size from the loader's copy of its descriptor, if the
// target is one whose descriptors we know.
void DescribeRegisters(uint64_t kernel_object, const std::string& gfx_target,
                       FunctionRecord* record);

}  // namespace halprof::hsa
