// Awkward ways to use a queue. See hsa_scenario.h, and the list at the end.
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>

#include "hsa_scenario.h"

namespace {

// Fills a 64-slot queue behind a barrier that only this thread releases.
void Gated(Scene& s) {
  const Gate gate(s.queue);
  for (uint32_t i = 1; i <= 63; ++i) Submit(s.queue, s.Tagged(i));
  gate.Open();
  Finish(s.queue);
}

// In a 4096-slot queue, each batch but the first straddles the end of the ring.
void Batches(Scene& s) {
  uint32_t tag = 0;
  for (const uint64_t count : {1, 256, 257, 4096}) {
    const uint64_t size = s.queue->size, first = size - (count + 1) / 2;
    const uint64_t gap = (first - hsa_queue_load_write_index_relaxed(s.queue)) % size;
    if (gap) Submit(s.queue, std::vector<Packet>(gap, Barrier({})).data(), gap);
    std::vector<Packet> batch;
    while (batch.size() < count) batch.push_back(s.Tagged(++tag));
    Submit(s.queue, batch.data(), count);
  }
  Finish(s.queue);
}

void RingDirectly(hsa_queue_t* queue, uint64_t index) {
  const auto* doorbell = reinterpret_cast<amd_signal_t*>(queue->doorbell_signal.handle);
  __atomic_store_n(doorbell->hardware_doorbell_ptr, index, __ATOMIC_RELEASE);
}

void SubmitWithoutApi(hsa_queue_t* queue, const Packet& packet) {
  auto* inside = reinterpret_cast<amd_queue_t*>(queue);
  const uint64_t index = __atomic_fetch_add(&inside->write_dispatch_id, 1, __ATOMIC_ACQ_REL);
  while (index - inside->read_dispatch_id >= queue->size) usleep(20);
  Write(queue, index, packet);
  RingDirectly(queue, index);
}

void DirectDoorbell(Scene& s) {
  const hsa_signal_t done = NewSignal();
  for (uint32_t i = 1; i <= 200; ++i) {
    const uint64_t index = Reserve(s.queue);
    Write(s.queue, index, s.Tagged(i, i == 200 ? done : hsa_signal_t{}));
    RingDirectly(s.queue, index);
  }
  Wait(done);
}

void Bypass(Scene& s) {
  const hsa_signal_t done = NewSignal();
  for (uint32_t i = 1; i < 200; ++i) SubmitWithoutApi(s.queue, s.Tagged(i));
  SubmitWithoutApi(s.queue, s.Tagged(200, done));
  Wait(done);
}

// Odd tags go through the API, and even ones round it.
void Alternate(Scene& s) {
  for (uint32_t i = 1; i < 200; i += 2) {
    Submit(s.queue, s.Tagged(i));
    SubmitWithoutApi(s.queue, s.Tagged(i + 1));
  }
  Finish(s.queue);
}

void Restart(Scene& s) {
  Submit(s.queue, s.Tagged(1));
  Finish(s.queue);
  CHECK(hsa_queue_destroy(s.queue));
  CHECK(hsa_shut_down());
  Scene again{s.args};
  Submit(again.queue, again.Tagged(2));
  Finish(again.queue);
}

// The kernel would end while the runtime is down.
void RestartInFlight(Scene& s) {
  const uint64_t index = Submit(s.queue, s.Lasting(400'000'000, 1));
  while (hsa_queue_load_read_index_scacquire(s.queue) <= index) usleep(100);
  CHECK(hsa_shut_down());
  usleep(450'000);
  Scene again{s.args};
  Submit(again.queue, again.Tagged(2));
  Finish(again.queue);
}

// A GPU has one cooperative queue, which lasts until every user has destroyed it.
void Cooperative(Scene& s) {
  const auto acquire = [&] {
    hsa_queue_t* queue;
    CHECK(hsa_queue_create(s.gpu.agent, 1024, HSA_QUEUE_TYPE_COOPERATIVE, nullptr, nullptr,
                           UINT32_MAX, UINT32_MAX, &queue));
    return queue;
  };
  for (uint32_t round = 0; round < 2; ++round) {
    hsa_queue_t *first = acquire(), *second = acquire();
    if (first != second) Fail("there were two cooperative queues");
    Submit(first, s.Tagged(2 * round + 1));
    CHECK(hsa_queue_destroy(first));
    Submit(second, s.Tagged(2 * round + 2));
    Finish(second);
    CHECK(hsa_queue_destroy(second));
  }
}

// Prints how many of 30 packets differ, in the ring, from what was written.
void Compare(Scene& s) {
  const Gate gate(s.queue);
  int changed = 0;
  for (uint32_t i = 1; i <= 30; ++i) {
    const Packet packet = i % 3 ? s.Tagged(i, i % 2 ? NewSignal() : hsa_signal_t{}) : Barrier({});
    const uint64_t index = Submit(s.queue, packet);
    changed += memcmp(static_cast<Packet*>(s.queue->base_address) + index, &packet, 64) != 0;
  }
  gate.Open();
  Finish(s.queue);
  printf("changed %d\n", changed);
}

// As a daemon does, it closes every descriptor and reuses the numbers. It spares the standard
// streams and the driver's, without which it could not go on with or without a profiler.
void CloseDescriptors(Scene& s) {
  Submit(s.queue, s.Tagged(1));
  Finish(s.queue);
  int ends[2];
  if (pipe2(ends, O_NONBLOCK) != 0 || write(ends[1], "mine", 4) != 4) Fail("no pipe");
  std::vector<int> reused;
  for (int fd = 3; fd < 1024; ++fd) {
    char target[512] = {};
    if (readlink(("/proc/self/fd/" + std::to_string(fd)).c_str(), target, 511) < 0) continue;
    if (fd == ends[0] || fd == ends[1] || (target[0] == '/' && !strstr(target, ":halprof")))
      continue;
    reused.push_back(dup2(ends[0], fd));
  }
  printf("reused %zu\n", reused.size());
  for (uint32_t i = 2; i <= 100; ++i) Submit(s.queue, s.Tagged(i));
  Finish(s.queue);
  Rendezvous("closed");
  Submit(s.queue, s.Tagged(101));
  Finish(s.queue);
  for (const int fd : reused) {
    if (fcntl(fd, F_GETFD) < 0) Fail("a descriptor was closed behind its back");
  }
  char text[8];
  if (read(ends[0], text, sizeof text) != 4) Fail("its pipe was read");
}

void DestroyQueueInFlight(Scene& s) {
  Submit(s.queue, s.Tagged(1));
  Finish(s.queue);
  const Gate gate(s.queue);
  Submit(s.queue, s.Tagged(2));
  Submit(s.queue, s.Tagged(3, NewSignal()));
  CHECK(hsa_queue_destroy(s.queue));
  hsa_queue_t* next = s.gpu.NewQueue();
  Submit(next, s.Tagged(4));
  Finish(next);
  Rendezvous("destroyed");
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"gated", Gated},
                      {"batches", Batches},
                      {"direct-doorbell", DirectDoorbell},
                      {"bypass", Bypass},
                      {"alternate", Alternate},
                      {"restart", Restart},
                      {"restart-in-flight", RestartInFlight},
                      {"cooperative", Cooperative},
                      {"compare", Compare},
                      {"close-descriptors", CloseDescriptors},
                      {"destroy-queue", DestroyQueueInFlight}});
}
