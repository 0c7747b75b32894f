#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "base/thread.h"
#include "collector/cut_batches.h"
#include "collector/departed_peers.h"
#include "collector/listener.h"
#include "collector/peer.h"

namespace halprof {

// Serves native producers and empties every ring into the backlog, on a thread of its own, so that
// a blocked event loop or a slow sink costs memory up to the limit and nothing else.
//
// Any thread may call any method. Only Settle waits for anything but a pass over the rings.
class Collector {
 public:
  // `wake` is called with the lock held, on any thread, when the backlog is large or a request
  // has come. It must return at once.
  Status Start(std::function<void()> wake);
  // `greeted` is called, under the same rules as `wake`, whenever a producer joins.
  void OnGreeting(std::function<void()> greeted) { greeted_ = std::move(greeted); }
  // Ends any session and closes every socket. Other threads may still call in afterwards, and find
  // no session.
  void Stop();
  ~Collector() { Stop(); }

  Status Listen(const std::string& path);

  // ---- A session's life, in order

  // Sets up a session with its gates closed. Returns the epoch that JavaScript threads' rings
  // carry.
  uint32_t Prepare(SessionConfig config);
  // Opens or closes the gates of native producers, and lets JavaScript threads attach rings or not.
  void SetAdmitting(bool admitting);

  struct SettleOptions {
    int64_t harvest_ns = 0;  // How long to wait for producers to hand over finished work.
    int64_t running_ns = 0;  // How long to wait for dispatches that are still running.
    bool last = false;       // Seal the rings: nothing more enters the session.
  };
  // Asks producers for their finished work, waits as `options` says, and drains every ring.
  void Settle(const SettleOptions& options);

  // Cuts the backlog, then reads the metadata logs, so that all that a batch refers to is in these
  // reports or earlier ones.
  std::vector<SourceReport> Cut();
  // Passes the next batch of the last cut to `use`, without the lock. False if there is none.
  bool Take(const std::function<void(const Batch&)>& use);
  // While the sink fails there are no cuts, so less memory is given to peers that have gone.
  void SetSinkFailing(bool failing);
  void End();

  // ---- The session's dealings with peers

  // Tells a producer that the filter rejects the `index`th function of its metadata log.
  void RejectFunction(uint32_t source, uint64_t index);
  // Disconnects a producer that broke the protocol. Its next report carries `fault`.
  void CutOff(uint32_t source, Status fault);
  std::vector<PendingRequest> TakeRequests();
  void Reply(uint32_t source, uint64_t id, const Status& status);
  size_t CountProducers();
  // Whether the backlog is so large that the session should flush now.
  bool UnderPressure() { return under_pressure_; }

  // ---- Producers in this process

  void AppendSample(ChunkType type, const void* record, std::string_view heap = {});
  void AppendMetadata(std::string_view entries);
  // The first of `count` ids that nobody else has had or will have.
  uint64_t TakeIds(uint32_t count) { return next_id_.fetch_add(count, std::memory_order_relaxed); }

  // What a JavaScript thread needs to know of a session before it records into it.
  struct SdkTerms {
    uint64_t first_id;  // Lower ids were taken before this session.
    bool fixed_rings;
    std::string filter;
  };
  // These three give nothing, 0 and false unless `epoch` is the session that is admitting.
  std::optional<SdkTerms> SessionTerms(uint32_t epoch);
  uint32_t RingCapacity(uint32_t epoch, ChunkType type);
  // The memory must stay until DetachRing, even if the session ends first.
  bool AttachRing(uint32_t epoch, ChunkType type, uint32_t capacity, uint8_t* memory);
  void DetachRing(const uint8_t* memory);
  // Wakes the collector's thread to drain the rings now.
  void Nudge();
  // Drains the JavaScript threads' rings, on the calling thread.
  void DrainSdk();

 private:
  void Run();
  // The rest need the lock.
  int PassPeriodMs() const;  // -1 for never.
  // Serves the sockets and drains every ring once. With `last`, it seals the rings.
  void Pass(bool last);
  void ServeSockets();
  void RemoveDeparted();
  void Accept(Listener& listener);
  void Serve(Peer& peer);
  void GrantRingMemory();
  size_t FreeRingBytes() const;
  bool NeedsFlush() const;
  Status AddToEpoll(int fd, uint64_t key);
  Peer* FindPeer(uint32_t source);

  Thread thread_;
  Descriptor epoll_, nudges_;
  std::atomic<uint64_t> next_id_{1};
  CutBatches cut_;
  // As of the latest pass or cut. A session that is woken reads these without waiting for the lock.
  std::atomic<bool> has_requests_{false}, under_pressure_{false};
  // When the pass began, if one is under way and the backlog has room to spare.
  std::atomic<int64_t> urgent_since_ns_{INT64_MAX};

  std::mutex mutex_;
  std::condition_variable passed_;
  std::function<void()> wake_;
  std::function<void()> greeted_ = [] {};
  bool stopping_ = false;
  std::list<Listener> listeners_;
  Backlog backlog_;
  std::map<uint32_t, Peer> peers_;
  DepartedPeers departed_{backlog_};
  uint32_t next_source_ = kSdkSource + 1;
  std::vector<PendingRequest> requests_;
  uint64_t harvests_ = 0;

  std::optional<SessionConfig> session_;
  uint32_t epoch_ = 0;
  uint64_t first_id_ = 0;
  bool admitting_ = false;
  // The session's last pass has been made.
  bool sealed_ = false;
  bool sink_failing_ = false;
  RingSet sdk_rings_{kSdkSource, backlog_, nullptr};
  std::string sdk_log_;
  size_t sdk_log_position_ = 0;
};

}  // namespace halprof
