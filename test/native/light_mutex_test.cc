#include "base/light_mutex.h"

#include <cerrno>
#include <mutex>
#include <thread>

#include "harness.h"

namespace halprof::test {
namespace {

TEST(LightMutexExcludesAndWakesEveryWaiter) {
  constexpr int kThreads = 6, kTurns = 20'000;
  LightMutex mutex;
  int count = 0;
  const auto work = [&] {
    for (int turn = 0; turn < kTurns; ++turn) {
      errno = EDOM;
      std::lock_guard lock(mutex);
      EXPECT(errno == EDOM && !mutex.try_lock());
      const int seen = count;
      if (turn % 1000 == 0) usleep(100);  // So that the others go to sleep.
      count = seen + 1;
    }
  };
  std::vector<std::thread> threads;
  for (int i = 0; i < kThreads; ++i) threads.emplace_back(work);
  for (std::thread& thread : threads) thread.join();
  EXPECT(count == kThreads * kTurns && mutex.try_lock());
}

}  // namespace
}  // namespace halprof::test
