#include "config.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace vgpu {
namespace {

// Copied, because a program that sets its title overwrites its original environment.
const char* Variable(const char* name) {
  const char* value = getenv(name);
  return value && *value ? strdup(value) : nullptr;
}

bool VariableIs(const char* name, const char* wanted) {
  const char* value = getenv(name);
  return value && !strcmp(value, wanted);
}

Fault ParseFault(const char* name) {
  if (!name || !*name) return Fault::kNone;
  if (!strcmp(name, "no-kfd")) return Fault::kNoKfd;
  if (!strcmp(name, "no-permission")) return Fault::kNoPermission;
  if (!strcmp(name, "zero-counter")) return Fault::kZeroCounter;
  Die("VGPU_FAULT names no known fault: %s", name);
}

Config Read() {
  Config result{};
  result.root = Variable("VGPU_ROOT");
  result.log_path = Variable("VGPU_LOG");
  result.fault = ParseFault(getenv("VGPU_FAULT"));
  result.read_index_at_end = VariableIs("VGPU_READ_INDEX", "end");
  result.reads_ahead = VariableIs("VGPU_FETCH", "ahead");
  result.profiling_at_creation = VariableIs("VGPU_PROFILING_LATCH", "creation");
  if (const char* offset = getenv("VGPU_BOOTTIME_OFFSET_S"))
    result.boottime_offset_s = atoll(offset);
  Chip& chip = result.chip;
  if (const char* text = getenv("VGPU_CHIP")) {
    sscanf(text, "%u:%u:%u:%u:%u:%u", &chip.major_version, &chip.xccs, &chip.engines,
           &chip.compute_units, &chip.l2_instances, &chip.wave_cycles_event);
  }
  for (const char* text = getenv("VGPU_GPUS"); text && *text;) {
    if (result.gpu_count == kMaxGpus) Die("VGPU_GPUS lists more than %d GPUs", kMaxGpus);
    Gpu& gpu = result.gpus[result.gpu_count];
    gpu.index = result.gpu_count++;
    int counter = 0, length = 0;
    if (sscanf(text, "%" SCNu32 ":%" SCNu64 ":%" SCNd64 ":%d%n", &gpu.id, &gpu.tick_offset,
               &gpu.drift_ppb, &counter, &length) != 4) {
      Die("VGPU_GPUS is not id:tick_offset:drift_ppb:counter at \"%s\"", text);
    }
    gpu.counter = static_cast<Counter>(counter);
    text += length + (text[length] == ',');
  }
  return result;
}

}  // namespace

const Gpu* Config::FindGpu(uint32_t id) const {
  for (int i = 0; i < gpu_count; ++i) {
    if (gpus[i].id == id) return &gpus[i];
  }
  return nullptr;
}

const Config& config() {
  static const Config instance = Read();
  return instance;
}

void Die(const char* format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "virtual GPU: %s\n", message);
  abort();
}

}  // namespace vgpu
