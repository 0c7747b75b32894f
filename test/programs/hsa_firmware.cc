// Scenarios whose outcome depends on what the firmware does. See hsa_scenario.h, and the list at
// the end.
#include <chrono>

#include "hsa_scenario.h"

namespace {

// Copies 1 MiB within the device. From that size on, the runtime uses a kernel on a queue of its
// own. Then it waits for the test, and copies 2 MiB.
void LateCopy(Scene& s) {
  constexpr size_t kMiB = 1 << 20;
  const hsa_agent_t gpu = s.gpu.agent;
  char* const buffer =
      static_cast<char*>(Allocate(gpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, 4 * kMiB));
  for (const size_t bytes : {kMiB, 2 * kMiB}) {
    if (bytes > kMiB) Rendezvous("copied");
    const hsa_signal_t done = NewSignal();
    CHECK(hsa_amd_memory_async_copy(buffer + 2 * kMiB, gpu, buffer, gpu, bytes, 0, nullptr, done));
    Wait(done);
  }
}

// Launches one kernel with a dispatch packet, and three from a buffer of PM4 commands. The commands
// set no registers, so this is for the virtual GPU only.
void CommandBuffer(Scene& s) {
  constexpr uint32_t kDispatchDirect = 0xC0031500, kIndirectBuffer = 0xC0023F00, kValid = 1 << 23;
  constexpr uint32_t kWords = 15;
  uint32_t* const commands = AllocateHost<uint32_t>(kWords);
  for (uint32_t i = 0; i < kWords; ++i) commands[i] = i % 5 ? 1 : kDispatchDirect;
  const uint64_t address = reinterpret_cast<uint64_t>(commands);
  const uint32_t words[16] = {Header(HSA_PACKET_TYPE_VENDOR_SPECIFIC) | 1u << 16,
                              kIndirectBuffer,
                              static_cast<uint32_t>(address),
                              static_cast<uint32_t>(address >> 32),
                              kWords | kValid,
                              10};
  Packet packet;
  memcpy(&packet, words, sizeof packet);
  Submit(s.queue, s.Tagged(1));
  Submit(s.queue, packet);
  Finish(s.queue);
}

// Tags 1 to 24 never end. Tags 25 to 28 overlap them and do. Then it waits to be killed.
void BehindHung(Scene& s) {
  const Kernel endless = s.gpu.Find("never_finish");
  const hsa_signal_t done = NewSignal();
  for (uint32_t tag = 1; tag <= 28; ++tag) {
    Packet packet = s.Tagged(tag, tag == 28 ? done : hsa_signal_t{});
    if (tag <= 24) packet.dispatch.kernel_object = endless.object;
    packet.dispatch.header &= ~kBarrierBit;
    Submit(s.queue, packet);
  }
  Wait(done);
  Rendezvous("overtaken");
}

// Is a valid packet past the write index ever fetched? Each round writes one, behind a kernel that
// is running or only just rung, changes its signal, and only then publishes it. Prints how many
// rounds lowered the first signal.
void ReadAhead(Scene& s) {
  const uint64_t rounds = s.args.Number("rounds", 20);
  const Packet busy = s.Lasting(20'000'000, 1);
  const hsa_signal_t first = NewSignal(rounds), second = NewSignal(rounds);
  for (uint64_t round = 0; round < rounds; ++round) {
    const uint64_t index = hsa_queue_load_write_index_relaxed(s.queue) + 1;
    Packet packet = s.Tagged(2, first);
    if (round & 1) packet.dispatch.header &= ~kBarrierBit;
    if (round & 2) Write(s.queue, index, packet);
    Submit(s.queue, busy);
    if (!(round & 2)) Write(s.queue, index, packet);
    usleep(10'000);
    Packet* slot = static_cast<Packet*>(s.queue->base_address) + index % s.queue->size;
    slot->dispatch.completion_signal = second;
    hsa_queue_store_write_index_screlease(s.queue, index + 1);
    hsa_signal_store_screlease(s.queue->doorbell_signal, index);
    Finish(s.queue);
  }
  printf("early %ld of %lu\n", rounds - hsa_signal_load_scacquire(first), rounds);
}

// Prints whether the read index passes a packet at its launch or at its end.
void ReadIndex(Scene& s) {
  const hsa_signal_t done = NewSignal();
  const auto start = std::chrono::steady_clock::now();
  const uint64_t index = Submit(s.queue, s.Lasting(400'000'000, 1, done));
  while (hsa_queue_load_read_index_scacquire(s.queue) <= index) usleep(100);
  const auto passed = std::chrono::steady_clock::now();
  Wait(done);
  puts(passed - start < std::chrono::steady_clock::now() - passed ? "launch" : "end");
}

// Writes tags 1 to 500 to a busy queue. Tag 1 waits a second for its doorbell. Prints where the
// ring is, and how long each of the others took to submit.
void BusyQueue(Scene& s) {
  hsa_amd_pointer_info_t ring = {};
  ring.size = sizeof ring;
  CHECK(hsa_amd_pointer_info(s.queue->base_address, &ring, nullptr, nullptr, nullptr));
  const bool on_device =
      ring.type == HSA_EXT_POINTER_TYPE_HSA && ring.agentOwner.handle == s.gpu.agent.handle;
  const Gate gate(s.queue);
  // It is reserved last, or halprof would take it for a packet whose doorbell it had missed.
  Write(s.queue, hsa_queue_load_write_index_relaxed(s.queue), s.Tagged(1));
  sleep(1);
  const uint64_t index = Reserve(s.queue);
  hsa_signal_store_screlease(s.queue->doorbell_signal, index);
  const auto start = std::chrono::steady_clock::now();
  for (uint32_t tag = 2; tag <= 500; ++tag) Submit(s.queue, s.Tagged(tag));
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  gate.Open();
  Finish(s.queue);
  printf("ring %s, %ld ns a submit\n", on_device ? "device" : "host", elapsed.count() / 499);
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"late-copy", LateCopy},
                      {"command-buffer", CommandBuffer},
                      {"behind-hung", BehindHung},
                      {"read-ahead", ReadAhead},
                      {"read-index", ReadIndex},
                      {"busy-queue", BusyQueue}});
}
