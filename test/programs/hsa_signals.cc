// Ways to share, reuse and destroy completion signals. See hsa_scenario.h, and the list at the end.
#include <atomic>
#include <random>
#include <thread>

#include "hsa_scenario.h"

namespace {

// Tags 1 to 8 count one signal down. Tag 9 then has it to itself.
void Counting(Scene& s) {
  const hsa_signal_t signal = NewSignal(8);
  const Gate gate(s.queue);
  for (uint32_t i = 1; i <= 8; ++i) Submit(s.queue, s.Tagged(i, signal));
  gate.Open();
  Wait(signal);
  hsa_signal_store_relaxed(signal, 1);
  Submit(s.queue, s.Tagged(9, signal));
  Wait(signal);
}

// The same, with the count raised for each.
void AddThenWait(Scene& s) {
  const hsa_signal_t signal = NewSignal(0);
  const Gate gate(s.queue);
  for (uint32_t i = 1; i <= 9; ++i) {
    hsa_signal_add_relaxed(signal, 1);
    Submit(s.queue, s.Tagged(i, signal));
    if (i == 8) gate.Open();
    if (i >= 8) Wait(signal);
  }
}

// One signal counts down from 9, but only one dispatch is ever in flight.
void Timeline(Scene& s) {
  const hsa_signal_t signal = NewSignal(9);
  for (uint32_t i = 1; i <= 9; ++i) {
    Submit(s.queue, s.Tagged(i, signal));
    while (hsa_signal_load_scacquire(signal) > 9 - i) usleep(20);
  }
}

// The signal is set to 1 for each dispatch, without waiting for the last.
void ResetInFlight(Scene& s) {
  const hsa_signal_t signal = NewSignal();
  const Gate first(s.queue);
  for (uint32_t i = 1; i <= 2; ++i) {
    hsa_signal_store_relaxed(signal, 1);
    Submit(s.queue, s.Tagged(i, signal));
  }
  const Gate second(s.queue);
  hsa_signal_store_relaxed(signal, 1);
  Submit(s.queue, s.Tagged(3, signal));
  first.Open();
  while (hsa_signal_load_scacquire(signal) > -1) usleep(20);
  hsa_signal_store_relaxed(signal, 1);
  second.Open();
  Finish(s.queue);
}

// Tag 1 is submitted before the session, tag 2 in it, and tag 1 ends well before tag 2.
void AcrossBegin(Scene& s) {
  const hsa_signal_t signal = NewSignal(2);
  const Gate first(s.queue);
  Submit(s.queue, s.Tagged(1, signal));
  Rendezvous("submitted");
  const Gate second(s.queue);
  Submit(s.queue, s.Tagged(2, signal));
  first.Open();
  while (hsa_signal_load_scacquire(signal) > 1) usleep(20);
  Rendezvous("one ended");
  second.Open();
  Wait(signal);
  hsa_signal_store_relaxed(signal, 1);
  Submit(s.queue, s.Tagged(3, signal));
  Wait(signal);
}

// The gate never opens, so the device never touches the dead signal.
void DestroyInFlight(Scene& s) {
  const hsa_signal_t signal = NewSignal();
  const Gate gate(s.queue);
  Submit(s.queue, s.Tagged(1, signal));
  CHECK(hsa_signal_destroy(signal));
  hsa_queue_t* other = s.gpu.NewQueue();
  const hsa_signal_t successor = NewSignal();
  Submit(other, s.Tagged(2, successor));
  Wait(successor);
}

// Threads raise, submit and sometimes wait for a few signals that they all share, as `seed` says.
void Random(Scene& s) {
  const hsa_signal_t signals[] = {NewSignal(0), NewSignal(0), NewSignal(0)};
  const auto work = [&](uint32_t thread, hsa_queue_t* queue) {
    std::mt19937 random(s.args.Number("seed", 1) * 2 + thread);
    for (uint32_t i = 1; i <= 500; ++i) {
      const hsa_signal_t signal = signals[random() % 3];
      hsa_signal_add_screlease(signal, 1);
      Submit(queue, random() % 8 ? s.Tagged(thread * 500 + i, signal) : Barrier(signal));
      if (random() % 2) Finish(queue);
    }
    Finish(queue);
  };
  std::thread other(work, 1, s.gpu.NewQueue());
  work(0, s.queue);
  other.join();
}

// Four threads submit until they are told to stop. Every other pair of dispatches shares a signal.
void Continuous(Scene& s) {
  std::atomic<uint32_t> tag{0};
  std::atomic<bool> stop{false};
  hsa_queue_t* const queues[] = {s.queue, s.gpu.NewQueue()};
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&, queue = queues[i % 2]] {
      const hsa_signal_t signal = NewSignal(0);
      for (bool share = false; !stop; share = !share) {
        hsa_signal_store_relaxed(signal, share ? 2 : 1);
        Submit(queue, s.Tagged(++tag, share ? signal : hsa_signal_t{}));
        usleep(100);
        Submit(queue, s.Tagged(++tag, signal));
        while (hsa_signal_load_scacquire(signal) > 0) usleep(200);
      }
    });
  }
  Rendezvous("running");
  stop = true;
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"counting", Counting},
                      {"add-then-wait", AddThenWait},
                      {"timeline", Timeline},
                      {"reset-in-flight", ResetInFlight},
                      {"across-begin", AcrossBegin},
                      {"destroy-in-flight", DestroyInFlight},
                      {"continuous", Continuous},
                      {"random", Random}});
}
