#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "generated/records.h"

namespace halprof::hsa {

// The memory that the process has now, and the writer of its memory events. It is kept with or
// without a session, so that one which starts late is told what is allocated already. Such memory,
// and its end, is recorded as `EarlierMemory`.
//
// Any thread may call any method.
class LiveMemory {
 public:
  // Stands for one allocation, in every session.
  using Key = uint64_t;

  // `event` has the type of the first event, and the fields that the last one shares.
  Key Begin(MemoryEvent event);
  void End(Key key, int64_t time_ns);
  // Tells the current session what is allocated, unless it has been told.
  void Announce();
  // The runtime is shutting down.
  void Clear();

 private:
  struct Entry {
    MemoryEvent event;
    ChunkType chunk_type;  // Where the current session has its first event.
  };

  // Announces if need be. Returns the session's epoch, or 0 if none takes memory. Needs the lock.
  uint32_t EnterSession();

  std::mutex mutex_;
  uint32_t epoch_ = 0;  // The session that was told last.
  Key last_key_ = 0;
  std::unordered_map<Key, Entry> entries_;
};

}  // namespace halprof::hsa
