#include "hsa/counters/counter_builder.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>

#include "generated/protocol.h"

namespace halprof::hsa {
namespace {

using Event = Aqlprofile::Event;

Result CopyOnHost(void* to, const void* from, size_t bytes, void*) {
  std::memcpy(to, from, bytes);
  return kSuccess;
}

Status Unbuildable(const std::string& why) { return {StatusCode::kInvalidArgument, why}; }

// Numbers the results from 1 and has aqlprofile read them, which shows where each value is.
Status LearnLayout(const Aqlprofile& library, Handle handle, uint64_t* results, size_t count,
                   const std::vector<Event>& events, const std::vector<uint32_t>& owners,
                   CounterLayout* layout) {
  using Values = std::vector<std::pair<Event, uint64_t>>;
  const auto keep = [](Event event, uint64_t, uint64_t value, void* values) {
    static_cast<Values*>(values)->emplace_back(event, value);
    return kSuccess;
  };
  Values values;
  std::iota(results, results + count, 1);
  bool understood = library.pmc_iterate_data(handle, keep, &values) == kSuccess;
  // gfx11 writes only the low half of some values.
  std::fill_n(results, count, 0);
  std::vector<std::vector<uint32_t>> by_counter(owners.back() + 1);
  for (const auto& value : values) {
    const auto event = std::find_if(events.begin(), events.end(), [&](const Event& known) {
      return known.block == value.first.block && known.event == value.first.event;
    });
    understood = understood && event != events.end() && value.second - 1 < count;
    if (!understood) break;
    by_counter[owners[event - events.begin()]].push_back(static_cast<uint32_t>(value.second - 1));
  }
  for (const std::vector<uint32_t>& positions : by_counter) {
    understood = understood && !positions.empty();
    layout->value_counts.push_back(static_cast<uint32_t>(positions.size()));
    layout->positions.insert(layout->positions.end(), positions.begin(), positions.end());
  }
  if (!understood) {
    return {StatusCode::kIncompatible, "halprof does not understand this aqlprofile's results"};
  }
  if (8 * values.size() <= kMaxRingTextBytes) return {};
  return Unbuildable("a set has " + std::to_string(values.size()) + " values, and the limit is " +
                     std::to_string(kMaxRingTextBytes / 8) + ": give it fewer counters");
}

}  // namespace

Status CounterBuilder::Open(const Gpu& gpu) {
  if (Status status = LoadAqlprofile(&library_); !status.ok()) return status;
  target_ = gpu.gfx_target.substr(0, gpu.gfx_target.find(':'));
  const Aqlprofile::AgentInfo info = {gpu.gfx_target.c_str(),
                                      gpu.xccs,
                                      gpu.engines,
                                      gpu.compute_units,
                                      gpu.arrays,
                                      gpu.domain,
                                      gpu.location};
  // Registering accepts any name, so the test is a question about a block that every GPU has.
  Aqlprofile::CounterProfile profile = {};
  Aqlprofile::BlockQuery query = {"GRBM", 0, 0};
  if (library_->register_agent_info(&profile.agent, &info, 2) != kSuccess ||
      library_->get_pmc_info(&profile, Aqlprofile::kBlockId, &query) != kSuccess) {
    return {StatusCode::kFailedPrecondition,
            "AMD's aqlprofile does not know " + target_ +
                ": install a release of ROCm that supports this GPU, if there is one"};
  }
  agent_ = profile.agent;
  return {};
}

Status CounterBuilder::ListEvents(const std::vector<PlannedCounter>& counters,
                                  std::vector<Event>* events, std::vector<uint32_t>* owners) const {
  for (uint32_t index = 0; index < counters.size(); ++index) {
    const std::string& block = counters[index].block;
    Event event = {0, counters[index].event, 0, 0};
    const Aqlprofile::CounterProfile profile = {agent_, &event, 1};
    Aqlprofile::BlockQuery query = {block.c_str(), 0, 0};
    bool valid = library_->get_pmc_info(&profile, Aqlprofile::kBlockId, &query) == kSuccess;
    event.block = query.block;
    // Building crashes on a block that the GPU lacks.
    if (!valid || library_->validate_pmc_event(agent_, &event, &valid) != kSuccess || !valid ||
        query.instances == 0) {
      return Unbuildable(target_ + " has no counter block " + block);
    }
    uint32_t registers = 0;
    library_->get_pmc_info(&profile, Aqlprofile::kBlockCounters, &registers);
    const auto in_block = [&](const PlannedCounter& other) { return other.block == block; };
    if (std::count_if(counters.begin(), counters.end(), in_block) > registers) {
      return Unbuildable("the " + block + " block of " + target_ + " counts only " +
                         std::to_string(registers) + " events at once: give a set fewer");
    }
    for (; event.instance < query.instances; ++event.instance) events->push_back(event);
    owners->resize(events->size(), index);
  }
  return events->empty() ? Unbuildable("a set has no counters") : Status{};
}

Status CounterBuilder::Build(const std::vector<PlannedCounter>& counters,
                             const Aqlprofile::Allocator& allocate, CounterPackets* packets,
                             CounterLayout* layout) const {
  std::vector<Event> events;
  std::vector<uint32_t> owners;
  Status status = ListEvents(counters, &events, &owners);
  if (!status.ok()) return status;
  size_t result_count = 0;
  Aqlprofile::Allocator note_results = [&](uint64_t bytes, uint32_t flags) {
    void* memory = allocate(bytes, flags);
    if ((flags & Aqlprofile::kHintMask) == Aqlprofile::kUncachedHint) {
      packets->results = static_cast<uint64_t*>(memory);
      result_count = bytes / 8;
    }
    return memory;
  };
  Handle handle = 0;
  const Aqlprofile::CounterProfile profile = {agent_, events.data(),
                                              static_cast<uint32_t>(events.size())};
  if (library_->pmc_create_packets(&handle, packets, profile, Aqlprofile::AllocateThrough,
                                   Aqlprofile::KeepMemory, CopyOnHost, &note_results) != kSuccess) {
    return {StatusCode::kInternal, "aqlprofile could not build the packets for " + target_};
  }
  for (Packet* packet : {&packets->start, &packets->stop, &packets->read})
    SetCommandHeader(*packet);
  if (layout) {
    status = LearnLayout(*library_, handle, packets->results, result_count, events, owners, layout);
  }
  library_->pmc_delete_packets(handle);
  return status;
}

Status TryPlan(const CounterPlan& plan, const Gpu& gpu) {
  // aqlprofile keeps what it makes for a GPU by name, and this must not stand in for the real
  // one's.
  Gpu stand_in = gpu;
  stand_in.gfx_target += ":trial";
  CounterBuilder builder;
  Status status = builder.Open(stand_in);
  std::deque<std::vector<uint64_t>> memory;
  const auto allocate = [&](uint64_t bytes, uint32_t) -> void* {
    return memory.emplace_back(bytes / 8 + 1).data();
  };
  for (const PlannedSet& set : plan.sets) {
    if (!status.ok() || set.target != gpu.gfx_target) continue;
    CounterPackets packets;
    CounterLayout layout;
    status = builder.Build(set.counters, allocate, &packets, &layout);
  }
  return status;
}

}  // namespace halprof::hsa
