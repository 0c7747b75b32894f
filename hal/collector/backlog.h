#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/shared_memory.h"
#include "generated/records.h"

namespace halprof {

// Records of one type and one source that will become one chunk.
struct Batch {
  ChunkType type = {};
  uint32_t source = 0;
  uint32_t count = 0;
  uint64_t dropped = 0;
  uint64_t filtered = 0;
  Mapping records;
  bool packed = false;  // By PackRecords.
  std::string heap;

  void CopyRecords(uint8_t* out) const;
};

// Holds what the collector has taken from rings until the session writes it, within a limit on
// memory. What does not fit is counted. The owner does the locking.
class Backlog {
 public:
  // Forgets everything.
  void Reset(size_t max_bytes);

  // The memory of all rings, which counts against the same limit as the records held here.
  void set_ring_bytes(size_t bytes) { ring_bytes_ = bytes; }
  size_t ring_bytes() const { return ring_bytes_; }

  // The bytes that are left for more rings or records.
  size_t FreeBytes() const;

  // Bytes that wait for the next Cut.
  size_t uncut_bytes() const { return uncut_bytes_; }

  // Appends records that have no heap.
  void Append(ChunkType type, uint32_t source, const void* records, uint32_t count);
  // Appends one record whose spans count from the start of `heap`.
  void AppendWithHeap(ChunkType type, uint32_t source, const void* record, std::string_view heap);
  // Adds to the counts of lost and filtered records, which take no memory from the limit.
  void Count(ChunkType type, uint32_t source, uint64_t dropped, uint64_t filtered = 0);
  // Frees what `source` has appended since the last cut, and counts it as dropped by `heir`.
  void Release(uint32_t source, uint32_t heir);

  // Makes everything appended so far available to Take, ordered by type and then source.
  void Cut();
  // A batch counts against the limit until it is recycled.
  std::optional<Batch> Take();
  void Recycle(Batch batch);

 private:
  // What one source has appended of one type since the last cut.
  struct Uncut {
    std::vector<Batch> batches;
    uint64_t dropped = 0;
    uint64_t filtered = 0;
  };

  // The part of the limit that only clock samples may use.
  size_t ReservedBytes() const;
  // Frees spare blocks until `bytes` more fit within the limit. False if they still do not.
  bool MakeRoom(size_t bytes);
  // Memory for a batch's records. Empty if there is no room.
  Mapping NewBlock(ChunkType type, size_t bytes);
  // Takes a full batch, and packs it if the session is falling behind.
  void PackIfBehind(Batch& batch);
  void FreeBlock(Mapping block);
  // The last uncut batch if a record fits in it, else a new one, else null.
  Batch* OpenBatch(ChunkType type, uint32_t source, Uncut& uncut, size_t incoming_bytes);

  size_t max_bytes_ = 0;
  size_t max_block_bytes_ = 0;
  size_t ring_bytes_ = 0;
  size_t held_bytes_ = 0;  // The memory of batches and spare blocks.
  size_t uncut_bytes_ = 0;
  size_t reserve_used_ = 0;  // Of ReservedBytes, since the last cut.
  std::map<std::pair<ChunkType, uint32_t>, Uncut> uncut_;
  std::deque<Batch> cut_;
  // Blocks of the largest size, kept because fresh pages cost more than the copy into them.
  std::vector<Mapping> spare_blocks_;
};

}  // namespace halprof
