#include "producer/metadata_log.h"

#include <algorithm>
#include <cstring>

#include "producer/control_block.h"

namespace halprof {

bool MetadataLog::Append(std::string_view entries) {
  const size_t at = entries_.size();
  if (at + entries.size() > (mirror_ ? mirror_.size() : kMaxLogBytes)) return false;
  entries_ += entries;
  if (mirror_) {
    std::memcpy(mirror_.data() + at, entries.data(), entries.size());
    StoreRelease(g_control.log_bytes, entries_.size());
  }
  return true;
}

Status MetadataLog::Mirror(Descriptor* fd, uint64_t* bytes) {
  const size_t capacity = std::max(entries_.size(), std::min(kMaxLogBytes, MaxSharedBytes()));
  if (Status status = Mapping::CreateShared("halprof-log", capacity, fd, &mirror_); !status.ok()) {
    return status;
  }
  std::memcpy(mirror_.data(), entries_.data(), entries_.size());
  *bytes = entries_.size();
  return {};
}

}  // namespace halprof
