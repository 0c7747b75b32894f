#include "log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "clock.h"
#include "device_file.h"

namespace vgpu {

using std::to_string;

LogLine::LogLine(const char* type, const Gpu& gpu, uint64_t queue_id, uint64_t index) : gpu_(gpu) {
  Text("type", type).Number("pid", getpid()).Number("gpu", gpu.index);
  Number("queue", queue_id).Number("index", index);
}

LogLine& LogLine::Raw(std::string_view key, const std::string& json) {
  text_.append(text_.empty() ? "{\"" : ",\"").append(key).append("\":").append(json);
  return *this;
}

LogLine& LogLine::Number(const char* key, uint64_t value) { return Raw(key, to_string(value)); }

LogLine& LogLine::Wide(const char* key, uint64_t value) { return Text(key, to_string(value)); }

LogLine& LogLine::Text(const char* key, std::string_view value) {
  std::string json = "\"";
  for (const unsigned char c : value) {
    if (c < ' ' || c == '"' || c == '\\') {
      char escape[8];
      snprintf(escape, sizeof escape, "\\u%04x", c);
      json += escape;
    } else {
      json += c;
    }
  }
  return Raw(key, json + '"');
}

LogLine& LogLine::Triple(const char* key, uint32_t x, uint32_t y, uint32_t z) {
  return Raw(key, '[' + to_string(x) + ',' + to_string(y) + ',' + to_string(z) + ']');
}

LogLine& LogLine::Time(const std::string& edge, uint64_t monotonic_ns) {
  Wide((edge + "Ns").c_str(), monotonic_ns);
  return Wide((edge + "Tick").c_str(), TickAt(gpu_, monotonic_ns));
}

void Log::Write(const LogLine& line) {
  if (fd_ < 0) {
    fd_ = MoveAside(open(config().log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644));
  }
  const std::string text = line.text_ + "}\n";
  if (write(fd_, text.data(), text.size()) != static_cast<ssize_t>(text.size())) {
    Die("cannot append to %s: %s", config().log_path, strerror(errno));
  }
}

}  // namespace vgpu
