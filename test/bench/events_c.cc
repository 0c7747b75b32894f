// Times halprof_queue_event beside a bare ring, a shared mutex ring and, if built with it,
// LTTng-UST. It prints one line of JSON for each round, in ns for each event.
#include <halprof.h>
#include <time.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#ifdef WITH_LTTNG
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "events_c_lttng.h"
#endif

namespace {

constexpr int kRounds = 100, kBatch = 20'000;

// As large as halprof's record.
struct Slot {
  uint64_t id;
  int64_t time_ns;
  uint32_t type, flags, device, queue;
  uint64_t stream, submission, command_buffer, allocation, length, rest[4];
};

int64_t NowNs(clockid_t clock = CLOCK_MONOTONIC) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

struct Ring {
  std::vector<Slot> slots;
  std::atomic<uint64_t> position{0};
  std::mutex mutex;

  explicit Ring(size_t capacity) : slots(capacity) {}

  void Store(uint64_t submission) {
    const uint64_t at = position.load(std::memory_order_relaxed);
    slots[at & (slots.size() - 1)] = {at, NowNs(), 2, 0, 0, 0, 0, submission, 0, 0, 4096, {}};
    position.store(at + 1, std::memory_order_release);
  }

  // IREE's design: the id, the clock and the copy, all under one lock.
  void StoreLocked(uint64_t submission) {
    std::lock_guard lock(mutex);
    Store(submission);
  }
};

void Record(uint64_t submission) {
  if (!halprof_enabled(HALPROF_QUEUE_EVENTS)) abort();
  halprof_queue_event_t event = {};
  event.size = sizeof event;
  event.type = HALPROF_DISPATCH;
  event.submission_id = submission;
  event.payload_length = 4096;
  halprof_queue_event(&event);
}

template <typename Body>
double OneThread(Body body) {
  const int64_t start = NowNs(CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < kBatch; ++i) body(i);
  return static_cast<double>(NowNs(CLOCK_THREAD_CPUTIME_ID) - start) / kBatch;
}

// Wall time over the events of both threads.
template <typename Body>
double TwoThreads(Body body) {
  std::atomic<int> ready{0};
  const auto work = [&] {
    body(0);
    for (++ready; ready < 2;) {
    }
    const int64_t start = NowNs();
    for (int i = 0; i < kBatch; ++i) body(i);
    return start;
  };
  std::thread other(work);
  const int64_t start = work();
  other.join();
  return static_cast<double>(NowNs() - start) / (2 * kBatch);
}

void Flush() {
  if (halprof_flush(10'000) != HALPROF_OK) abort();
}

}  // namespace

int main() {
  Ring bare(4096), shared(65536);
  for (int round = 0; round < kRounds; ++round) {
    Flush();
    printf("{\"floor\":%f", OneThread([&](int i) { bare.Store(i); }));
    printf(",\"event\":%f", OneThread([](int i) { Record(i); }));
    Flush();
    printf(",\"twoThreads\":%f", TwoThreads([](int i) { Record(i); }));
    Flush();
    printf(",\"twoOnMutex\":%f", TwoThreads([&](int i) { shared.StoreLocked(i); }));
#ifdef WITH_LTTNG
    if (!lttng_ust_tracepoint_enabled(bench, event)) abort();
    printf(",\"lttng\":%f", OneThread([](int i) {
             Slot slot = {};
             slot.submission = i;
             lttng_ust_tracepoint(bench, event, reinterpret_cast<const uint8_t*>(&slot));
           }));
#endif
    puts("}");
  }
}
