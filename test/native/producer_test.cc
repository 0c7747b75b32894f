// halprof.h against a collector in the same process.
#include <halprof.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>

#include "harness.h"
#include "producer/sized.h"

namespace halprof {

// A struct as a later release would have it: its first version ended before `added`.
struct Grown {
  uint32_t size, kept;
  uint64_t added;
};
constexpr uint32_t FirstSize(const Grown*) { return 8; }

}  // namespace halprof

namespace halprof::test {
namespace {

uint64_t Emit() {
  halprof_queue_event_t event = {};
  event.size = sizeof event;
  event.type = HALPROF_DISPATCH;
  return halprof_queue_event(&event);
}

// Threads that record until they are stopped, and keep the ids that they were given.
class Writers {
 public:
  // With `short_lived`, each burst of events comes from a new thread.
  explicit Writers(bool short_lived = false) {
    for (std::vector<uint64_t>& ids : ids_) {
      threads_.emplace_back([this, &ids, short_lived] {
        for (; !stopping_; usleep(50)) {
          if (bursts_left_.fetch_sub(1, std::memory_order_relaxed) <= 0) continue;
          short_lived ? std::thread([&] { Burst(ids); }).join() : Burst(ids);
        }
      });
    }
  }

  // Writers pause after a few bursts, so that they cannot bury a recorder that is being slowed.
  void Resume() { bursts_left_.store(16, std::memory_order_relaxed); }

  // For one that began after this call: a writer can be slow to tell of an earlier session's.
  void AwaitEvents() {
    const uint64_t wait = ++waits_;
    WaitUntil([&] { return Resume(), answered_ == wait; });
  }

  std::vector<uint64_t> Stop() {
    stopping_ = true;
    for (std::thread& thread : threads_) thread.join();
    std::vector<uint64_t> all;
    for (const auto& ids : ids_) all.insert(all.end(), ids.begin(), ids.end());
    std::sort(all.begin(), all.end());
    return all;
  }

 private:
  void Burst(std::vector<uint64_t>& ids) {
    halprof_range_push("burst", 1);
    for (int i = 0; i < 20; ++i) {
      const uint64_t wait = waits_.load(std::memory_order_relaxed);
      const uint64_t id = Emit();
      if (id) ids.push_back(id), answered_.store(wait, std::memory_order_relaxed);
    }
    halprof_range_pop();
  }

  std::atomic<bool> stopping_{false};
  std::atomic<uint64_t> waits_{0}, answered_{0};
  std::atomic<int64_t> bursts_left_{0};
  std::vector<uint64_t> ids_[4];
  std::vector<std::thread> threads_;
};

std::vector<uint64_t> IdsOf(const Taken& taken) {
  std::vector<uint64_t> ids;
  for (const QueueEvent& event : taken.events) ids.push_back(event.event_id);
  std::sort(ids.begin(), ids.end());
  return ids;
}

void CycleSessions(bool short_lived, uint32_t ring_capacity) {
  Recorder recorder;
  EXPECT(halprof_connect(g_socket) == HALPROF_OK);
  Writers writers(short_lived);
  for (int session = 0; session < 200; ++session) {
    recorder.Begin(ring_capacity);
    session % 4 ? writers.AwaitEvents() : writers.Resume();
    recorder.End();
  }
  const std::vector<uint64_t> given = writers.Stop();
  EXPECT(given == IdsOf(recorder.taken));
  EXPECT(std::adjacent_find(given.begin(), given.end()) == given.end());
}

TEST(AnEventWithAnIdIsInExactlyOneSession) { CycleSessions(false, 0); }
TEST(SoItIsFromShortLivedThreads) { CycleSessions(true, 0); }
TEST(SoItIsWhenRingsOverflow) { CycleSessions(false, 16); }

TEST(ABurstGrowsItsRingOrIsCounted) {
  constexpr size_t kCount = 30'000;
  Recorder recorder;
  EXPECT(halprof_connect(g_socket) == HALPROF_OK);
  for (const uint32_t ring_capacity : {0, 16}) {
    recorder.taken = {};
    recorder.Begin(ring_capacity);
    std::vector<uint64_t> given;
    for (size_t i = 0; i < kCount; ++i) {
      if (const uint64_t id = Emit()) given.push_back(id);
    }
    recorder.End();
    EXPECT(given == IdsOf(recorder.taken) && given.size() + recorder.taken.dropped == kCount);
    EXPECT((recorder.taken.dropped > 0) == (ring_capacity != 0));
  }
}

TEST(NamesOfAnyLengthSurvive) {
  Recorder recorder;
  EXPECT(halprof_connect(g_socket) == HALPROF_OK);
  recorder.Begin();
  std::vector<std::string> names;
  for (size_t length = 0; length < 100'000; length += 1 + length / 8) {
    std::string name;
    for (size_t i = 0; i < length; ++i) name += static_cast<char>('a' + (i + length) % 26);
    EXPECT(halprof_mark(name.c_str()));
    names.push_back(name.substr(0, 64 << 10));
    recorder.Flush();
  }
  recorder.End();
  EXPECT(recorder.taken.range_names == names);
}

TEST(RangesAndAllocationsOfAnEarlierSessionAreIgnored) {
  Recorder recorder;
  EXPECT(halprof_connect(g_socket) == HALPROF_OK);
  recorder.Begin();
  EXPECT(halprof_range_push("earlier", 7));
  halprof_memory_event_t freed = {};
  freed.size = sizeof freed;
  freed.allocation_id = halprof_new_allocation_id();
  EXPECT(halprof_memory_event(&freed));
  recorder.End();
  EXPECT(!halprof_enabled(HALPROF_RANGES) && !Emit());

  recorder.taken = {};
  recorder.Begin();
  halprof_dispatch_t dispatch = {};
  dispatch.size = sizeof dispatch;
  EXPECT(halprof_dispatch(&dispatch) && !halprof_memory_event(&freed));
  halprof_range_pop();
  recorder.End();
  EXPECT(recorder.taken.range_names.empty());
  const DispatchEvent& recorded = recorder.taken.dispatches.at(0);
  EXPECT(recorded.range_id == 0 && recorded.correlation_id == 7);
}

TEST(RecordersComeAndGoUnderLoad) {
  EXPECT(halprof_connect(g_socket) == HALPROF_UNAVAILABLE);
  Writers writers;
  for (int i = 0; i < 5; ++i) {
    Recorder recorder;
    recorder.Begin();
    WaitUntil([&] { return recorder.collector.CountProducers() > 0; });
    writers.AwaitEvents();
    recorder.Flush();
    EXPECT(!recorder.taken.events.empty());
    writers.Resume();
  }
  writers.Stop();
}

TEST(RequestsAreAnsweredOrTimeOut) {
  EXPECT(halprof_begin(1000) == HALPROF_FAILED_PRECONDITION);
  auto recorder = std::make_unique<Recorder>();
  EXPECT(halprof_connect(g_socket) == HALPROF_OK);
  const auto next = [&] {
    std::vector<PendingRequest> requests;
    WaitUntil([&] { return !(requests = recorder->collector.TakeRequests()).empty(); });
    return requests.at(0);
  };
  EXPECT(halprof_flush(1) == HALPROF_DEADLINE_EXCEEDED);
  const PendingRequest late = next();
  std::thread answering([&] {
    const PendingRequest request = next();
    EXPECT(request.request == Request::kBegin);
    recorder->collector.Reply(late.source, late.id, {});
    recorder->collector.Reply(request.source, request.id, {StatusCode::kPermissionDenied, "no"});
    next();
    recorder.reset();
  });
  EXPECT(halprof_begin(60'000) == HALPROF_PERMISSION_DENIED && !strcmp(halprof_last_error(), "no"));
  EXPECT(halprof_end(60'000) == HALPROF_UNAVAILABLE);
  answering.join();
}

// The sanitizers' own locks do not survive a fork beside busy threads, so there are none here.
// test/embed/many-producers.test.js has them.
TEST(AForkedChildLeavesItsParentsRingsAlone) {
  const pid_t parent = fork();
  if (parent == 0) {
    WaitUntil([] { return halprof_connect(g_socket) == HALPROF_OK; });
    WaitUntil(Emit);
    const pid_t child = fork();
    for (int i = 0; i < 1000; ++i) EXPECT(Emit());
    int status = 0;
    EXPECT(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
    _exit(0);
  }
  Recorder recorder;
  recorder.Begin();
  int status;
  EXPECT(waitpid(parent, &status, 0) == parent && status == 0);
  recorder.End();
  std::map<uint32_t, int> counts;
  for (const QueueEvent& event : recorder.taken.events) ++counts[event.thread_id];
  EXPECT(counts.size() == 2 && counts[parent] == 1001 && recorder.taken.events.size() == 2001);
}

TEST(TheProgramExitsWhileThreadsRecord) {
  static Recorder* recorder = new Recorder;
  recorder->Begin();
  EXPECT(halprof_connect(g_socket) == HALPROF_OK);
  static Writers* writers = new Writers;
  writers->AwaitEvents();
  atexit([] { EXPECT(Emit()); });
}

TEST(OlderAndNewerStructsAreAccepted) {
  // On the heap, so that reading past its end is caught.
  const auto older = std::make_unique<uint32_t[]>(2);
  older[0] = 8, older[1] = 42;
  SizedStruct widened(reinterpret_cast<const Grown*>(older.get()));
  EXPECT(widened.Accept() && widened->kept == 42 && widened->added == 0);
  const Grown newer = {64, 1, 2}, unsized = {4, 1, 2};
  SizedStruct narrowed(&newer);
  EXPECT(narrowed.Accept() && narrowed->added == 2);
  EXPECT(!SizedStruct(&unsized).Accept() && !SizedStruct<Grown>(nullptr).Accept());
}

}  // namespace
}  // namespace halprof::test
