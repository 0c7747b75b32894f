// Launches batches as HIP launches a graph after release 7.2. Once it has rung the doorbell, it
// reads the last slot back. A signal there is taken for its own, and it omits its closing barrier.
// See hsa_scenario.h, and the list at the end.
//
//   packets=4 rounds=20   the size of each batch, and how many each thread launches
//   scope=system|agent    the release fence of the last packet
//   threads=1             that share the queue
//   yield=0               1 gives its core to a busy thread between the doorbell and the reading
//   spin=0                1 waits without sleeping, in the scenario `silent`
//
// It prints how often it found a signal that it had not put there.
#include <sched.h>

#include <atomic>
#include <thread>

#include "hsa_scenario.h"

namespace {

std::atomic<uint32_t> g_tag, g_found;

// Returns whether the last slot has a signal.
bool LaunchBatch(const Scene& s) {
  const uint64_t count = s.args.Number("packets", 4), yield = s.args.Number("yield", 0);
  const bool system = s.args.Text("scope", "system") == "system";
  const uint64_t first = Reserve(s.queue, count), last = first + count - 1;
  for (uint64_t index = first; index <= last; ++index) {
    Packet packet = s.Tagged(++g_tag);
    if (index < last || !system) {
      packet.dispatch.header ^= (HSA_FENCE_SCOPE_SYSTEM ^ HSA_FENCE_SCOPE_AGENT)
                                << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    }
    Write(s.queue, index, packet);
  }
  hsa_signal_store_screlease(s.queue->doorbell_signal, last);
  if (yield) sched_yield();
  const Packet* slot = static_cast<Packet*>(s.queue->base_address) + last % s.queue->size;
  const bool found = __atomic_load_n(&slot->dispatch.completion_signal.handle, __ATOMIC_ACQUIRE);
  g_found += found;
  return found;
}

// Confines this thread, and those that it starts, to one core, and keeps that core busy.
void ShareOneCore() {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  if (sched_setaffinity(0, sizeof core, &core) != 0) Fail("sched_setaffinity failed");
  std::thread([] {
    for (;;) g_tag.load();
  }).detach();
}

void Graphs(Scene& s) {
  if (s.args.Number("yield", 0)) ShareOneCore();
  std::vector<std::thread> threads(s.args.Number("threads", 1));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (uint64_t round = s.args.Number("rounds", 20); round > 0; --round) {
        if (!LaunchBatch(s)) Finish(s.queue);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  Finish(s.queue);
  printf("found %u\n", g_found.load());
}

// After one batch it submits nothing, and waits for the device to take the batch.
void Silent(Scene& s) {
  const bool spin = s.args.Number("spin", 0);
  LaunchBatch(s);
  while (hsa_queue_load_read_index_scacquire(s.queue) < g_tag) {
    if (!spin) usleep(100);
  }
  Finish(s.queue);
  printf("found %u\n", g_found.load());
}

// A thread launches one batch and ends, and another waits for the batch.
void ThreadEnds(Scene& s) {
  std::thread([&] { LaunchBatch(s); }).join();
  Finish(s.queue);
  printf("found %u\n", g_found.load());
}

// Launches its batches one after another behind a gate, with no barriers between them.
void Unclosed(Scene& s) {
  const Gate gate(s.queue);
  for (uint64_t round = s.args.Number("rounds", 20); round > 0; --round) LaunchBatch(s);
  const hsa_signal_t done = NewSignal();
  Submit(s.queue, Barrier(done));
  gate.Open();
  Wait(done);
  printf("found %u\n", g_found.load());
}

// Exits straight after one batch.
void Exit(Scene& s) {
  const Gate gate(s.queue);
  LaunchBatch(s);
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"graphs", Graphs},
                      {"silent", Silent},
                      {"thread-ends", ThreadEnds},
                      {"unclosed", Unclosed},
                      {"exit", Exit}});
}
