// The kernels with which ROCr and HIP copy and fill memory. Offsets are those of their arguments.
#include "config.h"
#include "kernel_models.h"

namespace vgpu {
namespace {

// ROCr's kernels have no names. The fill has one wave for each compute unit, the copies four.
void RocrBlit(const Launch& launch) {
  // ROCr takes a compute unit to have four SIMDs, and gfx11's have two.
  const uint64_t compute_units = config().chip.compute_units / (config().chip.gfx11() ? 2 : 1);
  if (launch.work_items == 64 * compute_units) {
    const uint64_t start = launch.Argument(0), end = launch.Argument(16);
    const auto value = launch.Argument<uint32_t>(24);
    launch.memory.Fill(start, end - start, &value, sizeof value);
  } else if (launch.work_items == 4 * 64 * compute_units) {
    const uint64_t source = launch.Argument(0), destination = launch.Argument(8);
    const uint64_t source_end = launch.Argument(source % 4 == destination % 4 ? 64 : 32);
    launch.memory.Copy(destination, source, source_end - source);
  } else {
    Die("a dispatch names a kernel that is in no loaded code object");
  }
}

void Hip6Copy(const Launch& launch) {
  launch.memory.Copy(launch.Argument(8), launch.Argument(0), launch.Argument(16));
}

void Hip6Fill(const Launch& launch) {
  const uint64_t start = launch.Argument(0), end = launch.Argument(24);
  const uint64_t pattern_bytes = launch.Argument<uint32_t>(16) * launch.Argument<uint32_t>(20);
  const auto* pattern = launch.memory.At<std::byte>(launch.Argument(8), pattern_bytes);
  launch.memory.Fill(start, end - start, pattern, pattern_bytes);
}

void Hip5CopyItems(const Launch& launch, uint64_t item_bytes, uint64_t bytes) {
  launch.memory.Copy(launch.Argument(8) + launch.Argument(24) * item_bytes,
                     launch.Argument(0) + launch.Argument(16) * item_bytes, bytes);
}

void Hip5Copy(const Launch& launch) {
  const uint64_t count = launch.Argument(32), remainder = launch.Argument<uint32_t>(40);
  Hip5CopyItems(launch, 1, remainder == 8 ? count : 4 * (count - 1) + remainder);
}

void Hip5CopyAligned(const Launch& launch) {
  const uint64_t item_bytes = launch.Argument<uint32_t>(40);
  Hip5CopyItems(launch, item_bytes, launch.Argument(32) * item_bytes);
}

// Of four pointers, to items of 1, 2, 4 and 8 bytes, one is set.
void Hip5Fill(const Launch& launch) {
  for (int i = 0; i < 4; ++i) {
    const uint64_t buffer = launch.Argument(8 * i), item_bytes = 1 << i;
    if (!buffer) continue;
    const uint64_t pattern_bytes = launch.Argument<uint32_t>(40) * item_bytes;
    const auto* pattern = launch.memory.At<std::byte>(launch.Argument(32), pattern_bytes);
    launch.memory.Fill(buffer + launch.Argument(48) * item_bytes,
                       launch.Argument(56) * pattern_bytes, pattern, pattern_bytes);
  }
}

}  // namespace

void RunRuntimeKernel(const Launch& launch) {
  const std::string& symbol = launch.kernel.symbol;
  if (symbol.empty()) return RocrBlit(launch);
  if (symbol.rfind("__amd_rocclr_", 0) != 0) return;
  // The releases use the same names for different arguments, but differ in code object version.
  const bool hip6 = launch.kernel.code_object_version >= 5;
  if (symbol == "__amd_rocclr_copyBuffer") return hip6 ? Hip6Copy(launch) : Hip5Copy(launch);
  if (symbol == "__amd_rocclr_copyBufferAligned" && !hip6) return Hip5CopyAligned(launch);
  if (symbol == "__amd_rocclr_fillBufferAligned") return hip6 ? Hip6Fill(launch) : Hip5Fill(launch);
  if (symbol == "__amd_rocclr_initHeap") return;  // For malloc in kernels, which never run here.
  if (symbol == "__amd_rocclr_gwsInit") return;   // For a cooperative kernel's barrier, likewise.
  Die("%s is not modelled, and skipping it would leave wrong data", symbol.c_str());
}

}  // namespace vgpu
