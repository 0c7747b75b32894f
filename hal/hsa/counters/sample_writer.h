#pragma once

#include <vector>

#include "producer/registry.h"
#include "producer/ring_writer.h"

namespace halprof::hsa {

// Whether session `epoch` still takes samples and traces. It does until its rings are sealed, which
// is after the dispatches that it admitted have ended.
inline bool TakesSamples(uint32_t epoch) {
  return epoch != 0 && GateEpoch(ChunkType::kCounterSamples) == epoch;
}

// Writes one GPU's counter samples. The owner does the locking.
class SampleWriter {
 public:
  void Write(uint32_t epoch, CounterSample sample, const std::vector<uint64_t>& values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), 8 * values.size());
    sample.sample_id = NewObjectId();
    sample.values = {0, static_cast<uint32_t>(bytes.size())};
    if (TakesSamples(epoch) &&
        ring_.WriteWithText(ChunkType::kCounterSamples, epoch, sample, bytes)) {
      ring_.PublishRegardless();
    }
  }

 private:
  RingWriter ring_;
};

}  // namespace halprof::hsa
