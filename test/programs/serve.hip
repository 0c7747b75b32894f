// A toy server that decodes tokens, with faults to plant: serve [FAULT... | all] [steps=N]
//
//   cache    every 40th step rebuilds a cache, with a long kernel
//   adapter  once, between two steps, it reads an adapter from slow storage
//   stop     each step copies a flag to the host, and looks it over while the GPU has nothing to do
//   shape    one of the matrix product's two shapes takes five times as long
//   leak     each step takes a block of device memory, and never gives it back
//   rank     rank 2 has a slower attention kernel, and the all-reduce does not overlap with compute
//
// With WORLD_SIZE and RANK set, each step has an all-reduce. Its kernel is a stand-in that lasts as
// long as a real one would wait for the slowest rank.
#include <roctracer/roctx.h>

#include <chrono>
#include <set>
#include <thread>

#include "hip_device.h"
#include "hip_program.h"

using namespace std::chrono_literals;
using u64 = unsigned long;

constexpr u64 kMicrosecond = 1000;
constexpr unsigned kLayers = 2, kBlock = 64;

// Each kernel lasts as long as it is told to. This assumes the 100 MHz counter of gfx9 and later.
DEVICE static void wait_ns(u64 ns) {
  const u64 start = __builtin_readsteadycounter();
  while (__builtin_readsteadycounter() - start < ns / 10) __builtin_amdgcn_s_sleep(1);
}
KERNEL void timed_matmul(u64 ns) { wait_ns(ns); }
KERNEL void timed_attention(u64 ns) { wait_ns(ns); }
KERNEL void timed_sample(u64 ns) { wait_ns(ns); }
KERNEL void timed_rebuild_cache(u64 ns) { wait_ns(ns); }
KERNEL void ncclDevKernel_timed_all_reduce(u64 ns) { wait_ns(ns); }

static std::set<std::string> faults;
static bool has(const char* fault) { return faults.count(fault) || faults.count("all"); }

// The functions below are sites that a summary should name, so they keep their own frames.
#define SITE __attribute__((noinline, disable_tail_calls))

SITE static int* load_weights() {
  int* weights = nullptr;
  for (unsigned tensor = 0; tensor < 12; ++tensor) {
    HIP_CHECK(hipMalloc(&weights, 4 << 20));
    HIP_CHECK(hipMemset(weights, 0, 4 << 20));
  }
  return weights;
}

SITE static void grow_kv_cache() {
  void* block;
  HIP_CHECK(hipMalloc(&block, 64 << 10));
}

SITE static void check_stop_words(const int* flag, hipStream_t stream) {
  int stop;
  HIP_CHECK(hipMemcpyWithStream(&stop, flag, sizeof stop, hipMemcpyDeviceToHost, stream));
  const auto until = std::chrono::steady_clock::now() + 1500us;
  while (std::chrono::steady_clock::now() < until) continue;
}

SITE static void load_adapter() {
  roctxRangePush("load adapter");
  HIP_CHECK(hipDeviceSynchronize());
  std::this_thread::sleep_for(800ms);
  roctxRangePop();
}

SITE static void wait_for_token() { HIP_CHECK(hipDeviceSynchronize()); }

static int FromEnvironment(const char* name, int fallback) {
  const char* text = getenv(name);
  return text ? atoi(text) : fallback;
}

int main(int argc, char** argv) {
  unsigned steps = 200;
  for (int i = 1; i < argc; ++i) {
    if (sscanf(argv[i], "steps=%u", &steps) != 1) faults.insert(argv[i]);
  }
  const bool distributed = FromEnvironment("WORLD_SIZE", 1) > 1;
  const bool lags = has("rank") && FromEnvironment("RANK", 0) == 2;
  const u64 lag_ns = 2000 * kMicrosecond;  // In each layer.

  const int* weights = load_weights();
  hipStream_t compute, communication;
  HIP_CHECK(hipStreamCreateWithFlags(&compute, hipStreamNonBlocking));
  HIP_CHECK(hipStreamCreateWithFlags(&communication, hipStreamNonBlocking));
  for (unsigned step = 0; step < steps; ++step) {
    if (has("adapter") && step == steps / 2) load_adapter();
    roctxRangePush("decode");
    if (distributed && !has("rank")) {
      // A loaded host delays the launches that hide this, so it is under a tenth of a step.
      ncclDevKernel_timed_all_reduce<<<1, kBlock, 0, communication>>>(200 * kMicrosecond);
    }
    for (unsigned layer = 0; layer < kLayers; ++layer) {
      timed_matmul<<<8, kBlock, 0, compute>>>(300 * kMicrosecond);
      timed_attention<<<32, kBlock, 0, compute>>>(400 * kMicrosecond + (lags ? lag_ns : 0));
      timed_matmul<<<512, kBlock, 0, compute>>>((has("shape") ? 1500 : 300) * kMicrosecond);
    }
    if (has("leak")) grow_kv_cache();
    if (distributed && has("rank")) {
      const u64 ns = 800 * kMicrosecond + (lags ? 0 : kLayers * lag_ns);
      ncclDevKernel_timed_all_reduce<<<1, kBlock, 0, compute>>>(ns);
    }
    if (has("cache") && step % 40 == 39) {
      timed_rebuild_cache<<<256, kBlock, 0, compute>>>(60'000 * kMicrosecond);
    }
    if (has("stop")) check_stop_words(weights, compute);
    timed_sample<<<1, kBlock, 0, compute>>>(100 * kMicrosecond);
    HIP_CHECK(hipGetLastError());
    wait_for_token();
    roctxRangePop();
  }
  printf("Decoded %u tokens\n", steps);
}
