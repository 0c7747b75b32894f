// The truth about what ran, as JSON lines. docs/virtual-gpu.md lists the fields.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "config.h"

namespace vgpu {

// One line. 64-bit values are strings of digits, so that JavaScript reads them exactly.
class LogLine {
 public:
  LogLine(const char* type, const Gpu& gpu, uint64_t queue_id, uint64_t index);

  LogLine& Number(const char* key, uint64_t value);
  LogLine& Wide(const char* key, uint64_t value);
  LogLine& Text(const char* key, std::string_view value);
  LogLine& Triple(const char* key, uint32_t x, uint32_t y, uint32_t z);
  // Adds `<edge>Ns` and `<edge>Tick`.
  LogLine& Time(const std::string& edge, uint64_t monotonic_ns);

 private:
  friend class Log;
  LogLine& Raw(std::string_view key, const std::string& json);

  const Gpu& gpu_;
  std::string text_;
};

class Log {
 public:
  bool enabled() const { return config().log_path; }
  // One append, so that processes can share the file and a kill loses nothing.
  void Write(const LogLine& line);

 private:
  int fd_ = -1;
};

}  // namespace vgpu
