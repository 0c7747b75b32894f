// Copies, allocations and executables. See hsa_scenario.h, and the list at the end.
#include <dlfcn.h>

#include <cinttypes>

#include "hsa_scenario.h"

namespace {

constexpr size_t kBufferBytes = 1 << 20;

char* AllocateDevice(const Scene& s, size_t bytes) {
  return static_cast<char*>(
      Allocate(s.gpu.agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, bytes));
}

struct Buffers {
  const Scene& s;
  const hsa_agent_t cpu = Agents(HSA_DEVICE_TYPE_CPU).at(0), gpu = s.gpu.agent;
  char* const host = AllocateHost<char>(kBufferBytes);
  char* const device = AllocateDevice(s, kBufferBytes);

  void Upload(size_t bytes, hsa_signal_t done, const hsa_signal_t* after = nullptr) const {
    CHECK(hsa_amd_memory_async_copy(device, gpu, host, cpu, bytes, after != nullptr, after, done));
  }
};

// One signal serves, in turn, an upload, a kernel, a copy within the device and a download.
void Copies(Scene& s) {
  const Buffers b{s};
  const hsa_signal_t signal = NewSignal();
  const auto finish = [&] {
    Wait(signal);
    hsa_signal_store_relaxed(signal, 1);
  };
  for (uint32_t round = 1; round <= 3; ++round) {
    if (round == 2) CHECK(hsa_amd_profiling_async_copy_enable(false));
    const size_t bytes = round * 65536;
    char* const far = b.device + kBufferBytes / 2;
    memset(b.host, round, bytes);
    b.Upload(bytes, signal);
    finish();
    Submit(s.queue, s.Tagged(round, signal));
    finish();
    CHECK(hsa_amd_memory_async_copy(far, b.gpu, b.device, b.gpu, bytes + 4, 0, nullptr, signal));
    finish();
    memset(b.host, 0, bytes);
    CHECK(hsa_amd_memory_async_copy(b.host, b.cpu, far, b.gpu, bytes + 8, 0, nullptr, signal));
    finish();
    if (b.host[bytes - 1] != static_cast<char>(round)) Fail("the data did not come back");
    // Neither of these is a copy.
    b.Upload(0, signal);
    if (!hsa_amd_memory_async_copy(nullptr, b.gpu, b.host, b.cpu, 64, 0, nullptr, signal)) {
      Fail("a copy to nowhere succeeded");
    }
  }
}

// Copies of 100 and 200 bytes share a signal, one of 300 is sound, and one of 400 never starts.
void UntimedCopies(Scene& s) {
  const Buffers b{s};
  const hsa_signal_t gate = NewSignal(), shared = NewSignal(2), own = NewSignal();
  b.Upload(100, shared, &gate);
  b.Upload(200, shared);
  hsa_signal_store_screlease(gate, 0);
  Wait(shared);
  b.Upload(300, own);
  Wait(own);
  const hsa_signal_t never = NewSignal();
  b.Upload(400, NewSignal(), &never);
  const Gate unopened(s.queue);
}

// Prints the address of each of four allocations. The last stays.
void Allocations(Scene& s) {
  char* const early = AllocateDevice(s, 12288);
  Rendezvous("allocated");
  CHECK(hsa_amd_memory_pool_free(early));
  for (size_t i = 1; i <= 4; ++i) {
    char* const memory = i == 3 ? AllocateHost<char>(4096 * i) : AllocateDevice(s, 4096 * i);
    printf("%" PRIuPTR "\n", reinterpret_cast<uintptr_t>(memory));
    if (i < 4) CHECK(i == 2 ? hsa_memory_free(memory) : hsa_amd_memory_pool_free(memory));
  }
}

// Loads `first` and `second`, which have one kernel each, in turn. Prints each kernel's address.
void Executables(Scene& s) {
  for (uint32_t i = 1; i <= 6; ++i) {
    const std::string name = i % 2 ? "first" : "second";
    const Gpu loaded(s.gpu.agent, s.args.Text(name, "").c_str());
    const Kernel kernel = loaded.Find(i % 2 ? "kernel_one" : "kernel_two");
    printf("%" PRIu64 "\n", kernel.object);
    Submit(s.queue, Dispatch(kernel, s.brief, {}, 64 * i));
    Finish(s.queue);
    CHECK(hsa_executable_destroy(loaded.executable));
  }
}

// Tag 1 is in no range, 2 and 3 are in one without an id, and 4 is in one with the id 77.
void Ranges(Scene& s) {
  void* library = dlopen(s.args.Text("library", "").c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (!library) Fail(dlerror());
  const auto push =
      reinterpret_cast<uint64_t (*)(const char*, uint64_t)>(dlsym(library, "halprof_range_push"));
  const auto pop = reinterpret_cast<void (*)()>(dlsym(library, "halprof_range_pop"));
  Submit(s.queue, s.Tagged(1));
  push("step", 0);
  const Packet batch[] = {s.Tagged(2), Barrier({}), s.Tagged(3)};
  Submit(s.queue, batch, 3);
  push("request", 77);
  Submit(s.queue, s.Tagged(4));
  pop();
  pop();
  Finish(s.queue);
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"copies", Copies},
                      {"untimed-copies", UntimedCopies},
                      {"allocations", Allocations},
                      {"executables", Executables},
                      {"ranges", Ranges}});
}
