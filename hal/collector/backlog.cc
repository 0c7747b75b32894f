#include "collector/backlog.h"

#include <algorithm>
#include <cstring>

#include "protocol/control.h"

namespace halprof {
namespace {

constexpr size_t kMinBlockBytes = 4 << 10;
// The largest size of block, unless the limit is very small or very large.
constexpr size_t kUsualBlockBytes = 64 << 10;
constexpr size_t kMaxBatchBytes = 1 << 20;
// Each block is a mapping, and Linux gives a process 65,530 of those.
constexpr size_t kMaxBlocks = 1 << 14;
constexpr size_t kMaxSpareBytes = 2 << 20;

size_t BlockBytesFor(size_t wanted, size_t most) {
  size_t bytes = kMinBlockBytes;
  while (bytes < wanted && bytes * 2 <= most) bytes *= 2;
  return bytes;
}

// How many more records are sure to fit.
size_t RoomIn(const Block& block, size_t record_bytes) {
  return (block.memory.size() - block.used_bytes) /
         (block.packed ? RecordPacker::MaxPackedBytes(record_bytes) : record_bytes);
}

}  // namespace

void Batch::CopyRecords(uint8_t* out) const {
  const size_t size = ShapeOf(type).size;
  for (const Block& block : blocks) {
    if (block.packed) {
      UnpackRecords(block.memory.data(), size, block.count, out);
    } else {
      std::memcpy(out, block.memory.data(), block.used_bytes);
    }
    out += size * block.count;
  }
}

void Backlog::Reset(size_t max_bytes) {
  *this = {};
  max_bytes_ = max_bytes;
  max_batch_bytes_ = BlockBytesFor(kMaxBatchBytes, max_bytes / 32);
  max_block_bytes_ =
      BlockBytesFor(std::max(kUsualBlockBytes, max_bytes / kMaxBlocks), max_batch_bytes_);
}

// Without clock samples no other record has a time, so the last of the memory is theirs alone.
size_t Backlog::ReservedBytes() const { return std::max(max_bytes_ / 64, 2 * kMinBlockBytes); }

size_t Backlog::FreeBytes() const {
  const size_t taken =
      held_bytes_ - spare_blocks_.size() * max_block_bytes_ + ring_bytes_ + ReservedBytes();
  return max_bytes_ - std::min(max_bytes_, taken);
}

bool Backlog::MakeRoom(size_t bytes) {
  while (held_bytes_ + ring_bytes_ + ReservedBytes() + bytes > max_bytes_) {
    if (spare_blocks_.empty()) return false;
    held_bytes_ -= spare_blocks_.back().size();
    spare_blocks_.pop_back();
  }
  return true;
}

Mapping Backlog::NewMemory(ChunkType type, size_t bytes) {
  Mapping block;
  if (bytes == max_block_bytes_ && !spare_blocks_.empty()) {
    block = std::move(spare_blocks_.back());
    spare_blocks_.pop_back();
    return block;
  }
  if (!MakeRoom(bytes)) {
    if (type != ChunkType::kClockCorrelations || reserve_used_ + bytes > ReservedBytes()) return {};
    reserve_used_ += bytes;
  }
  block = Mapping::Anonymous(bytes);
  held_bytes_ += block.size();
  return block;
}

Batch* Backlog::OpenBatch(ChunkType type, uint32_t source, Uncut& uncut, size_t incoming_bytes) {
  const size_t size = ShapeOf(type).size;
  Batch* last = uncut.batches.empty() ? nullptr : &uncut.batches.back();
  const bool open =
      last && (last->count + 1) * size <= max_batch_bytes_ && last->heap.size() < max_batch_bytes_;
  if (open && RoomIn(last->blocks.back(), size) > 0) return last;

  const size_t wanted = std::max(incoming_bytes, last ? 2 * last->blocks.back().memory.size() : 0);
  Block block;
  for (size_t bytes = BlockBytesFor(wanted, max_block_bytes_); !block.memory; bytes /= 2) {
    if (bytes < kMinBlockBytes) return nullptr;
    block.memory = NewMemory(type, bytes);
  }
  block.packed = block.memory.size() >= kUsualBlockBytes && RecordPacker::CanPack(size);
  uncut.packer = {};
  uncut_bytes_ += block.memory.size();
  Batch& batch = open ? *last : uncut.batches.emplace_back();
  batch.type = type;
  batch.source = source;
  batch.blocks.push_back(std::move(block));
  return &batch;
}

uint32_t Backlog::Fill(Batch& batch, RecordPacker& packer, const uint8_t* records,
                       uint32_t count) const {
  const size_t size = ShapeOf(batch.type).size;
  Block& block = batch.blocks.back();
  count = static_cast<uint32_t>(
      std::min({size_t{count}, RoomIn(block, size), max_batch_bytes_ / size - batch.count}));
  uint8_t* out = block.memory.data() + block.used_bytes;
  if (block.packed) {
    for (uint32_t i = 0; i < count; ++i) out += packer.Pack(records + i * size, size, out);
  } else {
    out = std::copy_n(records, count * size, out);
  }
  block.used_bytes = static_cast<size_t>(out - block.memory.data());
  block.count += count;
  batch.count += count;
  return count;
}

void Backlog::Append(ChunkType type, uint32_t source, const void* records, uint32_t count) {
  if (count == 0) return;
  const size_t size = ShapeOf(type).size;
  const auto* from = static_cast<const uint8_t*>(records);
  Uncut& uncut = uncut_[{type, source}];
  while (count > 0) {
    Batch* batch = OpenBatch(type, source, uncut, count * size);
    if (!batch) break;
    const uint32_t taken = Fill(*batch, uncut.packer, from, count);
    from += taken * size;
    count -= taken;
  }
  uncut.dropped += count;
}

void Backlog::AppendWithHeap(ChunkType type, uint32_t source, const void* record,
                             std::string_view heap) {
  const RecordShape shape = ShapeOf(type);
  Uncut& uncut = uncut_[{type, source}];
  Batch* batch = OpenBatch(type, source, uncut, shape.size);
  if (!batch || (!heap.empty() && !MakeRoom(heap.size()))) {
    ++uncut.dropped;
    return;
  }
  const auto* bytes = static_cast<const uint8_t*>(record);
  moved_record_.assign(bytes, bytes + shape.size);
  for (uint32_t i = 0; i < shape.span_count; ++i) {
    reinterpret_cast<HeapSpan*>(&moved_record_[shape.span_offsets[i]])->offset +=
        static_cast<uint32_t>(batch->heap.size());
  }
  Fill(*batch, uncut.packer, moved_record_.data(), 1);
  batch->heap += heap;
  held_bytes_ += heap.size();
  uncut_bytes_ += heap.size();
}

void Backlog::Count(ChunkType type, uint32_t source, uint64_t dropped, uint64_t filtered) {
  if (dropped == 0 && filtered == 0) return;
  Uncut& uncut = uncut_[{type, source}];
  uncut.dropped += dropped;
  uncut.filtered += filtered;
}

void Backlog::Release(uint32_t source, uint32_t heir) {
  for (size_t index = 0; index < kChunkTypeLimit; ++index) {
    const auto type = static_cast<ChunkType>(index);
    auto entry = uncut_.extract({type, source});
    if (!entry) continue;
    Uncut& uncut = entry.mapped();
    for (Batch& batch : uncut.batches) {
      uncut.dropped += batch.count;
      uncut_bytes_ -= batch.heap.size();
      for (const Block& block : batch.blocks) uncut_bytes_ -= block.memory.size();
      Recycle(std::move(batch));
    }
    Count(type, heir, uncut.dropped, uncut.filtered);
  }
}

std::vector<Batch> Backlog::Cut() {
  std::vector<Batch> cut;
  for (auto& [key, uncut] : uncut_) {
    if (uncut.batches.empty()) uncut.batches.emplace_back();
    Batch& last = uncut.batches.back();
    std::tie(last.type, last.source) = key;
    last.dropped = uncut.dropped;
    last.filtered = uncut.filtered;
    for (Batch& batch : uncut.batches) cut.push_back(std::move(batch));
  }
  uncut_.clear();
  uncut_bytes_ = reserve_used_ = 0;
  return cut;
}

void Backlog::Recycle(Batch batch) {
  held_bytes_ -= batch.heap.size();
  for (Block& block : batch.blocks) {
    const size_t bytes = block.memory.size();
    if (bytes == max_block_bytes_ && spare_blocks_.size() * bytes < kMaxSpareBytes) {
      spare_blocks_.push_back(std::move(block.memory));
    } else {
      held_bytes_ -= bytes;
    }
  }
}

}  // namespace halprof
