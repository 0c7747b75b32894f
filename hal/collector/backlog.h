#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/shared_memory.h"
#include "collector/packed_records.h"
#include "generated/records.h"

namespace halprof {

// Some of a batch's records.
struct Block {
  Mapping memory;
  size_t used_bytes = 0;
  uint32_t count = 0;
  bool packed = false;  // By a RecordPacker.
};

// Records of one type and one source that will become one chunk.
struct Batch {
  ChunkType type = {};
  uint32_t source = 0;
  uint32_t count = 0;
  uint64_t dropped = 0;
  uint64_t filtered = 0;
  std::vector<Block> blocks;
  std::string heap;

  void CopyRecords(uint8_t* out) const;
};

// Holds what the collector has taken from rings until the session writes it, within a limit on
// memory. What does not fit is counted. The owner does the locking.
//
// A quiet source holds one small block, and each further one is twice as large. Those of the
// largest size are packed, so that a flood takes a tenth of its size (test/bench/record.js).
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

  // Gives up everything appended so far, ordered by type and then source. A batch counts against
  // the limit until it is recycled.
  std::vector<Batch> Cut();
  void Recycle(Batch batch);

 private:
  // What one source has appended of one type since the last cut.
  struct Uncut {
    std::vector<Batch> batches;
    RecordPacker packer;  // Of the last block.
    uint64_t dropped = 0;
    uint64_t filtered = 0;
  };

  // The part of the limit that only clock samples may use.
  size_t ReservedBytes() const;
  // Frees spare blocks until `bytes` more fit within the limit. False if they still do not.
  bool MakeRoom(size_t bytes);
  // Empty if there is no room.
  Mapping NewMemory(ChunkType type, size_t bytes);
  // The last uncut batch, with room for a record in its last block. Null if there is none to be
  // had.
  Batch* OpenBatch(ChunkType type, uint32_t source, Uncut& uncut, size_t incoming_bytes);
  // Adds as many of the records to an open batch as its last block takes, and returns how many.
  uint32_t Fill(Batch& batch, RecordPacker& packer, const uint8_t* records, uint32_t count) const;

  size_t max_bytes_ = 0;
  size_t max_batch_bytes_ = 0;  // Of its records, unpacked.
  size_t max_block_bytes_ = 0;
  size_t ring_bytes_ = 0;
  size_t held_bytes_ = 0;  // The memory of batches and spare blocks.
  size_t uncut_bytes_ = 0;
  size_t reserve_used_ = 0;  // Of ReservedBytes, since the last cut.
  std::map<std::pair<ChunkType, uint32_t>, Uncut> uncut_;
  // Blocks of the largest size, kept because fresh pages cost more than the copy into them.
  std::vector<Mapping> spare_blocks_;
  // AppendWithHeap's record, with its spans moved to their place in the batch's heap.
  std::vector<uint8_t> moved_record_;
};

}  // namespace halprof
