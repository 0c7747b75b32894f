#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "hsa/abi.h"
#include "hsa/handle_map.h"
#include "include/halprof.h"
#include "producer/registry.h"

namespace halprof::hsa {

// What HIP runs a kernel of its own for.
enum class KernelRole : uint32_t {
  kOther,
  kCopy,
  kSetUp,  // It runs once, ahead of the first kernel that needs it.
};

struct KnownKernel : halprof_function_t {
  KernelRole role;
};

struct KernelOrigin {
  std::string symbol;
  Handle executable = 0;  // 0 if it was never seen being loaded.
  Handle agent = 0;
};

// Names kernels by their `kernel_object`, which is an address in VRAM and is never read. A library
// can hold thousands of kernels that never run, so one is registered only when first looked up.
class Kernels {
 public:
  // A reader is the runtime's handle to the bytes of a code object.
  void AddReader(Handle reader, CodeHash hash);
  void RemoveReader(Handle reader);
  // Says that an executable, which is not frozen yet, has loaded a reader's code object.
  void AddCode(Handle executable, Handle reader);
  // Learns an executable's kernels, after it has been frozen.
  void Load(Handle executable);
  // Forgets them before the executable is destroyed, after which its addresses may be reused.
  void Unload(Handle executable);
  void Clear();

  __attribute__((cold)) KnownKernel Find(uint64_t kernel_object);
  KernelOrigin OriginOf(uint64_t kernel_object);
  // Changes whenever an earlier answer of Find may have become wrong.
  uint32_t version() const { return LoadAcquire(version_); }

 private:
  struct Kernel {
    KnownKernel function;
    KernelOrigin origin;
  };
  struct Executable {
    uint64_t id;
    std::vector<uint64_t> kernel_objects;
  };

  // The hash of all of an executable's code objects, if all are known.
  CodeHash TakeHash(Handle executable);

  std::mutex mutex_;
  uint32_t version_ = 1;
  std::unordered_map<uint64_t, Kernel> kernels_;
  std::unordered_map<Handle, Executable> executables_;
  std::unordered_map<Handle, CodeHash> readers_;
  // Each executable's distinct code objects, until it is frozen. All zero for one of unknown bytes.
  std::unordered_map<Handle, std::set<CodeHash>> code_objects_;
};

// One queue's recent answers from Kernels, so that a dispatch takes no lock but its queue's.
class KernelCache {
 public:
  const KnownKernel& Find(Kernels& kernels, uint64_t kernel_object) {
    Line& line = lines_[HashHandle(kernel_object, kBits)];
    const uint32_t version = kernels.version();
    if (line.kernel_object != kernel_object || line.version != version) {
      line = {kernels.Find(kernel_object), version, kernel_object};
    }
    return line;
  }

 private:
  static constexpr int kBits = 10;

  struct alignas(32) Line : KnownKernel {
    uint32_t version;
    uint64_t kernel_object;
  };

  Line lines_[1 << kBits] = {};
};

}  // namespace halprof::hsa
