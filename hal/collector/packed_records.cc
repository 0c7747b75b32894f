#include "collector/packed_records.h"

#include <algorithm>
#include <cstring>

namespace halprof {
namespace {

using FourWords = uint32_t __attribute__((vector_size(16)));

// A bit for each of up to 32 words that differs. It reads on to a multiple of 16 bytes.
uint32_t Differences(const uint8_t* record, const uint8_t* previous, size_t bytes) {
  FourWords found = {}, bits = {1, 2, 4, 8};
  for (size_t at = 0; at < bytes; at += sizeof(FourWords), bits <<= 4) {
    FourWords a, b;
    std::memcpy(&a, record + at, sizeof a);
    std::memcpy(&b, previous + at, sizeof b);
    found |= bits & reinterpret_cast<FourWords>(a != b);
  }
  return found[0] | found[1] | found[2] | found[3];
}

}  // namespace

size_t RecordPacker::Pack(const uint8_t* record, size_t record_bytes, uint8_t* out) {
  constexpr size_t kHalf = kMaxRecordBytes / 2;
  const uint8_t* previous = copies_[latest_];
  latest_ = !latest_;
  const auto* copy = static_cast<uint8_t*>(std::memcpy(copies_[latest_], record, record_bytes));
  uint64_t mask = Differences(copy, previous, std::min(record_bytes, kHalf));
  if (record_bytes > kHalf) {
    mask |= uint64_t{Differences(copy + kHalf, previous + kHalf, record_bytes - kHalf)} << 32;
  }
  std::memcpy(out, &mask, sizeof mask);
  size_t used = sizeof mask;
  for (; mask != 0; mask &= mask - 1, used += 4) {
    std::memcpy(out + used, copy + 4 * __builtin_ctzll(mask), 4);
  }
  return used;
}

void UnpackRecords(const uint8_t* packed, size_t record_bytes, uint32_t count, uint8_t* out) {
  for (uint32_t i = 0; i < count; ++i, out += record_bytes) {
    i > 0 ? std::memcpy(out, out - record_bytes, record_bytes) : std::memset(out, 0, record_bytes);
    uint64_t mask;
    std::memcpy(&mask, packed, sizeof mask);
    for (packed += sizeof mask; mask != 0; mask &= mask - 1, packed += 4) {
      std::memcpy(out + 4 * __builtin_ctzll(mask), packed, 4);
    }
  }
}

}  // namespace halprof
