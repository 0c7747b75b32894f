#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "hsa/counters/interval_sampler.h"
#include "hsa/counters/set_rotation.h"
#include "hsa/counters/tracer.h"

namespace halprof::hsa {

class Detour;

// What is to be measured of one dispatch.
struct Selection {
  CounterSet* set = nullptr;
  // The packets that tell a trace where the kernel's code is. Null if it is not to be traced.
  const std::vector<Packet>* trace_markers = nullptr;
};

// One GPU's counters and thread trace: what the current session wants of them, and the packets that
// do it. Every call needs `mutex`, which also guards the GPU's detours. It is taken after a
// ShadowQueue's.
class GpuMeter {
 public:
  GpuMeter(Handle agent, uint32_t device);

  std::mutex mutex;
  // Set, atomically, when exit() could not get `mutex`: it may be running on top of the holder.
  bool wedged = false;
  std::vector<Detour*> detours;
  uint64_t last_ticket = 0;  // Detours wait for their turns in the order of these.
  SampleWriter samples;

  Handle agent() const { return agent_; }
  uint32_t epoch() const { return epoch_; }

  // Takes up the plan of session `epoch`, unless it has already. What cannot be done is reported.
  void Follow(const CounterPlan& plan, uint32_t epoch);
  // Whether dispatches must take turns, because some are to be counted or traced.
  bool MeasuresDispatches() const {
    return (plan_.trace_glob || (!plan_.intervals && !sets_.empty())) && TakesSamples(epoch_);
  }
  // While intervals are sampled, the packet that makes the shader's counters see a queue. Else
  // null.
  const Packet* EnablePacket() const { return intervals_ ? &enable_ : nullptr; }

  // Call once for each launch, since a kernel's launches take the sets in turn.
  Selection Select(const DispatchEvent& dispatch, uint64_t kernel_object);
  // These two give null, and report why, if the dispatch has to go without.
  const CounterPackets* TakePackets(CounterSet& set);
  std::unique_ptr<Tracer> TakeTracer();
  void GiveBack(std::unique_ptr<Tracer> tracer);

  // Samples an interval, or frees what a session that is over had. True while it samples.
  bool Poll(int64_t now_ns);
  void SampleIntervalNow();
  // The process is exiting, and aqlprofile's own exit handlers come next.
  void Close();
  bool closed() const { return closed_; }
  // The runtime is shutting down. This closes the meter, and gives back all that it had of it.
  void Release();

  // Tells the session why it will lack something. Each reason is given once.
  void Report(const char* code, const std::string& reason) const;

 private:
  struct KernelState {
    SetRotation rotation;
    const std::vector<Packet>* trace_markers = nullptr;
  };

  Status Prepare();
  Status StartIntervals();
  const std::vector<Packet>* MarkersIfTraced(uint64_t executable_id, uint64_t kernel_object);

  const Handle agent_;
  const uint32_t device_;
  const Gpu gpu_;
  bool closed_ = false;

  // These outlast sessions, because packets in flight may.
  CounterBuilder builder_;
  bool builder_open_ = false;
  GpuMemory memory_;
  std::map<uint32_t, CounterSet> known_sets_;        // By planned id.
  std::map<uint64_t, std::vector<Packet>> markers_;  // By executable id.
  std::vector<std::unique_ptr<Tracer>> spare_tracers_;
  Packet enable_ = {};

  uint32_t epoch_ = 0;
  CounterPlan plan_;
  std::vector<CounterSet*> sets_;
  std::map<std::pair<uint64_t, uint32_t>, KernelState> kernels_;  // By executable id and ordinal.
  uint64_t traced_bytes_ = 0;
  std::unique_ptr<IntervalSampler> intervals_;
};

}  // namespace halprof::hsa
