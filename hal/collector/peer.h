#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "collector/ring_set.h"
#include "collector/session_config.h"
#include "protocol/control.h"
#include "protocol/message.h"

namespace halprof {

// What the session learns of one source of records at a cut. A source is the sampler, the SDK's
// JavaScript threads, or one native process.
struct SourceReport {
  uint32_t source = 0;
  uint32_t pid = 0;
  uint32_t traits = 0;
  uint32_t mishaps = 0;
  bool greeted = false;  // It is a producer, and not only a client that makes requests.
  bool gone = false;     // This is its last report.
  bool left = false;     // It went to another recorder.
  Status fault;          // Why it was cut off.
  uint64_t unseen_packets = 0;
  uint64_t released = 0;  // For kReleasedSource: how many peers.
  std::string metadata;   // The log's new entries.
  std::vector<DispatchEvent> unfinished;
};

// How much memory a producer may put into new rings.
struct RingGrant {
  size_t total_bytes;
  size_t first_ring_bytes;
  size_t grown_ring_bytes;
};

struct PendingRequest {
  uint32_t source;
  uint64_t id;
  Request request;
};

// Why a producer is turned away when the recorder has no descriptor left for it.
Status OutOfDescriptors();

// The collector's end of one connection. Whatever the other end does wrong ends in CutOff and
// touches nobody else's records. The collector does the locking.
class Peer {
 public:
  Peer(uint32_t source, pid_t pid, Descriptor socket, Backlog& backlog);

  // Handles waiting messages. `session` is the active one, if any, and `admitting` its gate.
  void Serve(const SessionConfig* session, bool admitting, std::vector<PendingRequest>* requests);
  void Send(const Message& message);
  void CutOff(Status fault);

  // A session's life, in order. `session` must stay until Leave. With `midway`, the peer connected
  // during the session, so the losses that it counted while connecting belong to that session.
  void Join(const SessionConfig& session, bool midway = false);
  void SetAdmitting(bool admitting);
  void Drain(bool last);
  // Drains only the rings of what other records refer to: ranges and thread names.
  void DrainCited();
  void Leave();

  void Grant(const RingGrant& grant);
  void RejectFunction(uint64_t index);
  void RequestHarvest(uint64_t number);
  SourceReport Report(bool last);

  // Whether the current session has had a report of this peer.
  bool reported() const { return reported_; }
  int socket() const { return socket_.get(); }
  bool gone() const { return gone_; }
  bool producing() const { return control_ && !gone_; }
  bool AwaitingHarvest() const { return !gone_ && harvested_ != harvest_requested_; }
  bool AnyRunning() const { return !gone_ && unfinished_.AnyRunning(); }

 private:
  Control& control() const { return *reinterpret_cast<Control*>(control_.data()); }
  Status HandleMessage(const Message& message, std::vector<Descriptor>& fds,
                       const SessionConfig* session, bool admitting,
                       std::vector<PendingRequest>* requests);
  Status Greet(const Message& hello, std::vector<Descriptor>& fds);
  Status AddRing(const Message& message, std::vector<Descriptor>& fds);
  Status AddLargeRecord(const Message& message, std::vector<Descriptor>& fds);
  // Marks the peer as gone, stores `gates` in each of its gates, and drains its rings a last time.
  void Depart(uint32_t gates);
  Status ReadLog(std::string* entries);

  const uint32_t source_;
  const pid_t pid_;
  Descriptor socket_;
  MessageReader reader_;
  Backlog& backlog_;
  Mapping control_, log_;
  bool gone_ = false;
  bool left_ = false;
  Status fault_;
  uint64_t received_ring_bytes_ = 0;
  // Rings are checked against this, as a grant can shrink after the producer has acted on it.
  uint64_t highest_grant_ = 0;
  uint64_t harvest_requested_ = 0, harvested_ = 0;

  const SessionConfig* session_ = nullptr;
  uint32_t epoch_ = 0;
  bool sealed_ = false;
  bool reported_ = false;
  UnfinishedWork unfinished_;
  RingSet rings_;
  uint64_t log_position_ = 0;
  // How much of Control::rejected has to be cleared for the next session.
  size_t verdicts_used_ = 0;
  uint64_t unseen_packets_ = 0;  // The control block's count when the session began.
};

}  // namespace halprof
