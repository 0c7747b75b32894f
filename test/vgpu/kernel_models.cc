// To model another kernel, add a row to kModels, and its source to test/programs/kernels.hip.
#include "kernel_models.h"

#include "clock.h"

namespace vgpu {
namespace {

uint64_t DefaultDurationNs(const Launch& launch) { return 2000 + launch.work_items / 32; }

// (uint64_t duration_ns, ...)
uint64_t Timed(const Launch& launch) { return launch.Argument(0); }

uint64_t NeverFinish(const Launch&) { return kNever; }

// (uint32_t* x, uint64_t count): x[i] += 1
uint64_t IncrementWords(const Launch& launch) {
  const uint64_t count = std::min(launch.Argument(8), launch.work_items);
  uint32_t* words = count ? launch.memory.At<uint32_t>(launch.Argument(0), count) : nullptr;
  for (uint64_t i = 0; i < count; ++i) ++words[i];
  return DefaultDurationNs(launch);
}

// (uint32_t* destination, const uint32_t* source, uint64_t count)
uint64_t CopyWords(const Launch& launch) {
  const uint64_t count = std::min(launch.Argument(16), launch.work_items);
  launch.memory.Copy(launch.Argument(0), launch.Argument(8), count * 4);
  return DefaultDurationNs(launch);
}

// (uint32_t* destination, uint64_t count, uint32_t value)
uint64_t FillWords(const Launch& launch) {
  const uint64_t count = std::min(launch.Argument(8), launch.work_items);
  const auto value = launch.Argument<uint32_t>(16);
  launch.memory.Fill(launch.Argument(0), count * 4, &value, sizeof value);
  return DefaultDurationNs(launch);
}

// The first row whose text occurs in the symbol applies, so mangled names work too.
constexpr struct {
  const char* text;
  uint64_t (*run)(const Launch&);
} kModels[] = {
    {"timed_", Timed},         {"never_finish", NeverFinish}, {"increment_words", IncrementWords},
    {"copy_words", CopyWords}, {"fill_words", FillWords},
};

}  // namespace

uint64_t RunKernel(const Launch& launch) {
  for (const auto& model : kModels) {
    if (launch.kernel.symbol.find(model.text) != std::string::npos) return model.run(launch);
  }
  RunRuntimeKernel(launch);
  return DefaultDurationNs(launch);
}

}  // namespace vgpu
