// The memory that a native producer shares with the collector, apart from its rings: a control
// block, and a metadata log (LogEntry after LogEntry) that only grows, so that every session can
// read it from the start. The collector trusts none of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "generated/protocol.h"
#include "generated/records.h"

namespace halprof {

constexpr size_t kChunkTypeLimit = sizeof(Gate::epochs) / sizeof(uint32_t);
constexpr size_t kMaxLogBytes = size_t{256} << 20;

// In a gate: the collector has not yet said whether a session is active.
constexpr uint32_t kUnsettledEpoch = 0xFFFFFFFF;

// The size of Control::rejected. For functions past it, the session filters the records itself.
constexpr size_t kVerdictCount = ((256 - 4) << 10) - kMaxCounterPlanBytes;

struct Control {
  // Written by the collector.
  Gate gate;
  uint32_t accepted;       // 1 once the gate is settled. Stored last, with release.
  uint32_t ring_capacity;  // In slots; 0 lets rings grow as needed.
  uint64_t first_id;       // Keeps this producer's ids apart from the SDK's in the same process.
  uint64_t granted_ring_bytes;    // Ring memory that the producer may send, in all.
  uint64_t max_first_ring_bytes;  // These two shrink as all producers' rings use up the memory.
  uint64_t max_grown_ring_bytes;
  uint8_t collector_padding[216];

  // Written by the producer.
  uint64_t log_bytes;       // How much of the log is whole. Stored with release.
  uint64_t unseen_packets;  // Written to a queue without the HSA API.
  // By chunk type: records lost for want of a ring. The collector takes the counts, leaving 0.
  uint64_t dropped[kChunkTypeLimit];
  uint32_t traits;   // ProducerTrait bits.
  uint32_t mishaps;  // Mishap bits. The collector clears them between sessions.
  uint8_t producer_padding[3048];

  // Written by the collector before a session's gates open. It is hsa/counters/plan.h's text, up to
  // the first NUL if there is one.
  char counter_plan[kMaxCounterPlanBytes];

  // Written by the collector, in the order of the log's function records: 1 if the filter
  // rejects the function's name.
  uint8_t rejected[kVerdictCount];
};
static_assert(offsetof(Control, log_bytes) == 512);
static_assert(sizeof(Control) == 256 << 10, "a whole number of pages of any size");

}  // namespace halprof
