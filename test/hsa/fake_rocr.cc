// A stand-in for ROCr releases that cannot be installed here: their API tables, with just enough
// behind them to submit packets. Offsets and layouts are spelled out from ROCr's source, and not
// taken from hal/hsa/abi.h. Each table ends at a page that cannot be touched.
//
//   fake_rocr SCENARIO [root_major=3 root_bytes=64 core_major=2 core_bytes=1016 ext_major=2
//                       ext_bytes=760 client=0]
//
// With client=1 a rocprofiler-sdk client is in the process. It prints `name value` lines.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <map>
#include <vector>

#include "../programs/program.h"

namespace {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;

constexpr u64 kGpu = 0x6000, kKernel = 0xABC000;
constexpr int kInvalidAgent = 0x1004, kInvalidQueueCreation = 0x1002;
constexpr u16 kInvalidHeader = 1;

struct Table {
  char* bytes;
  Table(u32 major, u32 size) {
    char* pages = static_cast<char*>(
        mmap(nullptr, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages + 4096, 4096, PROT_NONE);
    bytes = pages + 4096 - size;
    const u32 version[] = {major, size};
    memcpy(bytes, version, sizeof version);
  }
  template <typename T>
  void Set(size_t offset, T* pointer) {
    if (offset + 8 <= reinterpret_cast<u32*>(bytes)[1]) memcpy(bytes + offset, &pointer, 8);
  }
  template <typename Result = int, typename... Values>
  Result Call(size_t offset, Values... values) {
    return (*reinterpret_cast<Result (**)(Values...)>(bytes + offset))(values...);
  }
};

Table *core, *ext;

struct alignas(64) Signal {
  int64_t kind, value;
  u64 mailbox, event, start, end, rest[10];
};

// The extended dispatch packet. A plain one has its grid where the clusters are.
struct Packet {
  u16 header;
  u8 format, setup;
  u16 workgroup[4];
  u32 clusters_x;
  u16 clusters_y, clusters_z;
  u8 cluster_size[4];
  u32 private_bytes, group_bytes;
  u64 kernel, kernarg, dependency;
  Signal* completion;
};

struct Descriptor {
  u16 version = 1, flags = 0;
  u8 engine = 0, reserved[3] = {};
  u32 bytes = 64 * 64, priority = 1;
  void *callback = nullptr, *data = nullptr;
  struct Queue* queue = nullptr;
  u8 parameters[32] = {};
  u32 traffic_class = 0;
  u8 tail[20] = {};
};

struct Hardware {
  Packet ring[64];
  u64 read = 0, write = 0;
  int64_t doorbell = -1;
  bool profiling = false, copy_engine = false;

  Hardware() {
    for (Packet& packet : ring) packet.header = kInvalidHeader;
  }
  // Packet n runs from tick 1000 (n + 1) for 10 ticks.
  void RunUpTo(u64 end) {
    while (read < end && ring[read % 64].header != kInvalidHeader) {
      const Packet packet = ring[read % 64];
      ring[read % 64].header = kInvalidHeader;
      __atomic_store_n(&read, read + 1, __ATOMIC_RELEASE);
      if (!packet.completion || (packet.header == 0 && packet.format > 3)) continue;
      if (profiling) packet.completion->end = 10 + (packet.completion->start = 1000 * read);
      __atomic_fetch_sub(&packet.completion->value, 1, __ATOMIC_RELEASE);
    }
  }
};

// A handle, on a page of its own that goes when the handle does.
struct Queue {
  u32 type, features;
  void* base;
  Hardware* doorbell;
  u32 size, reserved;
  u64 id, rest[8];
};

Queue* NewHandle(Hardware* hardware) {
  void* page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return new (page) Queue{0, 1, hardware->ring, hardware, 64, 0, 0, {}};
}

int Release(Queue* queue) { return mprotect(queue, 4096, PROT_NONE); }

int CreateFromDescriptors(u64 agent, Descriptor* descriptors, u32 count) {
  if (agent != kGpu) return kInvalidAgent;
  int first_error = 0;
  for (Descriptor* d = descriptors; d != descriptors + count; ++d) {
    d->queue = d->engine < 2 ? NewHandle(new Hardware) : nullptr;
    if (d->queue) d->queue->doorbell->copy_engine = d->engine == 1;
    if (!d->queue && !first_error) first_error = kInvalidQueueCreation;
  }
  return first_error;
}

void FillTables(u32 ext_bytes) {
  core->Set(
      64, +[](u64, int what, char* value) {
        if (what == 17) *reinterpret_cast<u32*>(value) = 1;
        if (what == 0 || what == 0xA009) strcpy(value, "gfx1250");
        return 0;
      });
  core->Set(
      72, +[](u64, u32, u32, void*, void*, u32, u32, Queue** queue) {
        *queue = NewHandle(new Hardware);
        return 0;
      });
  core->Set(88, Release);
  core->Set(104, +[](Queue* q) { return __atomic_load_n(&q->doorbell->read, __ATOMIC_ACQUIRE); });
  core->Set(120, +[](Queue* q) { return q->doorbell->write; });
  core->Set(144, +[](Queue* q, u64 value) { q->doorbell->write = value; });
  core->Set(184, +[](Queue* q, u64 count) { return (q->doorbell->write += count) - count; });
  core->Set(320, +[](Signal* signal) { return signal->kind = 0, 0; });
  core->Set(
      352, +[](Hardware* hardware, int64_t value) {
        hardware->doorbell = value;
        if (!hardware->copy_engine) hardware->RunUpTo(hardware->write);
      });
  ext->Set(32, +[](Queue* q, int enable) { return q->doorbell->profiling = enable, 0; });
  ext->Set(
      ext_bytes < 456 ? 264 : 280, +[](int64_t value, u32, void*, u64, Signal** signal) {
        *signal = new Signal{1, value, 0, 0, 0, 0, {}};
        return 0;
      });
  ext->Set(
      624, +[](u64, u32, u32, void*, void*, u64, Queue** queue) {
        static Hardware* const pooled = new Hardware;
        *queue = NewHandle(pooled);
        return 0;
      });
  ext->Set(632, Release);
  ext->Set(640, +[](void*, u32, u32, void*) { return 0; });
  ext->Set(704, CreateFromDescriptors);
}

void Print(const char* name, int64_t value) { printf("%s %ld\n", name, value); }

Packet Clustered(u32 clusters_x = 1) {
  return {0, 3, 3, {64, 2, 1}, clusters_x, 5, 7, {2, 3, 4, 0x7f}, 16, 512, kKernel, 0, 0, nullptr};
}

u64 Write(Queue* queue, const Packet& packet) {
  const u64 index = core->Call<u64>(184, queue, u64{1});
  Packet& slot = static_cast<Packet*>(queue->base)[index % 64];
  memcpy(&slot.format, &packet.format, 62);
  __atomic_store_n(&slot.header, packet.header, __ATOMIC_RELEASE);
  return index;
}

void Submit(Queue* queue, const Packet& packet) {
  core->Call<void>(352, queue->doorbell, Write(queue, packet));
}

Queue* CreatePlain() {
  Queue* queue;
  core->Call(72, kGpu, 64, 0, nullptr, nullptr, 0, 0, &queue);
  return queue;
}

void Plain() {
  Queue* queue = CreatePlain();
  Submit(queue, Clustered(11));
  Print("ran", queue->doorbell->read);
  core->Call(88, queue);
}

void Descriptors() {
  std::array<Descriptor, 4> all;
  all[0].queue = reinterpret_cast<Queue*>(0xBAD);  // Left over from an earlier use.
  Print("refused", ext->Call(704, kGpu + 1, all.data(), 4));
  all[1].engine = 1;
  all[2].engine = 2;
  all[3].flags = 1;
  Print("status", ext->Call(704, kGpu, all.data(), 4));
  Submit(all[0].queue, Clustered(1));
  Submit(all[3].queue, Clustered(2));
  // Its ring holds no AQL packets, and its indexes count bytes.
  Hardware& engine = *all[1].queue->doorbell;
  engine.ring[0] = Clustered(3);
  core->Call<u64>(184, all[1].queue, u64{28});
  Print("sdmaWrite", engine.write);
  core->Call<void>(352, &engine, int64_t{28});
  Print("sdmaDoorbell", engine.doorbell);
  Print("sdmaTouched", engine.profiling || engine.ring[0].completion);
  for (const int i : {0, 1, 3}) core->Call(88, all[i].queue);
}

void NewerDescriptor() {
  Descriptor descriptor;
  descriptor.version = 2;
  Print("status", ext->Call(704, kGpu, &descriptor, 1));
  Submit(descriptor.queue, Clustered());
  Print("ran", descriptor.queue->doorbell->read);
}

void Counted() {
  Queue* handles[2];
  for (Queue*& handle : handles) ext->Call(624, kGpu, 0, 1, nullptr, nullptr, u64{0}, &handle);
  Submit(handles[0], Clustered(1));
  Submit(handles[1], Clustered(2));
  ext->Call(632, handles[0]);
  Submit(handles[1], Clustered(3));
  ext->Call(632, handles[1]);
}

// Both keep something that is not an address where others have their signal.
void ForeignPackets() {
  Queue* queue = CreatePlain();
  for (const u8 format : {0xFE, 200, 201}) {
    Packet packet = Clustered();
    packet.format = format;
    packet.completion = reinterpret_cast<Signal*>(0x18);
    Submit(queue, packet);
  }
  Submit(queue, Clustered());
  Print("ran", queue->doorbell->read);
}

// Hardware goes by the value written to its doorbell, and does not wait for the write index.
void Overtaking() {
  Queue* queue = CreatePlain();
  Hardware& hardware = *queue->doorbell;
  for (int i = 0; i < 100; ++i) hardware.RunUpTo(Write(queue, Clustered(1)) + 1);
  while (__atomic_load_n(&hardware.write, __ATOMIC_ACQUIRE) != 100) usleep(1000);
  Submit(queue, Clustered(2));
  Print("ran", hardware.read);
  Print("doorbell", hardware.doorbell);
}

// Reserves two slots at once, and reads the last back after the doorbell, as a graph launch does.
void Reread() {
  Queue* queue = CreatePlain();
  Packet* ring = static_cast<Packet*>(queue->base);
  core->Call<u64>(184, queue, u64{2});
  ring[0] = ring[1] = Clustered();
  core->Call<void>(352, queue->doorbell, int64_t{1});
  Print("found", ring[1].completion != nullptr);
}

void BatchCopy() { Print("status", ext->Call(640, nullptr, 3, 0, nullptr)); }

}  // namespace

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  Table root(args.Number("root_major", 3), args.Number("root_bytes", 64));
  core = new Table(args.Number("core_major", 2), args.Number("core_bytes", 1016));
  ext = new Table(args.Number("ext_major", 2), args.Number("ext_bytes", 760));
  root.Set(16, core->bytes);
  root.Set(24, ext->bytes);
  FillTables(args.Number("ext_bytes", 760));

  const char* both = getenv("HSA_TOOLS_ROCPROFILER_V1_TOOLS");
  if (!args.Number("client", 0) || (both && strcmp(both, "0") != 0)) {
    void* tool = dlopen(getenv("HSA_TOOLS_LIB"), RTLD_LAZY);
    if (!tool) Fail(dlerror());
    const auto load = reinterpret_cast<bool (*)(void*, u64, u64, void*)>(dlsym(tool, "OnLoad"));
    Print("loaded", load(root.bytes, 3, 0, nullptr));
  }
  const std::map<std::string, void (*)()> scenarios = {
      {"plain", Plain},           {"descriptors", Descriptors},
      {"counted", Counted},       {"newer-descriptor", NewerDescriptor},
      {"overtaking", Overtaking}, {"foreign-packets", ForeignPackets},
      {"batch-copy", BatchCopy},  {"reread", Reread}};
  scenarios.at(argv[1])();
}
