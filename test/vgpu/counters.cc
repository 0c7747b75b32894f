#include "counters.h"

#include <algorithm>

#include "clock.h"

namespace vgpu {
namespace {

constexpr uint32_t kCounterControl = 0xD808, kSampleBit = 1 << 10;
constexpr uint32_t kFirstSelect = 0xD800, kLastSelect = 0xDBFF;

// The counters run at 1 GHz, so a cycle is a nanosecond.
constexpr uint32_t kGrbmCount = 0, kSqBusyCycles = 3, kSqWaves = 4;

// One instance's part of a total that is spread evenly.
uint64_t ShareOf(uint64_t total, uint32_t index, uint32_t count) {
  if (index >= count) Die("a counter was read from instance %u of %u", index, count);
  return total / count + (index < total % count);
}

}  // namespace

void Counters::Write(uint32_t address, uint32_t value) {
  if (address == kCounterControl) return Control(value);
  if (address >= kFirstSelect && address <= kLastSelect) selects_[address] = value;
}

void Counters::Control(uint32_t value) {
  const uint64_t now_ns = NowNs();
  if (counting_since_ns_) live_.elapsed_ns += now_ns - *counting_since_ns_;
  counting_since_ns_.reset();
  if ((value & 0xf) == 0) live_ = sampled_ = {};
  if ((value & 0xf) == 1) counting_since_ns_ = now_ns;
  if (value & kSampleBit) sampled_ = live_;
}

void Counters::AddKernel(uint64_t waves, uint64_t duration_ns, bool queue_enabled) {
  if (!counting_since_ns_) return;
  live_.busy_ns += duration_ns;
  live_.waves += waves;
  if (!queue_enabled) return;
  live_.enabled_busy_ns += duration_ns;
  live_.enabled_waves += waves;
  live_.enabled_wave_ns +=
      std::min<uint64_t>(waves, 32 * config().chip.compute_units) * duration_ns;
}

std::optional<uint32_t> Counters::Read(uint32_t address, const Place& place) const {
  const auto read = [&](Block block, uint32_t select, uint32_t half) -> uint32_t {
    const auto found = selects_.find(select);
    if (found == selects_.end()) Die("counter register %#x was read with no event", address);
    return ValueOf(block, found->second & (block == kSq ? 0x1ff : 0x3ff), place) >> 32 * half;
  };
  const uint32_t slot = (address & 0x1f) / 2, half = address & 1;
  if (address == 0xD040 || address == 0xD041) return read(kGrbm, 0xD840, half);
  if (address == 0xD043 || address == 0xD044) return read(kGrbm, 0xD841, !half);
  if (address >= 0xD1C0 && address < 0xD1E0) {
    return read(kSq, 0xD9C0 + slot * (config().chip.gfx11() ? 2 : 1), half);
  }
  if (address >= 0xD2C0 && address < 0xD2C4) return read(kTa, 0xDAC0 + 2 * slot, half);
  constexpr uint32_t kL2Selects[] = {0xDB80, 0xDB82, 0xDB84, 0xDB85};
  if (address >= 0xD380 && address < 0xD388) return read(kL2, kL2Selects[slot], half);
  return std::nullopt;
}

uint64_t Counters::ShaderTotal(uint32_t event) const {
  const Chip& chip = config().chip;
  if (event == kSqWaves) return sampled_.enabled_waves;
  if (event == chip.wave_cycles_event) return sampled_.enabled_wave_ns / (chip.gfx11() ? 1 : 4);
  return sampled_.enabled_waves * event;
}

uint64_t Counters::ValueOf(Block block, uint32_t event, const Place& place) const {
  const Chip& chip = config().chip;
  if (block == kGrbm) return event == kGrbmCount ? sampled_.elapsed_ns : sampled_.busy_ns;
  if (block == kTa) return sampled_.busy_ns / (2 + place.instance);
  if (block == kL2) {
    // Of the requests to memory, the events for one size count none, save gfx11's for 64 bytes.
    const bool sized = chip.gfx11() ? event == 85 || event == 99 || event == 101 || event == 102
                                    : event == 27 || event == 39 || event == 56;
    return ShareOf(sized ? 0 : sampled_.waves * event,
                   place.xcc * chip.l2_instances + place.instance, chip.xccs * chip.l2_instances);
  }
  if (event == kSqBusyCycles) return sampled_.enabled_busy_ns;
  if (!chip.gfx11()) {
    return ShareOf(ShaderTotal(event), place.xcc * chip.engines + place.engine,
                   chip.xccs * chip.engines);
  }
  const uint32_t per_array = chip.compute_units / 2 / chip.engines / 2;
  const uint32_t index = (place.engine * 2 + place.array) * per_array + (place.instance >> 2);
  return static_cast<uint32_t>(ShareOf(ShaderTotal(event), index, chip.compute_units / 2));
}

}  // namespace vgpu
