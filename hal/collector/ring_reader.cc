#include "collector/ring_reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#include "base/atomic.h"
#include "base/clock.h"
#include "protocol/dispatch_note.h"

namespace halprof {
namespace {

constexpr int64_t kRetireAfterNs = 500 * kMillisecondNs;

// For notes and endings: how many go to the backlog together, how far ahead they are fetched, and
// how often the writer is told that their slots are free.
constexpr uint32_t kSlotsAtOnce = 32, kSlotsAhead = 16, kSlotsPerRelease = 1024;

Status Corrupt(const std::string& how) { return {StatusCode::kDataLoss, "its ring " + how}; }

}  // namespace

RingReader::RingReader(ChunkType type, uint32_t capacity, uint8_t* memory)
    : type_(type), slot_bytes_(ShapeOf(type).size), capacity_(capacity), memory_(memory) {}

RingReader::RingReader(ChunkType type, uint32_t capacity, Mapping mapping)
    : RingReader(type, capacity, mapping.data()) {
  mapping_ = std::move(mapping);
}

const uint8_t* RingReader::Slot(uint32_t position) const {
  return memory_ + sizeof(RingHeader) + size_t{position & (capacity_ - 1)} * slot_bytes_;
}

uint32_t RingReader::Contiguous(uint32_t position, uint32_t count) const {
  return std::min(count, capacity_ - (position & (capacity_ - 1)));
}

void RingReader::CopyOut(uint32_t position, size_t bytes, void* out) const {
  const size_t first = std::min(bytes, size_t{Contiguous(position, capacity_)} * slot_bytes_);
  std::memcpy(out, Slot(position), first);
  std::memcpy(static_cast<uint8_t*>(out) + first, Slot(0), bytes - first);
}

Status RingReader::Drain(uint32_t source, bool last, Backlog& backlog, UnfinishedWork* unfinished) {
  auto& header = *reinterpret_cast<RingHeader*>(memory_);
  // `closed` is read first. The writer stores it after its last position and counts.
  finished_ = LoadAcquire(header.closed) != 0 || last;
  uint32_t end = LoadSeqCst(header.write_position);
  if (last) end = mapping_ ? SealRing(header, end) : SealJavaScriptRing(header);
  if (end - position_ > capacity_) return Corrupt("claims more records than it can hold");

  if (ShapeOf(type_).span_count > 0) {
    if (Status status = DrainWithText(end, source, backlog); !status.ok()) return status;
  } else if (unfinished && type_ == ChunkType::kDispatchEvents) {
    DrainNotesAndEndings<DispatchEvent>(end, source, backlog, *unfinished);
  } else if (unfinished && type_ == ChunkType::kQueueDeviceEvents) {
    DrainNotesAndEndings<QueueDeviceEvent>(end, source, backlog, *unfinished);
  } else {
    DrainPlain(end, source, backlog);
  }
  // Pairs with the writer's load before it reuses the slots.
  StoreRelease(header.read_position, position_);

  const uint32_t dropped = LoadRelaxed(header.dropped);
  const uint32_t filtered = LoadRelaxed(header.filtered);
  if (std::max(dropped - dropped_, filtered - filtered_) > INT32_MAX) {
    return Corrupt("has counts that went back");
  }
  backlog.Count(type_, source, dropped - dropped_, filtered - filtered_);
  dropped_ = dropped;
  filtered_ = filtered;
  return {};
}

void RingReader::RetireIfIdle(int64_t now_ns) {
  if (!mapping_ || capacity_ <= 4 * kFirstRingSlots) return;
  auto& header = *reinterpret_cast<RingHeader*>(memory_);
  if (retired_at_) {
    if (static_cast<int32_t>(position_ - *retired_at_) <= 0) return;
    // The writer could not open a new ring, and uses this one again.
    StoreSeqCst(header.retired, 0);
    retired_at_.reset();
    freed_bytes_ = 0;
  }
  if (std::exchange(idle_position_, position_) != position_ || idle_since_ns_ == 0) {
    idle_since_ns_ = now_ns;
  }
  if (now_ns - idle_since_ns_ < kRetireAfterNs) return;
  StoreSeqCst(header.retired, kRetiring);
  const uint32_t claimed = LoadSeqCst(header.claimed_position);
  retired_at_ = claimed;
  if (claimed - position_ > capacity_) return;
  for (uint32_t at = claimed; at != position_ + capacity_;) {
    const uint32_t count = Contiguous(at, position_ + capacity_ - at);
    const auto offset = static_cast<size_t>(Slot(at) - memory_);
    freed_bytes_ += mapping_.Discard(offset, offset + size_t{count} * slot_bytes_);
    at += count;
  }
  StoreSeqCst(header.retired, kRetired);
}

void RingReader::DrainPlain(uint32_t end, uint32_t source, Backlog& backlog) {
  while (position_ != end) {
    const uint32_t count = Contiguous(position_, end - position_);
    backlog.Append(type_, source, Slot(position_), count);
    position_ += count;
  }
}

template <typename Record>
void RingReader::DrainNotesAndEndings(uint32_t end, uint32_t source, Backlog& backlog,
                                      UnfinishedWork& unfinished) {
  if (position_ == end) return;
  auto& header = *reinterpret_cast<RingHeader*>(memory_);
  std::array<Record, kSlotsAtOnce> records;
  std::array<QueueEvent, kSlotsAtOnce> submissions;
  while (position_ != end) {
    uint32_t record_count = 0, submission_count = 0;
    for (const uint32_t stop = position_ + std::min(end - position_, kSlotsAtOnce);
         position_ != stop; ++position_) {
      Record& record = records[record_count];
      // The writer's core has these lines, and the processor does not fetch ahead across pages.
      for (size_t at = 0; at < sizeof record; at += 64)
        __builtin_prefetch(Slot(position_ + std::min(end - position_ - 1, kSlotsAhead)) + at);
      std::memcpy(&record, Slot(position_), sizeof record);
      const uint64_t tag = record.event_id & kSlotTagMask;
      if (tag == kNoteTag || tag == kEndingTag) record.event_id -= tag;
      if (tag == kNoteTag) {
        if constexpr (std::is_same_v<Record, DispatchEvent>) {
          DispatchNote note;
          std::memcpy(&note, &record, sizeof note);
          record = DispatchOf(note);
          if (note.queue_event_id && makes_queue_events_) {
            submissions[submission_count++] = SubmissionOf(note);
          }
        }
        if (!unfinished.Note(record)) backlog.Count(type_, source, 1);
      } else if (tag != kEndingTag || unfinished.End(record)) {
        ++record_count;
      }
    }
    backlog.Append(type_, source, records.data(), record_count);
    backlog.Append(ChunkType::kQueueEvents, source, submissions.data(), submission_count);
    // A full ring takes milliseconds to drain, and its writer should not outgrow it meanwhile.
    if (position_ % kSlotsPerRelease < kSlotsAtOnce) StoreRelease(header.read_position, position_);
  }
}

Status RingReader::DrainWithText(uint32_t end, uint32_t source, Backlog& backlog) {
  const RecordShape shape = ShapeOf(type_);
  std::string record(slot_bytes_, 0), text;
  while (position_ != end) {
    CopyOut(position_, slot_bytes_, record.data());
    // Spans follow one another from the start of the text. An empty one may be all zeros.
    uint64_t text_bytes = 0;
    for (uint32_t i = 0; i < shape.span_count; ++i) {
      HeapSpan span;
      std::memcpy(&span, &record[shape.span_offsets[i]], sizeof span);
      if (span.offset != text_bytes && (span.offset | span.length) != 0) {
        return Corrupt("has text out of place");
      }
      text_bytes += span.length;
    }
    if (text_bytes > kMaxRingTextBytes) return Corrupt("has text over the limit");
    const uint32_t slots = 1 + SlotsFor(static_cast<uint32_t>(text_bytes), slot_bytes_);
    if (slots > end - position_) return Corrupt("has text past its end");
    text.resize(text_bytes);
    CopyOut(position_ + 1, text_bytes, text.data());
    backlog.AppendWithHeap(type_, source, record.data(), text);
    position_ += slots;
  }
  return {};
}

}  // namespace halprof
