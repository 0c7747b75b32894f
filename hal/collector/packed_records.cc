#include "collector/packed_records.h"

#include <cstring>
#include <iterator>

namespace halprof {
namespace {

constexpr uint8_t kNewMask = 1, kWide = 2;

using FourWords = uint32_t __attribute__((vector_size(16)));

template <typename T>
T Load(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
uint8_t* Store(T value, uint8_t* to) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

uint32_t AnyOf(FourWords words) { return words[0] | words[1] | words[2] | words[3]; }

template <typename Difference>
uint8_t* StoreDifferences(const uint8_t* all, uint64_t mask, uint8_t* out) {
  for (; mask != 0; mask &= mask - 1)
    out = Store(static_cast<Difference>(Load<int32_t>(all + 4 * __builtin_ctzll(mask))), out);
  return out;
}

// Adds to the `latest` words, and writes those that changed into `record` too.
template <typename Difference>
const uint8_t* AddDifferences(const uint8_t* packed, uint64_t mask, uint32_t* latest,
                              uint8_t* record) {
  for (; mask != 0; mask &= mask - 1, packed += sizeof(Difference)) {
    const int word = __builtin_ctzll(mask);
    Store(latest[word] += static_cast<uint32_t>(Load<Difference>(packed)), record + 4 * word);
  }
  return packed;
}

}  // namespace

size_t RecordPacker::Pack(const uint8_t* record, size_t record_bytes, uint8_t* out) {
  uint8_t differences[kMaxRecordBytes];
  uint64_t mask = 0;
  FourWords wide = {};
  // A lane has 32 bits, so each half of the mask is found in its turn.
  for (size_t at = 0, half = 0; at < record_bytes; ++half) {
    FourWords found = {};
    for (FourWords bits = {1, 2, 4, 8}; at < record_bytes && bits[0] != 0; at += 16, bits <<= 4) {
      const FourWords words = at + 16 <= record_bytes ? Load<FourWords>(record + at)
                                                      : FourWords{Load<uint32_t>(record + at),
                                                                  Load<uint32_t>(record + at + 4)};
      const FourWords difference = words - Load<FourWords>(previous_ + at);
      Store(words, previous_ + at);
      Store(difference, differences + at);
      found |= bits & reinterpret_cast<FourWords>(difference != 0);
      wide |= (difference + 0x8000) >> 16;
    }
    mask |= uint64_t{AnyOf(found)} << 32 * half;
  }
  const uint8_t flags = (mask != mask_ ? kNewMask : 0) | (AnyOf(wide) ? kWide : 0);
  uint8_t* end = Store(flags, out);
  if (flags & kNewMask) end = Store(mask_ = mask, end);
  end = flags & kWide ? StoreDifferences<int32_t>(differences, mask, end)
                      : StoreDifferences<int16_t>(differences, mask, end);
  return static_cast<size_t>(end - out);
}

void UnpackRecords(const uint8_t* packed, size_t record_bytes, uint32_t count, uint8_t* out) {
  // `unchanged` is right but for the words of the mask. Copying `latest` in its place would stall
  // on the stores that have just been made to that.
  uint32_t latest[RecordPacker::kMaxRecordBytes / 4] = {}, unchanged[std::size(latest)] = {};
  uint64_t mask = 0;
  for (uint32_t i = 0; i < count; ++i, out += record_bytes) {
    const uint8_t flags = *packed++;
    if (flags & kNewMask) {
      mask = Load<uint64_t>(packed);
      packed += sizeof mask;
      std::memcpy(unchanged, latest, record_bytes);
    }
    std::memcpy(out, unchanged, record_bytes);
    packed = flags & kWide ? AddDifferences<int32_t>(packed, mask, latest, out)
                           : AddDifferences<int16_t>(packed, mask, latest, out);
  }
}

}  // namespace halprof
