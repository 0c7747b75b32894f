// Moves data by each of HIP's routes and by kernels, and fails if the result is not what the same
// steps give on the host. It prints {"checks": count}.
#include <algorithm>
#include <random>
#include <vector>

#include "hip_program.h"

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  constexpr size_t kWords = 1 << 19, kBytes = 4 * kWords;
  std::vector<uint32_t> expected(kWords), actual(kWords);
  std::generate(expected.begin(), expected.end(), std::mt19937());
  char* const host = reinterpret_cast<char*>(expected.data());
  char* const device = AllocateDevice<char>(kBytes);

  int checks = 0;
  const auto check = [&](const std::string& step) {
    HIP_CHECK(hipMemcpy(actual.data(), device, kBytes, hipMemcpyDeviceToHost));
    if (actual != expected) Fail("wrong data after " + step);
    ++checks;
  };
  HIP_CHECK(hipMemcpy(device, host, kBytes, hipMemcpyHostToDevice));
  check("the upload");

  std::mt19937 random(1);
  for (const size_t bytes : {1, 7, 64, 4100, 65536, 300001}) {
    for (const size_t skew : {0, 1, 4}) {
      const std::string what = " of " + std::to_string(bytes) + " bytes at " + std::to_string(skew);
      const size_t near = 256 + skew, far = kBytes / 2 + 2 * skew;
      std::generate_n(host + near, bytes, std::ref(random));
      HIP_CHECK(hipMemcpy(device + near, host + near, bytes, hipMemcpyHostToDevice));
      check("an upload" + what);
      memcpy(host + far, host + near, bytes);
      HIP_CHECK(hipMemcpy(device + far, device + near, bytes, hipMemcpyDeviceToDevice));
      check("a device copy" + what);
      if (skew && bytes < 8) continue;  // HIP 5.2 miscalculates such a fill, and overruns it.
      memset(host + near, checks, bytes);
      HIP_CHECK(hipMemset(device + near, checks, bytes));
      check("a memset" + what);
    }
  }

  hipModule_t module;
  HIP_CHECK(hipModuleLoad(&module, args.code_object()));
  constexpr uint64_t kCount = 1000;
  constexpr uint32_t kBlocks = (kCount + 63) / 64;
  std::for_each_n(expected.begin(), kCount, [](uint32_t& word) { ++word; });
  Launch(FindFunction(module, "increment_words"), kBlocks, nullptr, device, kCount);
  check("increment_words");
  std::copy_n(expected.begin(), kCount, expected.begin() + 2048);
  Launch(FindFunction(module, "copy_words"), kBlocks, nullptr, device + 8192, device, kCount);
  check("copy_words");
  std::fill_n(expected.begin(), kCount, 0x12345678);
  Launch(FindFunction(module, "fill_words"), kBlocks, nullptr, device, kCount, 0x12345678u);
  check("fill_words");
  printf("{\"checks\":%d}\n", checks);
}
