#include "pm4.h"

#include <cinttypes>

#include "clock.h"

namespace vgpu {
namespace {

enum Pm4Opcode : uint8_t {
  kPredicate = 0x23,
  kCopyData = 0x40,
  kEventWrite = 0x46,
  kSetShaderRegister = 0x76,
  kSetConfigRegister = 0x79,
};
constexpr uint32_t kWaitForKernelsEvent = 7;
constexpr uint32_t kGfxIndex = 0xC200, kCountingEnable = 0x2E0B, kTracingEnable = 0x2E1E;
constexpr uint32_t kAllEngines = 1u << 31;

Place PlaceOf(uint32_t xcc, uint32_t gfx_index) {
  return {xcc, gfx_index >> 16 & 0xff, gfx_index >> 8 & 0xff, gfx_index & 0xff};
}

}  // namespace

bool Pm4::Run(uint64_t address, uint32_t words, uint32_t* at, bool kernels_running) {
  const uint32_t* commands = memory_.At<uint32_t>(address, words);
  if (*at == 0) predicated_until_ = 0;
  // A command's first word has its opcode, and its length less 2.
  for (uint32_t length; *at < words; *at += length) {
    const uint32_t* command = commands + *at;
    const uint8_t opcode = command[0] >> 8;
    length = 2 + (command[0] >> 16 & 0x3fff);
    if (opcode == kEventWrite && (command[1] & 0x3f) == kWaitForKernelsEvent && kernels_running) {
      return false;
    }
    if (opcode == kPredicate) {
      predicate_ = command[1] >> 24;
      predicated_until_ = *at + length + (command[1] & 0x3fff);
    }
    if (opcode != kCopyData && opcode != kSetShaderRegister && opcode != kSetConfigRegister)
      continue;
    if (!memory_.IsExecutable(address))
      Die("the commands at %#" PRIx64 " are not executable", address);
    for (uint32_t xcc = 0; xcc < config().chip.xccs; ++xcc) {
      if (*at < predicated_until_ && !(predicate_ >> xcc & 1)) continue;
      if (opcode == kCopyData) {
        CopyData(xcc, command);
        continue;
      }
      const uint32_t first =
          (opcode == kSetShaderRegister ? 0x2C00 : 0xC000) + (command[1] & 0xffff);
      for (uint32_t i = 2; i < length; ++i) WriteRegister(xcc, first + i - 2, command[i]);
    }
  }
  return true;
}

void Pm4::CopyData(uint32_t xcc, const uint32_t* command) {
  const uint32_t source = command[1] & 0xf, target = command[1] >> 8 & 0xf;
  const uint32_t words = 1 + (command[1] >> 16 & 1);
  const uint64_t from = command[2] | uint64_t{command[3]} << 32;
  const uint64_t to = command[4] | uint64_t{command[5]} << 32;
  const auto is_register = [](uint32_t kind) { return kind == 0 || kind == 4; };
  const uint64_t tick = source == 9 ? TickAt(gpu_, NowNs()) : 0;
  for (uint32_t i = 0; i < words; ++i) {
    const uint32_t value = is_register(source) ? ReadRegister(xcc, command[2] + i)
                           : source == 5       ? command[2 + i]
                           : source == 9       ? static_cast<uint32_t>(tick >> 32 * i)
                                               : memory_.Read<uint32_t>(from + 4 * i);
    if (is_register(target)) {
      WriteRegister(xcc, command[4] + i, value);
    } else {
      *memory_.At<uint32_t>(to + 4 * i) = value;
    }
  }
}

void Pm4::WriteRegister(uint32_t xcc, uint32_t address, uint32_t value) {
  if (address == kCountingEnable) counting_enabled_ = value & 1;
  if (address == kTracingEnable) tracing_enabled_ = value & 1;
  if (address == kGfxIndex) chip_.gfx_index[xcc] = value;
  chip_.counters.Write(address, value);
  const uint32_t index = chip_.gfx_index[xcc];
  for (uint32_t engine = 0; engine < config().chip.engines; ++engine) {
    if (index & kAllEngines || engine == PlaceOf(xcc, index).engine) {
      chip_.traces[xcc][engine].Write(memory_, address, value);
    }
  }
}

uint32_t Pm4::ReadRegister(uint32_t xcc, uint32_t address) const {
  const Place place = PlaceOf(xcc, chip_.gfx_index[xcc]);
  if (const auto value = chip_.counters.Read(address, place)) return *value;
  return chip_.traces[xcc][place.engine % kMaxEngines].Read(address).value_or(0);
}

void Pm4::EndKernel(uint64_t waves, uint64_t duration_ns) {
  chip_.counters.AddKernel(waves, duration_ns, counting_enabled_);
  chip_.traces[0][0].AddKernel(memory_, waves, tracing_enabled_);
}

}  // namespace vgpu
