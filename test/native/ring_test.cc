// The collector's end of the ring protocol. Writer and reader use the same addresses here, which
// ThreadSanitizer needs in order to check their ordering.
#include <atomic>
#include <random>
#include <thread>

#include "base/atomic.h"
#include "harness.h"

namespace halprof::test {
namespace {

template <typename Record>
struct HeapRing {
  static constexpr uint32_t kSlots = 16;
  RingHeader header = {};
  Record slots[kSlots];

  uint8_t* memory() { return reinterpret_cast<uint8_t*>(this); }

  bool Write(const Record& record) {
    const uint32_t position = LoadRelaxed(header.write_position);
    if (position - LoadAcquire(header.read_position) == kSlots) return false;
    slots[position % kSlots] = record;
    StoreSeqCst(header.write_position, position + 1);
    return true;
  }
};

QueueEvent Numbered(uint64_t id) {
  QueueEvent event;
  event.event_id = event.operation_count = id;
  return event;
}

Taken TakeAll(Backlog& backlog) {
  Taken taken;
  for (Batch& batch : backlog.Cut()) {
    taken.Add(batch);
    backlog.Recycle(std::move(batch));
  }
  return taken;
}

TEST(RingKeepsOrderAsItWraps) {
  constexpr uint64_t kCount = 5000;
  HeapRing<QueueEvent> ring;
  Recorder recorder;
  const uint32_t epoch = recorder.Begin();
  EXPECT(recorder.collector.AttachRing(epoch, ChunkType::kQueueEvents, 16, ring.memory()));
  std::thread writer([&] {
    for (uint64_t id = 0; id < kCount; ++id) {
      for (; !ring.Write(Numbered(id)); usleep(10)) recorder.collector.Nudge();
    }
    recorder.collector.DetachRing(ring.memory());
  });
  WaitUntil([&] { return recorder.Flush(), recorder.taken.events.size() >= kCount; });
  writer.join();
  recorder.End();
  EXPECT(recorder.taken.events.size() == kCount);
  for (uint64_t id = 0; id < kCount; ++id) {
    const QueueEvent& event = recorder.taken.events[id];
    EXPECT(event.event_id == id && event.operation_count == id);
  }
}

TEST(BothSidesAgreeOnARingsEnd) {
  for (const uint32_t first : {0u, 5u, 0x7FFFFFFFu, 0x80000000u, 0xFFFFFFFFu}) {
    for (const int32_t gap : {-7, 0, 7}) {
      RingHeader header = {};
      EXPECT(SealRing(header, first) == first);
      EXPECT(SealRing(header, first + gap) == first);
    }
  }
}

TEST(CorruptRingsAreRefused) {
  const auto refused = [](uint32_t end, HeapSpan name) {
    HeapRing<RangeEvent> ring;
    ring.slots[0].name = name;
    ring.header.write_position = end;
    Backlog backlog;
    backlog.Reset(1 << 20);
    RingReader reader(ChunkType::kRangeEvents, 16, ring.memory());
    return reader.Drain(2, false, backlog, nullptr).code == StatusCode::kDataLoss;
  };
  EXPECT(!refused(2, {0, 8}));
  EXPECT(refused(17, {0, 8}));
  EXPECT(refused(2, {4, 8}));
  EXPECT(refused(2, {0, 500}));
  EXPECT(refused(16, {0, 0xFFFFFFFF}));
}

TEST(FullBacklogCountsWhatItDrops) {
  constexpr size_t kLimit = 256 << 10, kCount = 20'000;
  Backlog backlog;
  backlog.Reset(kLimit);
  for (int round = 0; round < 2; ++round) {
    for (uint64_t id = 0; id < kCount; ++id) {
      const QueueEvent event = Numbered(id);
      backlog.Append(ChunkType::kQueueEvents, 2, &event, 1);
    }
    const Taken taken = TakeAll(backlog);
    EXPECT(!taken.events.empty() && taken.events.size() * sizeof(QueueEvent) <= kLimit);
    EXPECT(taken.events.size() + taken.dropped == kCount);
  }
}

TEST(BacklogGivesBackTheBytesThatItPacked) {
  std::mt19937 random(1);
  for (size_t index = 0; index < kChunkTypeLimit; ++index) {
    const auto type = static_cast<ChunkType>(index);
    const size_t size = ShapeOf(type).size;
    if (size == 0) continue;
    // Records that differ from the one before in anything from no byte to all of them.
    std::vector<uint8_t> given((1200 << 10) / size * size), taken;
    for (size_t at = size; at < given.size(); at += size) {
      std::copy_n(&given[at - size], size, &given[at]);
      for (size_t n = random() % 64 ? random() % 4 : 4 * size; n > 0; --n)
        given[at + random() % size] = static_cast<uint8_t>(random());
    }
    Backlog backlog;
    backlog.Reset(32 << 20);
    const size_t free = backlog.FreeBytes();
    for (size_t at = 0, count; at < given.size(); at += count * size) {
      count = std::min<size_t>(1 + random() % (1 << random() % 12), (given.size() - at) / size);
      backlog.Append(type, 2, &given[at], static_cast<uint32_t>(count));
    }
    if (size >= 64 && RecordPacker::CanPack(size)) EXPECT(backlog.uncut_bytes() < given.size() / 2);
    for (Batch& batch : backlog.Cut()) {
      EXPECT(batch.dropped == 0 && batch.count * size <= 1 << 20);
      taken.resize(taken.size() + batch.count * size);
      batch.CopyRecords(&taken[taken.size() - batch.count * size]);
      backlog.Recycle(std::move(batch));
    }
    EXPECT(taken == given && backlog.FreeBytes() == free);
  }
}

TEST(IdTableAgreesWithAMap) {
  std::mt19937_64 random(1);
  IdTable<uint64_t> table;
  std::map<uint64_t, uint64_t> expected;
  // Few ids collide and wrap around, and many make it grow and then free itself.
  for (const uint64_t ids : {12, 200, 50'000, 12}) {
    const uint64_t step = random() | 1;
    for (uint64_t turn = 0; turn < 1000 + 2 * ids; ++turn) {
      const uint64_t id = random() % ids * step;
      const uint64_t* found = table.Find(id);
      EXPECT(found ? expected.count(id) && *found == expected[id] : !expected.count(id));
      uint64_t* added = table.Add(id);
      EXPECT(!added != !found);
      if (added) {
        expected[id] = *added = random();
      } else if (random() % 2) {
        table.Remove(id);
        expected.erase(id);
      }
    }
    EXPECT(table.size() == expected.size() && table.Values().size() == expected.size());
    for (const auto& [id, value] : std::exchange(expected, {})) {
      EXPECT(*table.Find(id) == value);
      table.Remove(id);
    }
    EXPECT(table.size() == 0 && !table.Find(0));
  }
}

}  // namespace
}  // namespace halprof::test
