// Takes three blocks of 100 MiB, checks that the device can use them, and may give them back.
//   api=async   hipMallocAsync, or with api=mapped, hipMemCreate and hipMemMap
//   leak=0      1 keeps the blocks
#include <vector>

#include "hip_program.h"

constexpr size_t kBlocks = 3, kBlockBytes = 100 << 20;

// Fills some bytes of a block, and reads them back. They lie on both sides of its 32nd MiB, where
// HIP 7 joins two mappings.
void CheckUsable(void* block, hipStream_t stream) {
  std::vector<char> seen(1 << 17);
  char* const start = static_cast<char*>(block) + (32 << 20) - seen.size() / 2;
  HIP_CHECK(hipMemsetAsync(start, 7, seen.size(), stream));
  HIP_CHECK(hipMemcpyAsync(seen.data(), start, seen.size(), hipMemcpyDeviceToHost, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
  if (seen != std::vector<char>(seen.size(), 7)) Fail("the data did not come back");
}

void FromPool(hipStream_t stream, bool leak) {
  void* blocks[kBlocks];
  for (void*& block : blocks) {
    HIP_CHECK(hipMallocAsync(&block, kBlockBytes, stream));
    CheckUsable(block, stream);
  }
  if (leak) return;
  for (void* block : blocks) HIP_CHECK(hipFreeAsync(block, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
}

// Each handle is released as soon as it is mapped, so that only the mapping holds the memory.
void Mapped(hipStream_t stream, bool leak) {
  hipMemAllocationProp properties{};
  properties.type = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  void* range;
  HIP_CHECK(hipMemAddressReserve(&range, kBlocks * kBlockBytes, 0, nullptr, 0));
  const auto block = [&](size_t index) { return static_cast<char*>(range) + index * kBlockBytes; };
  for (size_t i = 0; i < kBlocks; ++i) {
    hipMemGenericAllocationHandle_t handle;
    HIP_CHECK(hipMemCreate(&handle, kBlockBytes, &properties, 0));
    HIP_CHECK(hipMemMap(block(i), kBlockBytes, 0, handle, 0));
    HIP_CHECK(hipMemRelease(handle));
    HIP_CHECK(hipMemSetAccess(block(i), kBlockBytes, &access, 1));
    CheckUsable(block(i), stream);
  }
  if (leak) return;
  for (size_t i = 0; i < kBlocks; ++i) HIP_CHECK(hipMemUnmap(block(i), kBlockBytes));
  HIP_CHECK(hipMemAddressFree(range, kBlocks * kBlockBytes));
}

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  (args.Text("api", "async") == "mapped" ? Mapped : FromPool)(stream, args.Number("leak", 0));
  HIP_CHECK(hipStreamDestroy(stream));
}
