// One shader engine's thread trace. It holds lines of text in place of AMD's tokens: one for each
// marker word and one for each wave, each filling a 32-byte unit.
#pragma once
#include <cstdint>
#include <map>
#include <optional>

#include "memory.h"

namespace vgpu {

class ThreadTrace {
 public:
  // Both ignore a register that is not the trace's.
  void Write(const Memory& memory, uint32_t address, uint32_t value);
  std::optional<uint32_t> Read(uint32_t address) const;

  void AddKernel(const Memory& memory, uint64_t waves, bool queue_enabled);

 private:
  uint32_t Register(uint32_t address) const;
  uint64_t Base() const;
  uint64_t Capacity() const;
  bool IsOn() const;
  void Append(const Memory& memory, const char* what, uint64_t value);

  std::map<uint32_t, uint32_t> registers_;
  uint64_t used_bytes_ = 0;
};

}  // namespace vgpu
