// A ring carries records of one type from one writer at a time to the collector, for one session.
//
//   | RingHeader | slot 0 | slot 1 | ... | slot capacity-1 |      capacity is a power of two
//
// A slot is the record's struct. A record with text is followed by that text, in as many further
// slots as it fills. src/record/recorder/ring-writer.ts is the writer in TypeScript.
//
// Writer:     fill slots, store write_position, then look at the gate again.
// Collector:  load write_position, copy the slots, store read_position.
//
// When a session ends the collector closes the gate, then reads write_position for the last time.
// A writer that finds the gate closed after its store cannot know whether that read saw its
// record, so both sides call SealRing and the first one decides. All four accesses are
// sequentially consistent, so a writer that finds the gate open is sure to be seen. A native writer
// that need not know only releases its position.
//
// Each atomic access is a call in JavaScript, so that writer makes only one. It advances
// write_position by compare-and-swap, which fails once the collector has called SealJavaScriptRing.
//
// A native ring that grew for a burst is retired once it is idle, so that others can have the
// memory. The collector stores `retired`, then loads `claimed_position` and frees all slots but
// those up to it. The writer stores `claimed_position`, then loads `retired`, and on finding it set
// opens a new ring. Again all four accesses are sequentially consistent. A writer that has no
// descriptor for a new ring may go on once the freeing is done, and the collector then clears
// `retired`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "generated/protocol.h"
#include "generated/records.h"

namespace halprof {

constexpr uint32_t kMinRingSlots = 16;
// A native writer's first ring, where memory is plentiful. Most writers never need more.
constexpr uint32_t kFirstRingSlots = 256;

// RingHeader::retired.
constexpr uint32_t kRetiring = 1, kRetired = 2;

// What the HSA tool times takes two slots, which the collector joins into one record. The top byte
// of `event_id` tells them from each other and from a whole record.
//
//   note     at submission: a DispatchNote, or any other record with no ticks
//   ending   only `event_id`, the ticks and a dispatch's `flaw`. The rest of the slot is stale.
constexpr uint64_t kSlotTagMask = uint64_t{0xFF} << 56;
constexpr uint64_t kNoteTag = uint64_t{0xF1} << 56;
constexpr uint64_t kEndingTag = uint64_t{0xF2} << 56;

constexpr size_t RingBytes(ChunkType type, uint32_t capacity) {
  return sizeof(RingHeader) + size_t{capacity} * ShapeOf(type).size;
}

constexpr uint32_t SlotsFor(uint32_t bytes, uint32_t slot_bytes) {
  return (bytes + slot_bytes - 1) / slot_bytes;
}

// Proposes `position` as the ring's last, and returns the one agreed. Only 31 bits are stored,
// which is enough because the two proposals are less than a capacity apart.
inline uint32_t SealRing(RingHeader& header, uint32_t position) {
  uint32_t sealed = 0;
  if (__atomic_compare_exchange_n(&header.final_position, &sealed, position << 1 | 1, false,
                                  __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    return position;
  }
  return position + (static_cast<int32_t>((sealed & ~1u) - (position << 1)) >> 1);
}

// Returns the ring's last position, and leaves one in its place that the writer does not expect.
inline uint32_t SealJavaScriptRing(RingHeader& header) {
  return __atomic_fetch_xor(&header.write_position, 1u << 31, __ATOMIC_SEQ_CST);
}

}  // namespace halprof
