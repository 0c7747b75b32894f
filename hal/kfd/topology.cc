#include "kfd/topology.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace halprof {
namespace {

constexpr char kNodes[] = "/sys/devices/virtual/kfd/kfd/topology/nodes";

using Properties = std::map<std::string, uint64_t>;

// These return 0 or an errno.

int ReadNumber(const std::string& path, uint64_t* value) {
  FILE* file = fopen(path.c_str(), "re");
  if (!file) return errno;
  const int error = fscanf(file, "%" SCNu64, value) == 1 ? 0 : ferror(file) ? errno : ENODATA;
  fclose(file);
  return error;
}

int ReadProperties(const std::string& path, Properties* properties) {
  FILE* file = fopen(path.c_str(), "re");
  if (!file) return errno;
  char line[256], name[128];
  uint64_t value;
  while (fgets(line, sizeof line, file)) {
    if (sscanf(line, "%127s %" SCNu64, name, &value) == 2) (*properties)[name] = value;
  }
  const int error = ferror(file) ? errno : 0;
  fclose(file);
  return error;
}

int ListNodes(std::vector<int>* nodes) {
  DIR* directory = opendir(kNodes);
  if (!directory) return errno;
  while (const dirent* entry = readdir(directory)) {
    if (entry->d_name[0] != '.') nodes->push_back(atoi(entry->d_name));
  }
  closedir(directory);
  std::sort(nodes->begin(), nodes->end());
  return 0;
}

// 90010 is gfx90a: the major version in decimal, then the minor and the stepping in hex.
std::string GfxTarget(uint64_t version) {
  if (version == 0) return "";
  char name[64];
  snprintf(name, sizeof name, "gfx%" PRIu64 "%" PRIx64 "%" PRIx64, version / 10000,
           version / 100 % 100, version % 100);
  return name;
}

}  // namespace

std::string PciAddress(uint32_t domain, uint32_t location_id) {
  char address[32];
  snprintf(address, sizeof address, "%04x:%02x:%02x.%x", domain, location_id >> 8 & 0xFF,
           location_id >> 3 & 0x1F, location_id & 7);
  return address;
}

Status DiscoverGpus(std::vector<Gpu>* gpus) {
  std::vector<int> nodes;
  if (const int error = ListNodes(&nodes)) {
    return error == ENOENT ? Status{} : ErrnoStatus(std::string("reading ") + kNodes, error);
  }
  bool withheld = false;
  for (const int node : nodes) {
    const std::string folder = std::string(kNodes) + "/" + std::to_string(node);
    uint64_t gpu_id = 0;
    Properties properties;
    int error = ReadNumber(folder + "/gpu_id", &gpu_id);
    if (!error && gpu_id != 0) error = ReadProperties(folder + "/properties", &properties);
    // A container sees every node, but KFD refuses those that its device cgroup was not given.
    if (error == EPERM) {
      withheld = true;
    } else if (error) {
      return ErrnoStatus("reading " + folder, error);
    } else if (gpu_id != 0) {
      gpus->push_back({static_cast<uint32_t>(gpu_id), properties["unique_id"],
                       PciAddress(static_cast<uint32_t>(properties["domain"]),
                                  static_cast<uint32_t>(properties["location_id"])),
                       GfxTarget(properties["gfx_target_version"])});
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
