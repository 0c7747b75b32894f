#include "collector/backlog.h"

#include <algorithm>
#include <cstring>

#include "collector/packed_records.h"
#include "protocol/control.h"

namespace halprof {
namespace {

constexpr size_t kMinBlockBytes = 4 << 10;
constexpr size_t kMaxBlockBytes = 1 << 20;
constexpr size_t kMaxSpareBlocks = 32;
// A session that keeps up holds less than this.
constexpr size_t kBehindBytes = 8 << 20;

size_t BlockBytesFor(size_t wanted, size_t most) {
  size_t bytes = kMinBlockBytes;
  while (bytes < wanted && bytes * 2 <= most) bytes *= 2;
  return bytes;
}

}  // namespace

void Batch::CopyRecords(uint8_t* out) const {
  if (count == 0) return;
  const size_t size = ShapeOf(type).size;
  if (packed) return UnpackRecords(records, size, count, out);
  std::memcpy(out, records.data(), size * count);
}

void Backlog::Reset(size_t max_bytes) {
  *this = {};
  max_bytes_ = max_bytes;
  max_block_bytes_ = BlockBytesFor(kMaxBlockBytes, max_bytes / 32);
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

Mapping Backlog::NewBlock(ChunkType type, size_t bytes) {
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

void Backlog::FreeBlock(Mapping block) {
  if (block.size() == max_block_bytes_ && spare_blocks_.size() < kMaxSpareBlocks) {
    spare_blocks_.push_back(std::move(block));
  } else {
    held_bytes_ -= block.size();
  }
}

void Backlog::PackIfBehind(Batch& batch) {
  if (held_bytes_ - spare_blocks_.size() * max_block_bytes_ < kBehindBytes) return;
  if (!MakeRoom(batch.records.size() / 2)) return;
  Mapping packed = PackRecords(batch.records.data(), ShapeOf(batch.type).size, batch.count);
  if (!packed) return;
  held_bytes_ += packed.size();
  uncut_bytes_ -= batch.records.size() - packed.size();
  batch.packed = true;
  FreeBlock(std::exchange(batch.records, std::move(packed)));
}

Batch* Backlog::OpenBatch(ChunkType type, uint32_t source, Uncut& uncut, size_t incoming_bytes) {
  Batch* last = uncut.batches.empty() ? nullptr : &uncut.batches.back();
  if (last && (last->packed || last->heap.size() >= max_block_bytes_)) last = nullptr;
  const size_t used = last ? size_t{last->count} * ShapeOf(type).size : 0;
  if (last && used + ShapeOf(type).size <= last->records.size()) return last;

  // A batch moves to ever larger blocks, so that a quiet source holds little and a flush is still
  // one chunk, which compresses far better than several.
  if (last && last->records.size() < max_block_bytes_) {
    if (Mapping block = NewBlock(type, BlockBytesFor(used + incoming_bytes, max_block_bytes_))) {
      std::memcpy(block.data(), last->records.data(), used);
      uncut_bytes_ += block.size() - last->records.size();
      held_bytes_ -= last->records.size();
      last->records = std::move(block);
      return last;
    }
  }
  if (last) PackIfBehind(*last);
  Batch batch;
  const size_t wanted = uncut.batches.empty() ? incoming_bytes : max_block_bytes_;
  for (size_t bytes = BlockBytesFor(wanted, max_block_bytes_); !batch.records; bytes /= 2) {
    if (bytes < kMinBlockBytes) return nullptr;
    batch.records = NewBlock(type, bytes);
  }
  batch.type = type;
  batch.source = source;
  uncut_bytes_ += batch.records.size();
  return &uncut.batches.emplace_back(std::move(batch));
}

void Backlog::Append(ChunkType type, uint32_t source, const void* records, uint32_t count) {
  const size_t size = ShapeOf(type).size;
  const auto* from = static_cast<const uint8_t*>(records);
  Uncut& uncut = uncut_[{type, source}];
  while (count > 0) {
    Batch* batch = OpenBatch(type, source, uncut, count * size);
    if (!batch) break;
    const auto room = static_cast<uint32_t>(batch->records.size() / size) - batch->count;
    const uint32_t taken = std::min(room, count);
    std::memcpy(batch->records.data() + batch->count * size, from, taken * size);
    batch->count += taken;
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
  uint8_t* copy = batch->records.data() + size_t{batch->count++} * shape.size;
  std::memcpy(copy, record, shape.size);
  for (uint32_t i = 0; i < shape.span_count; ++i) {
    reinterpret_cast<HeapSpan*>(copy + shape.span_offsets[i])->offset +=
        static_cast<uint32_t>(batch->heap.size());
  }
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
      uncut_bytes_ -= batch.records.size() + batch.heap.size();
      Recycle(std::move(batch));
    }
    Count(type, heir, uncut.dropped, uncut.filtered);
  }
}

void Backlog::Cut() {
  for (auto& [key, uncut] : uncut_) {
    if (uncut.batches.empty()) uncut.batches.emplace_back();
    Batch& last = uncut.batches.back();
    std::tie(last.type, last.source) = key;
    last.dropped = uncut.dropped;
    last.filtered = uncut.filtered;
    for (Batch& batch : uncut.batches) cut_.push_back(std::move(batch));
  }
  uncut_.clear();
  uncut_bytes_ = reserve_used_ = 0;
}

std::optional<Batch> Backlog::Take() {
  if (cut_.empty()) return std::nullopt;
  Batch batch = std::move(cut_.front());
  cut_.pop_front();
  return batch;
}

void Backlog::Recycle(Batch batch) {
  held_bytes_ -= batch.heap.size();
  FreeBlock(std::move(batch.records));
}

}  // namespace halprof
