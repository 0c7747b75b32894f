// Makes HIP calls, and prints what a capture should say of each, one JSON object a line.
//
//   scene=calls     one call of each sort
//   scene=streams   eight streams on their own threads, and then streams whose addresses are reused
//   scene=graphs    replays of a forked graph and of a straight one, from several threads
//   scene=errors    prints what HIP remembers of failed calls
//   scene=tracer    registers a tracer of its own, `when=before` HIP starts or `when=after`
//   route=dlsym     calls through pointers from dlsym
#include <dlfcn.h>

#include <atomic>
#include <thread>
#include <vector>

#include "hip_device.h"
#include "hip_program.h"

extern "C" KERNEL void node() {}

extern "C" hipError_t hipMemcpy_spt(void*, const void*, size_t, hipMemcpyKind);
extern "C" hipError_t hipLaunchKernel_spt(const void*, dim3, dim3, void**, size_t, hipStream_t);

namespace {

void* g_hip;  // HIP's handle, with route=dlsym.
const void* const kNode = reinterpret_cast<const void*>(node);

template <typename Function>
Function* Routed(Function* linked, const char* name) {
  return g_hip ? reinterpret_cast<Function*>(dlsym(g_hip, name)) : linked;
}

// The C function, and not a template of the same name.
template <typename... Parameters>
using Hip = hipError_t(Parameters...);
#define HIP(name) Routed(name, #name)

// `facts` are more of the JSON object's members.
#define EXPECT(name, facts, ...) Print(#name, HIP(name)(__VA_ARGS__), facts)

void Print(const char* name, hipError_t result, const std::string& facts) {
  printf("{\"name\":\"%s\",\"result\":%d,%s}\n", name, result, facts.c_str());
}

std::string Facts(const char* kind, size_t bytes, int stream = -1, const char* direction = "none") {
  return std::string("\"kind\":\"") + kind + "\",\"bytes\":" + std::to_string(bytes) +
         ",\"streamKey\":" + std::to_string(stream + 1) + ",\"direction\":\"" + direction + '"';
}

std::string Copy(size_t bytes, const char* direction, int stream = 0) {
  return Facts("copy", bytes, stream, direction);
}

hipError_t LaunchNode(uint32_t blocks, hipStream_t stream) {
  void* no_parameters[1] = {};
  return HIP(hipLaunchKernel)(kNode, dim3(blocks), dim3(64), no_parameters, 0, stream);
}

hipStream_t NewStream() {
  hipStream_t stream;
  HIP_CHECK(HIP(hipStreamCreate)(&stream));
  return stream;
}

char* Allocate(size_t bytes) {
  void* memory;
  Print("hipMalloc", Routed<Hip<void**, size_t>>(hipMalloc, "hipMalloc")(&memory, bytes),
        Facts("allocate", bytes));
  return static_cast<char*>(memory);
}

void Launches(const char* code_object, hipStream_t stream) {
  const std::string launch = Facts("launch", 0, 1);
  EXPECT(hipLaunchKernel, Facts("launch", 0, 0), kNode, dim3(1), dim3(64), nullptr, 0, nullptr);
  EXPECT(hipLaunchKernel, launch, kNode, dim3(2), dim3(64), nullptr, 0, stream);
  EXPECT(hipLaunchKernel, launch, kNode, dim3(1), dim3(1 << 20), nullptr, 0, stream);
  EXPECT(hipExtLaunchKernel, launch, kNode, dim3(3), dim3(64), nullptr, 0, stream, nullptr, nullptr,
         0);
  hipModule_t module;
  EXPECT(hipModuleLoad, Facts("load", 0), &module, code_object);
  uint64_t values[] = {1000, 0};
  void* parameters[] = {&values[0], &values[1]};
  const hipFunction_t function = FindFunction(module, "timed_wait");
  EXPECT(hipModuleLaunchKernel, launch, function, 4, 1, 1, 64, 1, 1, 0, stream, parameters,
         nullptr);
  if (g_hip) return;
  Print("hipExtModuleLaunchKernel",
        hipExtModuleLaunchKernel(function, 5 * 64, 1, 1, 64, 1, 1, 0, stream, parameters, nullptr,
                                 nullptr, nullptr, 0),
        launch);
}

void Copies(hipStream_t stream) {
  constexpr size_t kBytes = 1 << 20;
  constexpr const char *kUp = "host-to-device", *kDown = "device-to-host";
  constexpr const char* kWithin = "device-to-device";
  char *a = Allocate(kBytes), *b = Allocate(kBytes);
  void* pinned;
  Print("hipHostMalloc",
        Routed<Hip<void**, size_t, unsigned>>(hipHostMalloc, "hipHostMalloc")(&pinned, kBytes, 0),
        Facts("allocate", kBytes));
  std::vector<char> storage(2 * kBytes);
  char* pageable = storage.data();
  for (const size_t bytes : {size_t{100}, kBytes}) {
    EXPECT(hipMemcpy, Copy(bytes, kUp), a, pageable, bytes, hipMemcpyHostToDevice);
    EXPECT(hipMemcpy, Copy(bytes, kDown), pageable, a, bytes, hipMemcpyDefault);
    EXPECT(hipMemcpyAsync, Copy(bytes, kUp, 1), a, pinned, bytes, hipMemcpyDefault, stream);
    EXPECT(hipMemcpyDtoHAsync, Copy(bytes, kDown, 1), pinned, a, bytes, stream);
    EXPECT(hipMemcpyAsync, Copy(bytes, kWithin, 1), b, a, bytes, hipMemcpyDefault, stream);
  }
  EXPECT(hipMemcpyAsync, Copy(7, kDown, 1), pageable, a, 7, hipMemcpyDeviceToHost, stream);
  EXPECT(hipMemcpy, Copy(9, "host-to-host"), pageable, pageable + 9, 9, hipMemcpyHostToHost);
  // The virtual GPU has no rectangular copies. Under capture, HIP makes none.
  hipGraph_t unused;
  EXPECT(hipStreamBeginCapture, Facts("other", 0, 1), stream, hipStreamCaptureModeGlobal);
  EXPECT(hipMemcpy2DAsync, Copy(64 * 5, kUp, 1), a, 256, pinned, 128, 64, 5, hipMemcpyDefault,
         stream);
  hipMemcpy3DParms box = {};
  box.srcPtr = {a, 256, 256, 8};
  box.dstPtr = {pinned, 256, 256, 8};
  box.extent = {64, 4, 3};
  box.kind = hipMemcpyDeviceToHost;
  EXPECT(hipMemcpy3DAsync, Copy(64 * 4 * 3, kDown, 1), &box, stream);
  EXPECT(hipStreamEndCapture, Facts("other", 0, 1), stream, &unused);
  EXPECT(hipMemsetD32Async, Copy(4 * 1024, "none", 1), a, 1, 1024, stream);
  EXPECT(hipMemset, Copy(4096, "none"), b, 1, 4096);

  HIP_CHECK(hipSetDevice(1));
  char* far = Allocate(kBytes);
  HIP_CHECK(hipSetDevice(0));
  EXPECT(hipMemcpyPeerAsync, Copy(kBytes, "peer", 1), far, 1, a, 0, kBytes, stream);
  EXPECT(hipStreamSynchronize, Facts("wait", 0, 1), stream);
  EXPECT(hipFree, Facts("free", 0), a);
  EXPECT(hipHostFree, Facts("free", 0), pinned);
}

void Calls(const Arguments& args) {
  int count;
  Print("hipGetDeviceCount", hipGetDeviceCount(&count), Facts("load", 0));
  hipStream_t stream;
  EXPECT(hipStreamCreate, Facts("other", 0, 1), &stream);
  Launches(args.code_object(), stream);
  Copies(stream);
  if (args.Number("per_thread", 0)) {
    EXPECT(hipLaunchKernel_spt, Facts("launch", 0, 2), kNode, dim3(6), dim3(64), nullptr, 0,
           nullptr);
  }
  hipEvent_t event;
  HIP_CHECK(hipEventCreate(&event));
  HIP_CHECK(hipEventRecord(event, stream));
  EXPECT(hipEventSynchronize, Facts("wait", 0), event);
  Print("hipDeviceSynchronize", HIP(hipDeviceSynchronize)(), Facts("wait", 0));
}

template <typename Work>
void OnThreads(uint32_t count, Work work) {
  std::vector<std::thread> threads;
  for (uint32_t index = 0; index < count; ++index) threads.emplace_back(work, index);
  for (std::thread& thread : threads) thread.join();
}

// The kernels of the nth stream have n blocks.
void Streams() {
  std::vector<hipStream_t> streams;
  while (streams.size() < 8) streams.push_back(NewStream());
  OnThreads(8, [&](uint32_t index) {
    for (int i = 0; i < 50; ++i) HIP_CHECK(LaunchNode(index + 1, streams[index]));
  });
  int reused = 0;
  for (uint32_t number = 9; number <= 24; ++number) {
    const hipStream_t old = streams[0];
    HIP_CHECK(HIP(hipStreamDestroy)(old));
    streams[0] = NewStream();
    reused += streams[0] == old;
    HIP_CHECK(LaunchNode(number, streams[0]));
  }
  HIP_CHECK(HIP(hipDeviceSynchronize)());
  printf("{\"reused\":%d}\n", reused);
}

// Twelve kernels, which have from `first` blocks up, and a copy.
hipGraphExec_t Capture(hipStream_t stream, hipStream_t branch, uint32_t first, char* memory) {
  hipEvent_t fork, join;
  HIP_CHECK(hipEventCreate(&fork));
  HIP_CHECK(hipEventCreate(&join));
  HIP_CHECK(HIP(hipStreamBeginCapture)(stream, hipStreamCaptureModeGlobal));
  HIP_CHECK(HIP(hipMemcpyAsync)(memory, memory + 64, 64, hipMemcpyDeviceToDevice, stream));
  for (uint32_t i = 0; i < 12; ++i) {
    if (branch && i == 2) {
      HIP_CHECK(hipEventRecord(fork, stream));
      HIP_CHECK(hipStreamWaitEvent(branch, fork, 0));
    }
    if (branch && i == 10) {
      HIP_CHECK(hipEventRecord(join, branch));
      HIP_CHECK(hipStreamWaitEvent(stream, join, 0));
    }
    HIP_CHECK(LaunchNode(first + i, branch && i >= 2 && i < 10 && i % 2 ? branch : stream));
  }
  hipGraph_t graph;
  HIP_CHECK(HIP(hipStreamEndCapture)(stream, &graph));
  hipGraphExec_t executable;
  HIP_CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  return executable;
}

// Graph n has kernels of 100n + 0 to 11 blocks. The last takes the place of the first.
void Graphs(uint64_t replays) {
  void* memory;
  HIP_CHECK(hipMalloc(&memory, 128));
  std::vector<hipStream_t> streams;
  std::vector<hipGraphExec_t> graphs;
  const auto add = [&](bool forked) {
    streams.push_back(NewStream());
    graphs.push_back(Capture(streams.back(), forked ? NewStream() : nullptr, 100 * streams.size(),
                             static_cast<char*>(memory)));
  };
  const auto replay = [&](uint32_t index) {
    for (uint64_t i = 0; i < replays; ++i) {
      HIP_CHECK(HIP(hipGraphLaunch)(graphs[index], streams[index]));
      HIP_CHECK(HIP(hipStreamSynchronize)(streams[index]));
    }
  };
  for (const bool forked : {false, true, false, true}) add(forked);
  OnThreads(4, replay);
  HIP_CHECK(HIP(hipGraphExecDestroy)(graphs[0]));
  add(false);
  replay(4);
}

void Errors() {
  // HIP 5 lacks it.
  const auto last_result = reinterpret_cast<Hip<>*>(dlsym(RTLD_DEFAULT, "hipExtGetLastError"));
  for (int failures = 0; failures < 8; ++failures) {
    for (Hip<>* ask : {hipPeekAtLastError, hipGetLastError, last_result}) {
      for (int bit = 0; bit < 3; ++bit) {
        const dim3 block(failures >> bit & 1 ? 1 << 20 : 64);
        EXPECT(hipLaunchKernel, "\"kind\":\"launch\"", kNode, dim3(1), block, nullptr, 0, nullptr);
      }
      if (ask) printf("{\"remembered\":%d}\n", ask());
    }
  }
  HIP_CHECK(hipDeviceSynchronize());
}

std::atomic<int> g_traced_launches;

int CountLaunches(int domain, uint32_t id, void* data) {
  g_traced_launches += domain == 3 && id == 107 && data;
  return -1;
}

void Tracer(const std::string& when) {
  const auto take_slot = [] {
    void* found = dlsym(RTLD_DEFAULT, "hipRegisterTracerCallback");
    reinterpret_cast<void (*)(decltype(CountLaunches))>(found)(CountLaunches);
  };
  if (when == "before") take_slot();
  for (int i = 0; i < 3; ++i) HIP_CHECK(LaunchNode(1, nullptr));
  if (when == "after") take_slot();
  for (int i = 0; i < 4; ++i) HIP_CHECK(LaunchNode(2, nullptr));
  HIP_CHECK(HIP(hipDeviceSynchronize)());
  printf("{\"traced\":%d}\n", g_traced_launches.load());
}

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  if (args.Text("route", "") == "dlsym") {
    Dl_info hip;
    dladdr(reinterpret_cast<void*>(hipGetErrorName), &hip);
    g_hip = dlopen(hip.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  }
  const std::string scene = args.Text("scene", "calls");
  if (scene == "calls") Calls(args);
  if (scene == "streams") Streams();
  if (scene == "graphs") Graphs(args.Number("replays", 5));
  if (scene == "errors") Errors();
  if (scene == "tracer") Tracer(args.Text("when", "never"));
  return 0;
}
