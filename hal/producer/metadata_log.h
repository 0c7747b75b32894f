#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/shared_memory.h"

namespace halprof {

// All the metadata that this process has registered. It is mirrored into shared memory as it is
// appended, so the collector has it even if the process is killed the next moment. The owner does
// the locking.
class MetadataLog {
 public:
  // False if the entries did not fit, and were left out.
  bool Append(std::string_view entries);

  // Makes a new mirror, to be sent as `fd`, and says how many bytes it holds.
  Status Mirror(Descriptor* fd, uint64_t* bytes);
  void DropMirror() { mirror_ = {}; }

 private:
  std::string entries_;
  Mapping mirror_;
};

}  // namespace halprof
