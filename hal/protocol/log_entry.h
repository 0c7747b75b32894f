#pragma once

#include <string>
#include <string_view>

#include "generated/records.h"

namespace halprof {

// Collects the variable-length fields of one record.
class Heap {
 public:
  HeapSpan Add(std::string_view value) {
    const HeapSpan span = {static_cast<uint32_t>(bytes_.size()),
                           static_cast<uint32_t>(value.size())};
    bytes_ += value;
    return span;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// One entry of a metadata log, with its padding.
template <typename Record>
std::string EncodeLogEntry(ChunkType type, const Record& record, const Heap& heap = {}) {
  const LogEntry header = {static_cast<uint32_t>(type),
                           static_cast<uint32_t>(sizeof record + heap.bytes().size())};
  std::string entry(BytesOf(header));
  entry.append(BytesOf(record)).append(heap.bytes());
  entry.resize((entry.size() + 7) & ~size_t{7});
  return entry;
}

}  // namespace halprof
