#include "hsa/counters/counter_set.h"

#include "producer/connection.h"
#include "protocol/log_entry.h"

namespace halprof::hsa {

Status CounterSet::Open(const Gpu& gpu, uint32_t device) {
  CounterPackets& packets = all_.emplace_back();
  Status status = builder_.Build(planned_.counters, memory_.allocator(), &packets, &layout_);
  if (!status.ok()) return status;
  GiveBack(&packets);

  // The session finds its planned set by the id, and adds the names.
  CounterSetRecord set;
  set.device = device;
  set.counter_set_id = id_ = planned_.id * kDevicesPerCounterSet + device;
  set.counter_count = static_cast<uint32_t>(planned_.counters.size());
  set.sample_value_count = static_cast<uint32_t>(layout_.positions.size());
  set.compute_units = gpu.compute_units;
  set.clock_mhz = gpu.clock_mhz;
  std::string entries = EncodeLogEntry(ChunkType::kCounterSets, set);
  const bool narrow_sq = gpu.gfx_target.rfind("gfx11", 0) == 0;
  for (uint32_t ordinal = 0; ordinal < set.counter_count; ++ordinal) {
    CounterRecord counter;
    counter.device = device;
    counter.counter_set_id = id_;
    counter.counter_ordinal = ordinal;
    counter.sample_value_offset = static_cast<uint32_t>(narrow_.size());
    counter.sample_value_count = layout_.value_counts[ordinal];
    entries += EncodeLogEntry(ChunkType::kCounters, counter);
    narrow_.insert(narrow_.end(), counter.sample_value_count,
                   narrow_sq && planned_.counters[ordinal].block == "SQ");
  }
  Connection::Get().AppendOnce(entries, entries);
  return {};
}

const CounterPackets* CounterSet::Take(bool may_build) {
  if (spare_.empty()) {
    CounterPackets packets;
    if (!may_build ||
        !builder_.Build(planned_.counters, memory_.allocator(), &packets, nullptr).ok()) {
      return nullptr;
    }
    return &all_.emplace_back(packets);
  }
  const CounterPackets* packets = spare_.back();
  spare_.pop_back();
  return packets;
}

std::vector<uint64_t> CounterSet::Read(const CounterPackets& packets) const {
  std::vector<uint64_t> values(layout_.positions.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = packets.results[layout_.positions[i]];
  return values;
}

bool CounterSet::Subtract(const std::vector<uint64_t>& earlier,
                          std::vector<uint64_t>* later) const {
  bool rose = true;
  for (size_t i = 0; i < earlier.size(); ++i) {
    uint64_t& value = (*later)[i];
    if (narrow_[i]) {
      value = static_cast<uint32_t>(value - earlier[i]);
    } else if (value >= earlier[i]) {
      value -= earlier[i];
    } else {
      rose = false;
    }
  }
  return rose;
}

}  // namespace halprof::hsa
