#include "collector/backlog.h"

#include <algorithm>
#include <cstring>

namespace halprof {
namespace {

constexpr size_t kMinBlockBytes = 4 << 10;
constexpr size_t kMaxBlockBytes = 1 << 20;
constexpr size_t kMaxSpareBlocks = 32;

size_t BlockBytesFor(size_t wanted, size_t most) {
  size_t bytes = kMinBlockBytes;
  while (bytes < wanted && bytes * 2 <= most) bytes *= 2;
  return bytes;
}

}  // namespace

void Backlog::Reset(size_t max_bytes) {
  *this = {};
  max_bytes_ = max_bytes;
  max_block_bytes_ = BlockBytesFor(kMaxBlockBytes, max_bytes / 32);
}

bool Backlog::MakeRoom(ChunkType type, size_t bytes) {
  // Without clock samples no other record has a time, so the last part is theirs alone.
  const size_t reserved =
      type == ChunkType::kClockCorrelations ? 0 : std::max(max_bytes_ / 64, 2 * kMinBlockBytes);
  while (held_bytes_ + ring_bytes_ + reserved + bytes > max_bytes_) {
    if (spare_blocks_.empty()) return false;
    held_bytes_ -= spare_blocks_.back().size();
    spare_blocks_.pop_back();
  }
  return true;
}

Batch* Backlog::OpenBatch(ChunkType type, uint32_t source, Stream& stream, size_t incoming_bytes) {
  if (!stream.batches.empty()) {
    Batch& last = stream.batches.back();
    const bool has_room = size_t{last.count + 1} * ShapeOf(type).size <= last.records.size();
    if (has_room && last.heap.size() < max_block_bytes_) return &last;
  }
  // Blocks grow with their stream, so that a quiet one holds little and a busy one makes big
  // chunks.
  size_t bytes = BlockBytesFor(std::max(incoming_bytes, stream.bytes), max_block_bytes_);
  Batch batch;
  if (bytes == max_block_bytes_ && !spare_blocks_.empty()) {
    batch.records = std::move(spare_blocks_.back());
    spare_blocks_.pop_back();
  } else {
    while (bytes >= kMinBlockBytes && !MakeRoom(type, bytes)) bytes /= 2;
    if (bytes >= kMinBlockBytes) batch.records = Mapping::Anonymous(bytes);
    if (!batch.records) return nullptr;
    held_bytes_ += bytes;
  }
  batch.type = type;
  batch.source = source;
  stream.bytes += bytes;
  uncut_bytes_ += bytes;
  return &stream.batches.emplace_back(std::move(batch));
}

void Backlog::Append(ChunkType type, uint32_t source, const void* records, uint32_t count) {
  const size_t size = ShapeOf(type).size;
  const auto* from = static_cast<const uint8_t*>(records);
  Stream& stream = streams_[{type, source}];
  while (count > 0) {
    Batch* batch = OpenBatch(type, source, stream, count * size);
    if (!batch) break;
    const auto room = static_cast<uint32_t>(batch->records.size() / size) - batch->count;
    const uint32_t taken = std::min(room, count);
    std::memcpy(batch->records.data() + batch->count * size, from, taken * size);
    batch->count += taken;
    from += taken * size;
    count -= taken;
  }
  stream.dropped += count;
}

void Backlog::AppendWithHeap(ChunkType type, uint32_t source, const void* record,
                             std::string_view heap) {
  const RecordShape shape = ShapeOf(type);
  Stream& stream = streams_[{type, source}];
  Batch* batch = OpenBatch(type, source, stream, shape.size);
  if (!batch || !MakeRoom(type, heap.size())) {
    ++stream.dropped;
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
  Stream& stream = streams_[{type, source}];
  stream.dropped += dropped;
  stream.filtered += filtered;
}

void Backlog::Cut() {
  for (auto& [key, stream] : streams_) {
    if (stream.batches.empty()) stream.batches.emplace_back();
    Batch& last = stream.batches.back();
    std::tie(last.type, last.source) = key;
    last.dropped = stream.dropped;
    last.filtered = stream.filtered;
    for (Batch& batch : stream.batches) cut_.push_back(std::move(batch));
  }
  streams_.clear();
  uncut_bytes_ = 0;
}

std::optional<Batch> Backlog::Take() {
  if (cut_.empty()) return std::nullopt;
  Batch batch = std::move(cut_.front());
  cut_.pop_front();
  return batch;
}

void Backlog::Recycle(Batch batch) {
  held_bytes_ -= batch.heap.size();
  if (batch.records.size() == max_block_bytes_ && spare_blocks_.size() < kMaxSpareBlocks) {
    spare_blocks_.push_back(std::move(batch.records));
  } else {
    held_bytes_ -= batch.records.size();
  }
}

}  // namespace halprof
