#include "collector/packed_records.h"

#include <cstring>

namespace halprof {
namespace {

constexpr size_t kMaxWords = 64;

// A bit for each word that differs. Few do, so they are compared two at a time.
uint64_t Differences(const uint8_t* record, const uint8_t* previous, size_t record_bytes) {
  uint64_t mask = 0;
  for (size_t at = 0; at < record_bytes; at += 8) {
    uint64_t a, b;
    std::memcpy(&a, record + at, 8);
    std::memcpy(&b, previous + at, 8);
    const uint64_t low = static_cast<uint32_t>(a ^ b) != 0, high = (a ^ b) >> 32 != 0;
    mask |= (low | high << 1) << (at / 4);
  }
  return mask;
}

}  // namespace

Mapping PackRecords(const uint8_t* records, size_t record_bytes, uint32_t count) {
  if (record_bytes % 8 != 0 || record_bytes > 4 * kMaxWords) return {};
  Mapping packed = Mapping::Anonymous(record_bytes * count / 2);
  if (!packed) return {};
  const uint8_t zeros[4 * kMaxWords] = {};
  const uint8_t* previous = zeros;
  size_t used = 0;
  for (uint32_t i = 0; i < count; ++i, previous = records, records += record_bytes) {
    if (used + sizeof(uint64_t) + record_bytes > packed.size()) return {};
    uint64_t mask = Differences(records, previous, record_bytes);
    std::memcpy(packed.data() + used, &mask, sizeof mask);
    for (used += sizeof mask; mask != 0; mask &= mask - 1, used += 4) {
      std::memcpy(packed.data() + used, records + 4 * __builtin_ctzll(mask), 4);
    }
  }
  packed.Shrink(used);
  return packed;
}

void UnpackRecords(const Mapping& packed, size_t record_bytes, uint32_t count, uint8_t* out) {
  const uint8_t* from = packed.data();
  std::memset(out, 0, record_bytes);
  for (uint32_t i = 0; i < count; ++i, out += record_bytes) {
    if (i > 0) std::memcpy(out, out - record_bytes, record_bytes);
    uint64_t mask;
    std::memcpy(&mask, from, sizeof mask);
    for (from += sizeof mask; mask != 0; mask &= mask - 1, from += 4) {
      std::memcpy(out + 4 * __builtin_ctzll(mask), from, 4);
    }
  }
}

}  // namespace halprof
