#include "kfd/topology.h"

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "base/files.h"

namespace halprof {
namespace {

constexpr char kNodes[] = "/sys/devices/virtual/kfd/kfd/topology/nodes";

// A node's `properties` file has a line "name number" for each. One that is missing reads as 0.
uint64_t PropertyOf(const std::string& properties, const std::string& name) {
  const size_t at = ("\n" + properties).find("\n" + name + " ");
  return at == std::string::npos ? 0 : strtoull(&properties[at + name.size()], nullptr, 10);
}

// 90010 is gfx90a: the major version in decimal, then the minor and the stepping in hex.
std::string GfxTarget(uint64_t version) {
  if (version == 0) return "";
  char name[64];
  snprintf(name, sizeof name, "gfx%" PRIu64 "%" PRIx64 "%" PRIx64, version / 10000,
           version / 100 % 100, version % 100);
  return name;
}

Gpu GpuOf(uint32_t gpu_id, const std::string& properties) {
  const auto number = [&](const char* name, uint32_t least = 0) {
    return std::max(least, static_cast<uint32_t>(PropertyOf(properties, name)));
  };
  Gpu gpu;
  gpu.gpu_id = gpu_id;
  gpu.unique_id = PropertyOf(properties, "unique_id");
  gpu.domain = number("domain");
  gpu.location = number("location_id");
  gpu.pci_address = PciAddress(gpu.domain, gpu.location);
  gpu.gfx_target = GfxTarget(PropertyOf(properties, "gfx_target_version"));
  gpu.xccs = number("num_xcc", 1);
  gpu.arrays = number("simd_arrays_per_engine", 1);
  gpu.engines = number("array_count") / gpu.arrays;
  gpu.compute_units = number("simd_count") / number("simd_per_cu", 1);
  gpu.clock_mhz = number("max_engine_clk_fcompute");
  return gpu;
}

}  // namespace

std::string PciAddress(uint32_t domain, uint32_t location_id) {
  char address[32];
  snprintf(address, sizeof address, "%04x:%02x:%02x.%x", domain, location_id >> 8 & 0xFF,
           location_id >> 3 & 0x1F, location_id & 7);
  return address;
}

Status DiscoverGpus(std::vector<Gpu>* gpus) {
  std::vector<std::string> nodes;
  if (const int error = ListFolder(kNodes, &nodes)) {
    return error == ENOENT ? Status{} : ErrnoStatus(std::string("reading ") + kNodes, error);
  }
  bool withheld = false;
  for (const std::string& node : nodes) {
    const std::string folder = std::string(kNodes) + "/" + node;
    std::string id_text, properties;
    uint32_t gpu_id = 0;  // A CPU's node has 0.
    int error = ReadFile(folder + "/gpu_id", &id_text);
    if (!error && sscanf(id_text.c_str(), "%" SCNu32, &gpu_id) != 1) error = ENODATA;
    if (!error && gpu_id != 0) error = ReadFile(folder + "/properties", &properties);
    // A container sees every node, but KFD refuses those that its device cgroup was not given.
    if (error == EPERM) {
      withheld = true;
    } else if (error) {
      return ErrnoStatus("reading " + folder, error);
    } else if (gpu_id != 0) {
      gpus->push_back(GpuOf(gpu_id, properties));
    }
  }
  if (withheld && gpus->empty()) {
    return {StatusCode::kPermissionDenied,
            "this machine has AMD GPUs, but none was given to this container or cgroup: pass "
            "--device /dev/kfd --device /dev/dri, or choose the 'host' driver"};
  }
  return {};
}

}  // namespace halprof
