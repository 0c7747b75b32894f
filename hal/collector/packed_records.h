// Records in less memory. Most 32-bit words of a record repeat those of the one before, and the
// rest are close to them. So each is kept as its differences, and the first follows one of zeros:
//
//   | flags | 64-bit mask of the words that differ, if that has changed | 16 or 32 bits for each |
#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof {

class RecordPacker {
 public:
  static constexpr size_t kMaxRecordBytes = 256;

  static bool CanPack(size_t record_bytes) {
    return record_bytes % 8 == 0 && record_bytes <= kMaxRecordBytes;
  }
  // The most that one record can take.
  static size_t MaxPackedBytes(size_t record_bytes) { return 1 + sizeof mask_ + record_bytes; }

  // Writes the next record to `out`, and returns how many bytes that took. All have the same size.
  // It reads `record` once, so that may be memory that another process can change.
  size_t Pack(const uint8_t* record, size_t record_bytes, uint8_t* out);

 private:
  uint8_t previous_[kMaxRecordBytes] = {};
  uint64_t mask_ = 0;
};

// Undoes what one RecordPacker wrote.
void UnpackRecords(const uint8_t* packed, size_t record_bytes, uint32_t count, uint8_t* out);

}  // namespace halprof
