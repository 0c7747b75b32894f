// A producer that has gone wrong in one way: `broken_producer FAULT [seed=1] [uid=]`. It connects
// to HALPROF_ENDPOINT, prints "sent" when it has done its worst, and stays until it is cut off or
// its standard input ends. It prints the refusal, if there was one.
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <map>
#include <random>

#include "../programs/program.h"
#include "base/atomic.h"
#include "base/shared_memory.h"
#include "protocol/control.h"
#include "protocol/log_entry.h"
#include "protocol/message.h"
#include "protocol/ring.h"

using namespace halprof;

namespace {

constexpr ChunkType kDispatches = ChunkType::kDispatchEvents;

Descriptor g_socket;
Mapping g_block, g_log;
std::mt19937_64 g_random;

Control& control() { return *reinterpret_cast<Control*>(g_block.data()); }

void Check(const Status& status) {
  if (!status.ok()) Fail(status.message);
}

bool HungUp() {
  pollfd state = {g_socket.get(), POLLRDHUP, 0};
  return poll(&state, 1, 0) > 0;
}

void Scribble(void* memory, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) static_cast<uint8_t*>(memory)[i] = g_random();
}

void Log(const std::string& entry) {
  memcpy(g_log.data() + control().log_bytes, entry.data(), entry.size());
  StoreRelease(control().log_bytes, control().log_bytes + entry.size());
}

void LogDevice(const std::string& name) {
  Heap heap;
  DeviceRecord device;
  device.name = heap.Add(name);
  Log(EncodeLogEntry(ChunkType::kDevices, device, heap));
}

void Greet(uint32_t version = kProtocolVersion) {
  Descriptor block, log;
  Check(Mapping::CreateShared("control", sizeof(Control), &block, &g_block));
  Check(Mapping::CreateShared("log", kMaxLogBytes, &log, &g_log));
  LogDevice("broken");
  Message hello(MessageKind::kHello);
  hello.version = version;
  SendMessage(g_socket.get(), hello, {block.get(), log.get()});
  while (!LoadAcquire(control().accepted) && !HungUp()) usleep(1000);
}

void SendRing(ChunkType type, uint32_t capacity, int fd) {
  Message message(MessageKind::kRing, capacity);
  message.type = static_cast<uint32_t>(type);
  message.epoch = control().gate.epochs[message.type];
  while (!SendMessage(g_socket.get(), message, {fd}) && !HungUp()) usleep(1000);
}

struct Ring {
  const ChunkType type;
  const uint32_t capacity;
  Mapping memory;

  Ring(ChunkType type, uint32_t capacity) : type(type), capacity(capacity) {
    Descriptor fd;
    Check(Mapping::CreateShared("ring", RingBytes(type, capacity), &fd, &memory));
    SendRing(type, capacity, fd.get());
  }
  RingHeader& header() { return *reinterpret_cast<RingHeader*>(memory.data()); }
  uint8_t* slots() { return memory.data() + sizeof(RingHeader); }
  // Publishes every slot, and waits for the collector to take them.
  void Lap() {
    StoreRelease(header().write_position, header().write_position + capacity);
    SendMessage(g_socket.get(), Message(MessageKind::kNudge));
    while (LoadAcquire(header().read_position) != header().write_position && !HungUp()) usleep(200);
  }
};

// Fills a ring `laps` times with dispatches that `fill(record, n)` describes.
template <typename Fill>
void Flood(uint64_t laps, Fill fill) {
  Greet();
  Ring ring(kDispatches, 1 << 14);
  for (uint64_t n = 0; n < laps * ring.capacity;) {
    auto* records = reinterpret_cast<DispatchEvent*>(ring.slots());
    for (uint32_t i = 0; i < ring.capacity; ++i) fill(records[i], ++n);
    ring.Lap();
  }
}

// Every ring that the session wants gets noise, half of it on a device that exists.
void ScribbleSlots() {
  Greet();
  for (uint32_t type = 0; type < kChunkTypeLimit; ++type) {
    if (!control().gate.epochs[type] || ShapeOf(ChunkType(type)).span_count) continue;
    Ring ring(ChunkType(type), 256);
    auto* words = reinterpret_cast<uint32_t*>(ring.slots());
    for (size_t i = 0; i < ring.capacity * ShapeOf(ring.type).size / 4; ++i) {
      words[i] = g_random() % 2 ? g_random() : 0;
    }
    ring.Lap();
  }
}

const std::map<std::string, void (*)()> kFaults = {
    {"none", [] { Greet(); }},
    {"version", [] { Greet(kProtocolVersion + 1); }},
    {"noise",
     [] {
       char noise[2000];
       Scribble(noise, sizeof noise);
       send(g_socket.get(), noise, sizeof noise, MSG_NOSIGNAL);
     }},
    {"message",
     [] {
       Greet();
       SendMessage(g_socket.get(), Message(static_cast<MessageKind>(99)));
     }},
    {"unsealed",
     [] {
       Greet();
       const int fd = memfd_create("ring", 0);
       if (ftruncate(fd, RingBytes(kDispatches, 64)) != 0) Fail("no memory");
       SendRing(kDispatches, 64, fd);
       if (ftruncate(fd, 0) != 0) Fail("it would not shrink");
     }},
    {"ring",
     [] {
       Greet();
       Ring ring(kDispatches, 64);
       Scribble(ring.memory.data(), ring.memory.size());
     }},
    {"ring-counts",
     [] {
       Greet();
       Ring(kDispatches, 64).header().filtered = UINT32_MAX;
     }},
    {"ring-text",
     [] {
       Greet();
       Ring ring(ChunkType::kRangeEvents, 64);
       Scribble(ring.slots(), 64 * sizeof(RangeEvent));
       ring.Lap();
     }},
    {"slots", ScribbleSlots},
    {"control",
     [] {
       Greet();
       Scribble(g_block.data(), sizeof(Control));
     }},
    {"log",
     [] {
       Greet();
       Scribble(g_log.data() + control().log_bytes, 4096);
       StoreRelease(control().log_bytes, control().log_bytes + 4096);
     }},
    {"log-length",
     [] {
       Greet();
       StoreRelease(control().log_bytes, kMaxLogBytes);
     }},
    {"devices",
     [] {
       Greet();
       for (int i = 0; i < 100'000; ++i) LogDevice(std::to_string(i));
     }},
    {"large-ring",
     [] {
       Greet();
       uint32_t capacity = 64;
       while (RingBytes(kDispatches, capacity) <= control().granted_ring_bytes) capacity *= 2;
       Ring(kDispatches, 2 * capacity);
     }},
    {"many-rings",
     [] {
       Greet();
       while (!HungUp()) Ring(ChunkType::kExecutableUnloads, 1);
     }},
    {"queues",
     [] {
       Flood(8, [](DispatchEvent& record, uint64_t n) {
         record.device = 0;
         record.queue = n;
       });
     }},
    {"unfinished",
     [] { Flood(32, [](DispatchEvent& record, uint64_t n) { record.event_id = kNoteTag | n; }); }},
};

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  g_random.seed(args.Number("seed", 1));
  if (const uid_t uid = args.Number("uid", 0); uid && setuid(uid) != 0) Fail("setuid failed");
  Check(DialSocket(getenv("HALPROF_ENDPOINT"), &g_socket));
  kFaults.at(argv[1])();
  puts("sent");
  fflush(stdout);
  pollfd ends[] = {{g_socket.get(), POLLRDHUP, 0}, {STDIN_FILENO, POLLIN, 0}};
  poll(ends, 2, -1);
  Message message;
  std::vector<Descriptor> fds;
  MessageReader reader;
  while (reader.Read(g_socket.get(), &message, &fds) == MessageReader::Result::kMessage) {
    if (message.kind == MessageKind::kRefusal) puts(message.status().message.c_str());
  }
}
