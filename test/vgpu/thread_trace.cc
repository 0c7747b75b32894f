#include "thread_trace.h"

#include <cinttypes>
#include <cstdio>

#include "config.h"

namespace vgpu {
namespace {

constexpr uint64_t kUnitBytes = 32;
constexpr uint32_t kMarker = 0xC342;
enum Gfx9Trace : uint32_t {
  kGfx9Base = 0xC330,
  kGfx9Size = 0xC331,
  kGfx9Mode = 0xC336,
  kGfx9BaseHigh = 0xC337,
  kGfx9Pointer = 0xC339,
  kGfx9Status = 0xC33A,
};
enum Gfx11Trace : uint32_t {
  kGfx11Base = 0xD9E8,
  kGfx11Size = 0xD9E9,
  kGfx11Control = 0xD9EC,
  kGfx11Tokens = 0xD9EE,
  kGfx11Pointer = 0xD9EF,
  kGfx11Status = 0xD9F4,
};

}  // namespace

uint32_t ThreadTrace::Register(uint32_t address) const {
  const auto found = registers_.find(address);
  return found == registers_.end() ? 0 : found->second;
}

uint64_t ThreadTrace::Base() const {
  const bool gfx11 = config().chip.gfx11();
  const uint64_t high = Register(gfx11 ? uint32_t{kGfx11Size} : kGfx9BaseHigh) & 0xf;
  return (high << 32 | Register(gfx11 ? uint32_t{kGfx11Base} : kGfx9Base)) << 12;
}

uint64_t ThreadTrace::Capacity() const {
  return uint64_t{config().chip.gfx11() ? Register(kGfx11Size) >> 8 : Register(kGfx9Size)} << 12;
}

bool ThreadTrace::IsOn() const {
  if (!config().chip.gfx11()) return Register(kGfx9Mode) >> 21 & 1;
  return Register(kGfx11Control) & 1 && (Register(kGfx11Tokens) & 0x7ff) != 0x7ff;
}

void ThreadTrace::Write(const Memory& memory, uint32_t address, uint32_t value) {
  if (address == kMarker) return Append(memory, "marker", value);
  registers_[address] = value;
  if (address == (config().chip.gfx11() ? uint32_t{kGfx11Base} : kGfx9Base)) used_bytes_ = 0;
}

std::optional<uint32_t> ThreadTrace::Read(uint32_t address) const {
  if (config().chip.gfx11()) {
    if (address == kGfx11Pointer) return (Base() + used_bytes_) / kUnitBytes & 0x1fffffff;
    if (address == kGfx11Status) return 0;
  } else {
    if (address == kGfx9Pointer) return used_bytes_ / kUnitBytes;
    if (address == kGfx9Status) return uint32_t{used_bytes_ && used_bytes_ == Capacity()} << 31;
  }
  return std::nullopt;
}

void ThreadTrace::AddKernel(const Memory& memory, uint64_t waves, bool queue_enabled) {
  if (!IsOn() || (config().chip.gfx11() && !queue_enabled)) return;
  for (uint64_t wave = 0; wave < waves && used_bytes_ < Capacity(); ++wave) {
    Append(memory, "wave", wave);
  }
}

void ThreadTrace::Append(const Memory& memory, const char* what, uint64_t value) {
  if (!IsOn() || used_bytes_ >= Capacity()) return;
  char line[kUnitBytes + 1];
  snprintf(line, sizeof line, "%-10s %20" PRIu64 "\n", what, value);
  memcpy(memory.At<char>(Base() + used_bytes_, kUnitBytes), line, kUnitBytes);
  used_bytes_ += kUnitBytes;
}

}  // namespace vgpu
