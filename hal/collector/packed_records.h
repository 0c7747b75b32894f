// Records in less memory. Most words of a record repeat those of the one before, so each is kept as
// a 64-bit mask of the words that differ, and then those words. The first follows one of zeros.
#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof {

class RecordPacker {
 public:
  static constexpr size_t kMaxRecordBytes = 256;

  static bool CanPack(size_t record_bytes) {
    return record_bytes % 4 == 0 && record_bytes <= kMaxRecordBytes;
  }
  // The most that one record can take.
  static size_t MaxPackedBytes(size_t record_bytes) { return sizeof(uint64_t) + record_bytes; }

  // Writes the next record to `out`, and returns how many bytes that took. All have the same size.
  // It reads `record` once, so that may be memory that another process can change.
  size_t Pack(const uint8_t* record, size_t record_bytes, uint8_t* out);

 private:
  // The latest record and the one before, by turns, with zeros after each.
  alignas(64) uint8_t copies_[2][kMaxRecordBytes] = {};
  bool latest_ = false;
};

// Undoes what one RecordPacker wrote.
void UnpackRecords(const uint8_t* packed, size_t record_bytes, uint32_t count, uint8_t* out);

}  // namespace halprof
