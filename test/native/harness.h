// The native tests' runner, and a recorder with no Node in it.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "collector/collector.h"

#define EXPECT(condition) \
  ((condition) ? void() : halprof::test::Fail(__FILE__, __LINE__, #condition))

// Each test runs in a process of its own, since a process has one connection.
#define TEST(name)                                                              \
  void name();                                                                  \
  const bool name##_added = halprof::test::Tests().emplace(#name, name).second; \
  void name()

namespace halprof::test {

[[noreturn]] inline void Fail(const char* file, int line, const char* condition) {
  fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
  _exit(1);
}

inline std::map<std::string, void (*)()>& Tests() {
  static std::map<std::string, void (*)()> tests;
  return tests;
}

// Where this test's recorder listens, and the rest of its command line.
inline const char* g_socket;
inline char** g_arguments;

template <typename Condition>
void WaitUntil(Condition holds) {
  while (!holds()) usleep(100);
}

// What left the backlog.
struct Taken {
  std::vector<QueueEvent> events;
  std::vector<DispatchEvent> dispatches;
  std::vector<std::string> range_names;
  uint64_t dropped = 0;

  void Add(const Batch& batch) {
    if (batch.type != ChunkType::kThreads) dropped += batch.dropped;
    if (batch.type == ChunkType::kQueueEvents) Append(batch, &events);
    if (batch.type == ChunkType::kDispatchEvents) Append(batch, &dispatches);
    if (batch.type != ChunkType::kRangeEvents) return;
    std::vector<RangeEvent> ranges;
    Append(batch, &ranges);
    for (const RangeEvent& range : ranges) {
      range_names.push_back(batch.heap.substr(range.name.offset, range.name.length));
    }
  }

 private:
  template <typename Record>
  static void Append(const Batch& batch, std::vector<Record>* records) {
    const size_t before = records->size();
    records->resize(before + batch.count);
    batch.CopyRecords(reinterpret_cast<uint8_t*>(records->data() + before));
  }
};

// Drives a collector as the session does.
class Recorder {
 public:
  Recorder() {
    EXPECT(collector.Start([] {}).ok());
    EXPECT(collector.Listen(g_socket).ok());
  }

  uint32_t Begin(uint32_t ring_capacity = 0, size_t max_buffer_bytes = 128 << 20) {
    SessionConfig config;
    for (ChunkType type :
         {ChunkType::kThreads, ChunkType::kRangeEvents, ChunkType::kQueueEvents,
          ChunkType::kDispatchEvents, ChunkType::kQueueDeviceEvents, ChunkType::kMemoryEvents}) {
      config.types |= uint64_t{1} << static_cast<uint32_t>(type);
    }
    config.ring_capacity = ring_capacity;
    config.max_buffer_bytes = max_buffer_bytes;
    const uint32_t epoch = collector.Prepare(config);
    collector.SetAdmitting(true);
    return epoch;
  }

  void Flush(bool last = false) {
    constexpr int64_t kPatienceNs = 60'000'000'000;
    collector.Settle({kPatienceNs, last ? kPatienceNs : 0, last});
    for (const SourceReport& report : collector.Cut()) {
      if (!report.fault.ok()) Fail(__FILE__, __LINE__, report.fault.message.c_str());
    }
    while (collector.Take([&](const Batch& batch) { taken.Add(batch); })) {
    }
  }

  void End() {
    collector.SetAdmitting(false);
    Flush(true);
    collector.End();
  }

  Collector collector;
  Taken taken;
};

}  // namespace halprof::test
