#include "hip/event_pool.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "base/clock.h"
#include "producer/connection.h"

namespace halprof::hip {
namespace {

// The first few samples carry an empty pair, and then one in this many.
constexpr size_t kCalibrations = 9;
constexpr uint64_t kCalibrationPeriod = 32;
// About a year. A longer duration is taken for not finite, and could overflow the record.
constexpr float kMaxMs = 3.2e10f;

// A launch cannot have lasted longer than the host waited for it. Readers have the same rule.
bool IsPossible(const LaunchSample& sample) {
  const double waited_ns = static_cast<double>(sample.completion_ns - sample.enqueue_ns);
  return sample.duration_ns > 0 &&
         static_cast<double>(sample.duration_ns) <= 1.01 * waited_ns + 1e6;
}

uint32_t AnnounceCurrentDevice(const Api& api) {
  static std::mutex mutex;
  static auto& numbers = *new std::map<std::pair<Runtime, int>, uint32_t>;
  int ordinal = 0;
  api.CurrentDevice(&ordinal);
  std::lock_guard lock(mutex);
  const auto [entry, added] = numbers.try_emplace({api.runtime, ordinal});
  if (added) {
    entry->second =
        Connection::Get().AddDevice({}, api.NameOf(ordinal), api.PciAddressOf(ordinal), "");
  }
  return entry->second;
}

// Makes it safe to use events within a scope. In the runtime's default capture mode, a thread that
// touches events can invalidate another thread's graph capture. CUDA also wants the events' context
// to be current.
class EventAccess {
 public:
  EventAccess(const Api& api, Handle context) : api_(api) {
    api.ExchangeCaptureMode(&mode_);
    if (api.runtime == Runtime::kCuda && api.CurrentContext(&previous_) == kSuccess) {
      switched_ = previous_ != context && api.CudaSetContext(context) == kSuccess;
    }
  }
  ~EventAccess() {
    if (switched_) api_.CudaSetContext(previous_);
    // This call comes last, so its success also clears the "not ready" that hipGetLastError would
    // give.
    api_.ExchangeCaptureMode(&mode_);
  }

 private:
  const Api& api_;
  int mode_ = kRelaxedCaptureMode;
  Handle previous_ = nullptr;
  bool switched_ = false;
};

}  // namespace

EventPool::EventPool(const Api& api, Handle context, uint32_t capacity)
    : api_(api), context_(context), capacity_(capacity), device_(AnnounceCurrentDevice(api)) {}

void EventPool::DestroyEvents() {
  const EventAccess access(api_, context_);
  free_.splice(free_.end(), pending_);
  for (const Sample& sample : free_) {
    for (const Handle event : {sample.before, sample.start, sample.stop}) {
      if (event) api_.EventDestroy(event);
    }
  }
  free_.clear();
}

EventPool::Sample& EventPool::Next() {
  if (free_.empty()) free_.emplace_back();
  return free_.front();
}

bool EventPool::Start() {
  const EventAccess access(api_, context_);
  Sample& sample = free_.front();
  sample.calibrates = started_ < kCalibrations || started_ % kCalibrationPeriod == 0;
  ++started_;
  const auto have = [this](Handle& event) {
    return event || api_.EventCreate(&event, 0) == kSuccess;
  };
  if (!have(sample.start) || !have(sample.stop)) return false;
  sample.calibrates = sample.calibrates && have(sample.before);
  sample.record.enqueue_ns = NowNs();
  if (sample.calibrates && api_.EventRecord(sample.before, sample.stream) != kSuccess) return false;
  return api_.EventRecord(sample.start, sample.stream) == kSuccess;
}

bool EventPool::Stop() {
  const EventAccess access(api_, context_);
  if (api_.EventRecord(free_.front().stop, free_.front().stream) != kSuccess) return false;
  pending_.splice(pending_.end(), free_, free_.begin());
  return true;
}

void EventPool::Collect(LaunchReporter& reporter) {
  if (pending_.empty()) return;
  const EventAccess access(api_, context_);
  busy_streams_.clear();
  for (auto next = pending_.begin(); next != pending_.end();) {
    const auto sample = next++;
    // A stream runs in order, so nothing behind an incomplete sample is worth asking about.
    if (std::count(busy_streams_.begin(), busy_streams_.end(), sample->stream)) continue;
    if (Read(*sample, reporter)) {
      free_.splice(free_.end(), pending_, sample);
    } else {
      busy_streams_.push_back(sample->stream);
    }
  }
}

bool EventPool::Read(Sample& sample, LaunchReporter& reporter) {
  float ms = 0;
  const Result result = api_.EventElapsed(&ms, sample.start, sample.stop);
  if (result == kNotReady) return false;
  if (!sample.kernel) return true;
  if (result != kSuccess) {
    reporter.Count(*sample.kernel, &LaunchCounts::failed);
    return true;
  }
  LaunchSample& record = sample.record;
  record.completion_ns = NowNs();
  const bool finite = std::fabs(ms) < kMaxMs;
  record.flaw = finite ? LaunchFlaw::kNone : LaunchFlaw::kNotFinite;
  record.duration_ns = finite ? std::llround(ms * 1e6) : 0;
  if (sample.calibrates) Calibrate(sample);
  record.empty_pair_ns = static_cast<uint32_t>(std::min<int64_t>(empty_pair_ns_, UINT32_MAX));
  reporter.Write(*sample.kernel, record, sample.text, IsPossible(record));
  return true;
}

void EventPool::Calibrate(const Sample& sample) {
  float ms = 0;
  if (api_.EventElapsed(&ms, sample.before, sample.start) != kSuccess) return;
  if (!(ms > 0 && ms < kMaxMs)) return;
  if (empty_pairs_ns_.size() == kCalibrations) empty_pairs_ns_.erase(empty_pairs_ns_.begin());
  empty_pairs_ns_.push_back(std::llround(ms * 1e6));
  std::vector<int64_t> sorted = empty_pairs_ns_;
  std::sort(sorted.begin(), sorted.end());
  empty_pair_ns_ = sorted[(sorted.size() - 1) / 2];
}

void EventPool::Abandon(LaunchReporter& reporter) {
  for (Sample& sample : pending_) {
    if (sample.kernel)
      reporter.Count(*std::exchange(sample.kernel, nullptr), &LaunchCounts::unfinished);
  }
}

size_t EventPool::wanted() const {
  return std::count_if(pending_.begin(), pending_.end(), [](const Sample& s) { return s.kernel; });
}

}  // namespace halprof::hip
