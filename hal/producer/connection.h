#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread.h"
#include "producer/control_block.h"
#include "producer/excuse.h"
#include "producer/guarded_socket.h"
#include "producer/metadata_log.h"
#include "protocol/message.h"

namespace halprof {

// This process's link to a recorder. A thread reads the socket, and dials again while there is no
// recorder. A forked child gets a new Connection, with its parent's endpoint.
class Connection {
 public:
  // Never destroyed: events can come from static destructors.
  static Connection& Get();

  // Makes the first attempt to connect, if nobody has. Returns once the gates are settled, or
  // when the recorder has had a second to settle them.
  void Start();
  Status Connect(const std::string& path);
  Status Ask(Request request, int64_t timeout_ns);

  // Does not wait for the recorder. False if the message was not sent.
  bool Send(const Message& message, std::initializer_list<int> fds = {});
  // Sends session `epoch` a record whose one span is all of `heap`, or counts it as dropped.
  void SendLargeRecord(ChunkType type, uint32_t epoch, std::string_view record,
                       std::string_view heap);

  // Appends to the metadata log, unless this process has already appended under `key`.
  void AppendOnce(const std::string& key, std::string_view entries);
  // Logs something about this process that makes captures incomplete. Every later session hears of
  // it too. Only the first report of each code counts.
  void ReportProblem(const char* code, const std::string& message);
  // As MetadataLog's Append, Define and Cite.
  void AppendMetadata(std::string_view entries);
  uint32_t Define(DefinitionKey key, std::string_view entries);
  uint32_t Cite(DefinitionKey key);
  // Registers a device and returns this process's number for it.
  uint32_t AddDevice(DeviceRecord record, const std::string& name, const std::string& pci_address,
                     const std::string& gfx_target);
  bool HasDevice(uint32_t device);
  void AddTraits(uint32_t traits);

  // A harvester writes work that has finished on the device into the rings. Each runs when the
  // recorder flushes, and at exit.
  using Harvester = void (*)(LockWait lock_wait);
  void AddHarvester(Harvester harvest);
  void Exit();

  // Tells apart the connections of this process, and those of its ancestors.
  static uint32_t generation() { return LoadAcquire(generation_); }
  // Whether the current connection replaces one whose socket the program closed.
  static bool Resumed() { return LoadAcquire(resumed_generation_) == generation(); }

 private:
  Connection() = default;
  static void InstallHooks();
  static void AfterForkInChild();

  // These need the lock.
  void StartOnce();
  // Connects to `endpoint_`. With `unsettle`, the gates start as kUnsettledEpoch, so the program's
  // next event waits to learn whether a session is active, and is not missed.
  void Dial(bool unsettle);
  Status Greet(bool unsettle);
  // Dials at once if the program has closed our socket. Events in between are counted as dropped.
  void RedialIfClosed();
  void Hangup();
  void FailRequests();
  Status AwaitAcceptance(std::unique_lock<std::mutex>& lock);
  void PublishTraits();
  // Logs the process's title and rank, if they have changed.
  void DescribeSelf();
  // The same, and notes a ROCTx library that our preload does not stand in front of.
  void DescribeSelfFully();

  void Run();
  // Waits for one message and handles it. False once the connection is over.
  bool Serve(const std::shared_ptr<GuardedSocket>& socket, MessageReader& reader);
  void Harvest(LockWait lock_wait);

  static uint32_t generation_;
  static uint32_t resumed_generation_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Thread thread_;
  bool started_ = false;
  std::string endpoint_;
  std::shared_ptr<GuardedSocket> socket_;
  Status failure_;  // Why there is no socket.
  Excuse excuse_;
  int64_t accept_deadline_ns_ = 0;

  MetadataLog log_;
  std::set<std::string> appended_keys_;
  uint32_t devices_ = 0;
  uint32_t traits_ = 0;
  uint32_t rank_ = kAbsent;
  std::string description_;
  uint32_t titles_ = 0;
  // The recorder gave this process the preload library, and neither that nor a ROCTx library has
  // been seen in it yet.
  bool preload_in_doubt_ = false;
  std::vector<Harvester> harvesters_;

  uint32_t last_request_ = 0;
  std::map<uint64_t, std::optional<Status>> replies_;
};

}  // namespace halprof
