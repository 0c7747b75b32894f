#include "hsa/counters/aqlprofile.h"

#include <mutex>

#include "base/libraries.h"

namespace halprof::hsa {
namespace {

constexpr char kAqlprofileFile[] = "libhsa-amd-aqlprofile64.so.1";
constexpr char kAqlprofileRemedy[] =
    ": install hsa-amd-aqlprofile (in Debian, libhsa-amd-aqlprofile64-1) of ROCm 7.0 or later, or "
    "add its folder to LD_LIBRARY_PATH";

// The copy beside the program's own ROCr comes first, since the two are released together.
std::vector<std::string> AqlprofileCandidates() {
  std::vector<std::string> paths;
  for (const std::string& rocr : LoadedLibraries({"libhsa-runtime64"})) {
    paths.push_back(rocr.substr(0, rocr.rfind('/') + 1) + kAqlprofileFile);
  }
  paths.push_back(kAqlprofileFile);
  const char* rocm = getenv("ROCM_PATH");
  paths.push_back(std::string(rocm ? rocm : "/opt/rocm") + "/lib/" + kAqlprofileFile);
  return paths;
}

Status BindAqlprofile(Aqlprofile* functions) {
  void* library = nullptr;
  std::string reason = std::string(kAqlprofileFile) + " was not found";
  for (const std::string& path : AqlprofileCandidates()) {
    if ((library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))) break;
    const std::string error = dlerror();
    if (error.rfind(path + ": cannot open", 0) != 0) reason = error;
  }
  if (!library) {
    return {StatusCode::kFailedPrecondition,
            "counters and traces need AMD's aqlprofile (" + reason + ")" + kAqlprofileRemedy};
  }
  Status status;
  const auto bind = [&](auto*& entry, const std::string& name) {
    void* function = dlsym(library, ("aqlprofile_" + name).c_str());
    entry = reinterpret_cast<std::remove_reference_t<decltype(entry)>>(function);
    if (entry || !status.ok()) return;
    status = {StatusCode::kFailedPrecondition,
              "this aqlprofile is too old, as it has no aqlprofile_" + name + kAqlprofileRemedy};
  };
  bind(functions->register_agent_info, "register_agent_info");
  bind(functions->get_pmc_info, "get_pmc_info");
  bind(functions->validate_pmc_event, "validate_pmc_event");
  bind(functions->pmc_create_packets, "pmc_create_packets");
  bind(functions->pmc_iterate_data, "pmc_iterate_data");
  bind(functions->pmc_delete_packets, "pmc_delete_packets");
  bind(functions->att_create_packets, "att_create_packets");
  bind(functions->att_iterate_data, "att_iterate_data");
  bind(functions->att_delete_packets, "att_delete_packets");
  bind(functions->att_codeobj_marker, "att_codeobj_marker");
  return status;
}

}  // namespace

Result Aqlprofile::AllocateThrough(void** address, uint64_t bytes, uint32_t flags, void* context) {
  *address = (*static_cast<Allocator*>(context))(bytes, flags);
  return *address ? kSuccess : kOutOfResources;
}

Status LoadAqlprofile(const Aqlprofile** library) {
  static std::mutex mutex;
  static Aqlprofile functions;
  static bool loaded = false;
  std::lock_guard lock(mutex);
  const Status status = loaded ? Status{} : BindAqlprofile(&functions);
  loaded = status.ok();
  *library = &functions;
  return status;
}

}  // namespace halprof::hsa
