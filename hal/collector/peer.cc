#include "collector/peer.h"

#include <algorithm>
#include <cstring>

#include "base/atomic.h"
#include "base/clock.h"

namespace halprof {
namespace {

// More than a socket's buffer holds, so one call sees all that was sent before it, while a flood
// still lets others have their turn.
constexpr int kMaxMessagesPerServe = 2048;

// While a process runs, a capture names only dispatches that may be stuck.
constexpr int64_t kStuckAfterNs = 100 * kMillisecondNs;
constexpr size_t kStuckPerQueue = 16;

// Where libhalprof's ids start when it shares a process with the SDK, whose ids start at 1.
constexpr uint64_t kFirstIdBesideSdk = uint64_t{1} << 48;

// More records or packets than a process can get through between two looks at its counters.
constexpr uint64_t kImplausibleCount = uint64_t{1} << 40;

// Each ring is a mapping, and Linux gives the recorder 65,530 of those for all its producers.
constexpr size_t kMaxRings = 1 << 14;

// Twice a thread trace's buffer.
constexpr size_t kMaxLargeRecordBytes = 32 << 20;

Status ProtocolViolation(const std::string& what) { return {StatusCode::kInvalidArgument, what}; }

}  // namespace

Status OutOfDescriptors() {
  return {StatusCode::kResourceExhausted,
          "the recorder is out of file descriptors, of which each process takes one: raise the "
          "recorder's `ulimit -n`"};
}

Peer::Peer(uint32_t source, pid_t pid, Descriptor socket, Backlog& backlog)
    : source_(source),
      pid_(pid),
      socket_(std::move(socket)),
      backlog_(backlog),
      rings_(source, backlog, &unfinished_) {}

void Peer::Serve(const SessionConfig* session, bool admitting,
                 std::vector<PendingRequest>* requests) {
  Message message;
  std::vector<Descriptor> fds;
  for (int i = 0; i < kMaxMessagesPerServe && !gone_; ++i) {
    switch (reader_.Read(socket_.get(), &message, &fds)) {
      case MessageReader::Result::kNothing:
        return;
      case MessageReader::Result::kClosed:
        // If the program closed our socket and runs on, its next event connects again.
        return Depart(kUnsettledEpoch);
      case MessageReader::Result::kNonsense:
        return CutOff(ProtocolViolation("it sent bytes that are not a halprof message"));
      case MessageReader::Result::kMessage:
        if (reader_.lost_descriptors()) return CutOff(OutOfDescriptors());
        if (Status status = HandleMessage(message, fds, session, admitting, requests);
            !status.ok()) {
          return CutOff(std::move(status));
        }
    }
  }
}

Status Peer::HandleMessage(const Message& message, std::vector<Descriptor>& fds,
                           const SessionConfig* session, bool admitting,
                           std::vector<PendingRequest>* requests) {
  if (message.version != kProtocolVersion) {
    return {StatusCode::kIncompatible,
            "the program's libhalprof speaks protocol " + std::to_string(message.version) +
                " and the recorder speaks " + std::to_string(kProtocolVersion) +
                ": use the same halprof release for both"};
  }
  switch (message.kind) {
    case MessageKind::kHello:
      if (Status status = Greet(message, fds); !status.ok()) return status;
      if (session) Join(*session, admitting);
      return {};
    case MessageKind::kRing:
      return AddRing(message, fds);
    case MessageKind::kLargeRecord:
      return AddLargeRecord(message, fds);
    case MessageKind::kNudge:
      return {};
    case MessageKind::kHarvested:
      harvested_ = message.value;
      return {};
    case MessageKind::kRequest:
      if (requests->size() >= kMaxMessagesPerServe)
        return ProtocolViolation("it sent a flood of requests");
      requests->push_back({source_, message.value, static_cast<Request>(message.type)});
      return {};
    case MessageKind::kLeaving:
      left_ = true;
      return {};
    default:
      return ProtocolViolation("it sent a message of unknown kind " +
                               std::to_string(static_cast<uint32_t>(message.kind)));
  }
}

Status Peer::Greet(const Message& hello, std::vector<Descriptor>& fds) {
  if (control_ || fds.size() != 2) return ProtocolViolation("its greeting was malformed");
  Mapping block;
  if (Status status = Mapping::MapUntrusted(fds[0], sizeof(Control), &block); !status.ok()) {
    return status;
  }
  if (block.size() != sizeof(Control)) return ProtocolViolation("its control block is too small");
  if (Status status = Mapping::MapUntrusted(fds[1], kMaxLogBytes, &log_); !status.ok()) {
    return status;
  }
  control_ = std::move(block);
  epoch_ = hello.epoch;
  StoreRelaxed(control().first_id, pid_ == getpid() ? kFirstIdBesideSdk : 1);
  return {};
}

Status Peer::AddRing(const Message& message, std::vector<Descriptor>& fds) {
  const auto type = static_cast<ChunkType>(message.type);
  const uint64_t capacity = message.value;
  if (!control_ || message.type >= kChunkTypeLimit || ShapeOf(type).size == 0 || capacity == 0 ||
      capacity > kMaxRingSlots || (capacity & (capacity - 1))) {
    return ProtocolViolation("it described an impossible ring");
  }
  const size_t bytes = RingBytes(type, static_cast<uint32_t>(capacity));
  received_ring_bytes_ += bytes;
  // A ring of an earlier session was made too late to hold any of it.
  if (!session_ || sealed_ || message.epoch != epoch_) return {};
  if (!session_->Wants(type))
    return ProtocolViolation("it sent a ring of a type that was not asked for");
  if (rings_.size() >= kMaxRings) {
    return ProtocolViolation("it has more than " + std::to_string(kMaxRings) + " rings");
  }
  if (received_ring_bytes_ > highest_grant_ ||
      backlog_.ring_bytes() + bytes > session_->max_buffer_bytes) {
    return ProtocolViolation("it sent more ring memory than it was granted");
  }
  if (fds.size() != 1) return ProtocolViolation("it sent a ring without its memory");
  Mapping memory;
  if (Status status = Mapping::MapUntrusted(fds[0], bytes, &memory); !status.ok()) return status;
  if (memory.size() != bytes) return ProtocolViolation("its ring is smaller than it said");
  RingReader& ring = rings_.Add(type, static_cast<uint32_t>(capacity), std::move(memory));
  if (session_->Wants(ChunkType::kQueueEvents)) ring.MakeQueueEvents();
  return {};
}

Status Peer::AddLargeRecord(const Message& message, std::vector<Descriptor>& fds) {
  const auto type = static_cast<ChunkType>(message.type);
  if (!control_ || type != ChunkType::kExecutableTraces || fds.size() != 1) {
    return ProtocolViolation("it sent an impossible record");
  }
  if (!session_ || sealed_ || message.epoch != epoch_ || !session_->Wants(type)) return {};
  Mapping memory;
  Status status = Mapping::MapUntrusted(fds[0], kMaxLargeRecordBytes, &memory);
  if (!status.ok()) return status;
  ExecutableTrace record;
  if (memory.size() < sizeof record) return ProtocolViolation("it sent a record that is cut short");
  std::memcpy(&record, memory.data(), sizeof record);
  record.data = {0, static_cast<uint32_t>(memory.size() - sizeof record)};
  const auto* heap = reinterpret_cast<const char*>(memory.data()) + sizeof record;
  backlog_.AppendWithHeap(type, source_, &record, {heap, record.data.length});
  return {};
}

void Peer::Send(const Message& message) {
  if (!gone_) SendMessage(socket_.get(), message);
}

void Peer::CutOff(Status fault) {
  Message refusal(MessageKind::kRefusal);
  refusal.SetStatus(fault);
  Send(refusal);
  if (fault_.ok()) fault_ = std::move(fault);
  Depart(0);
}

void Peer::Depart(uint32_t gates) {
  if (std::exchange(gone_, true) || !control_) return;
  for (uint32_t& gate : control().gate.epochs) StoreSeqCst(gate, gates);
  StoreRelease(control().accepted, 1);
  Drain(true);
}

void Peer::Join(const SessionConfig& session, bool midway) {
  if (!producing()) return;
  session_ = &session;
  sealed_ = reported_ = false;
  log_position_ = 0;
  if (++epoch_ == 0 || epoch_ == kUnsettledEpoch) epoch_ = 1;
  for (; verdicts_used_ > 0; --verdicts_used_)
    StoreRelaxed(control().rejected[verdicts_used_ - 1], 0);
  if (!midway) {
    for (uint64_t& dropped : control().dropped) TakeRelaxed(dropped);
    TakeRelaxed(control().mishaps);
    unseen_packets_ = LoadRelaxed(control().unseen_packets);
  }
  StoreRelaxed(control().ring_capacity, session.ring_capacity);
  // The terminator comes too, and ends whatever an earlier session left.
  const size_t plan_bytes = std::min<size_t>(session.counter_plan.size() + 1, kMaxCounterPlanBytes);
  for (size_t i = 0; i < plan_bytes; ++i)
    StoreRelaxed(control().counter_plan[i], session.counter_plan[i]);
}

void Peer::SetAdmitting(bool admitting) {
  if (!producing()) return;
  const uint32_t& memory_gate =
      control().gate.epochs[static_cast<size_t>(ChunkType::kEarlierMemory)];
  const bool took_memory = LoadRelaxed(memory_gate) == epoch_;
  // From the last type down, so that whoever finds the dispatches' gate open finds that of their
  // counter samples open too.
  for (size_t index = kChunkTypeLimit; index-- > 0;) {
    const auto type = static_cast<ChunkType>(index);
    uint32_t& gate = control().gate.epochs[index];
    // Samples and traces come after their dispatches, so their gates stay open to the very end.
    const bool trailing =
        (type == ChunkType::kCounterSamples || type == ChunkType::kExecutableTraces) && !sealed_ &&
        LoadRelaxed(gate) == epoch_;
    const bool open = (admitting || trailing) && session_ && session_->Wants(type);
    const uint32_t epoch = open ? epoch_ : 0;
    if (LoadRelaxed(gate) != epoch) StoreSeqCst(gate, epoch);
  }
  StoreRelease(control().accepted, 1);
  // A harvest makes the producer say what it has allocated, even if it is idle.
  if (admitting && !took_memory && LoadRelaxed(memory_gate) != 0)
    RequestHarvest(harvest_requested_);
}

void Peer::Drain(bool last) {
  if (!session_ || sealed_) return;
  sealed_ = last;
  Status status = rings_.Drain(last);
  if (last) {
    for (const QueueDeviceEvent& operation : unfinished_.TakeOperations()) {
      backlog_.Append(ChunkType::kQueueDeviceEvents, source_, &operation, 1);
    }
  }
  for (size_t index = 0; index < kChunkTypeLimit && status.ok(); ++index) {
    const auto type = static_cast<ChunkType>(index);
    if (!session_->Wants(type)) continue;
    const uint64_t dropped = TakeRelaxed(control().dropped[index]);
    if (dropped >= kImplausibleCount) {
      status = ProtocolViolation("its control block was overwritten");
    } else {
      backlog_.Count(type, source_, dropped);
    }
  }
  if (!status.ok()) return CutOff(std::move(status));
  if (session_->ring_capacity == 0) rings_.RetireIdle(NowNs());
}

void Peer::DrainCited() {
  if (Status status = rings_.DrainCited(); !status.ok()) CutOff(std::move(status));
}

void Peer::Leave() {
  SetAdmitting(false);
  Drain(true);
  session_ = nullptr;
  SetAdmitting(false);
  unfinished_ = {};
}

void Peer::Grant(const RingGrant& grant) {
  if (!producing()) return;
  // Writers read these words on their slow path, so a store that changes nothing is left out.
  const auto update = [](uint64_t& word, uint64_t value) {
    if (LoadRelaxed(word) != value) StoreRelaxed(word, value);
  };
  const uint64_t total = received_ring_bytes_ + grant.total_bytes;
  highest_grant_ = std::max(highest_grant_, total);
  update(control().granted_ring_bytes, total);
  update(control().max_first_ring_bytes, grant.first_ring_bytes);
  update(control().max_grown_ring_bytes, grant.grown_ring_bytes);
}

void Peer::RejectFunction(uint64_t index) {
  if (!producing() || index >= kVerdictCount) return;
  StoreRelaxed(control().rejected[index], 1);
  verdicts_used_ = std::max<size_t>(verdicts_used_, index + 1);
}

void Peer::RequestHarvest(uint64_t number) {
  if (!producing() || !(LoadRelaxed(control().traits) & kHarvests)) return;
  harvest_requested_ = number;
  Send(Message(MessageKind::kHarvest, number));
}

Status Peer::ReadLog(std::string* entries) {
  const uint64_t end = LoadAcquire(control().log_bytes);
  if (end < log_position_ || end > log_.size())
    return ProtocolViolation("its metadata log was overwritten");
  // The log is sparse memory, and reading a page of it allocates that page. So the entries' headers
  // are checked before `end` is trusted for a copy.
  for (uint64_t at = log_position_; at < end;) {
    LogEntry entry = {};
    std::memcpy(&entry, log_.data() + at, std::min<uint64_t>(sizeof entry, end - at));
    at += (sizeof entry + entry.length + 7) & ~uint64_t{7};
    if (entry.length == 0 || at > end) {
      return ProtocolViolation("its metadata log was overwritten");
    }
  }
  entries->assign(reinterpret_cast<const char*>(log_.data()) + log_position_, end - log_position_);
  log_position_ = end;
  return {};
}

SourceReport Peer::Report(bool last) {
  SourceReport report;
  report.source = source_;
  report.pid = static_cast<uint32_t>(pid_);
  if (session_) {
    if (Status status = ReadLog(&report.metadata); !status.ok()) CutOff(std::move(status));
    report.greeted = true;
    report.traits = LoadRelaxed(control().traits);
    report.mishaps = LoadRelaxed(control().mishaps);
    report.unseen_packets =
        std::min(LoadRelaxed(control().unseen_packets) - unseen_packets_, kImplausibleCount);
    report.unfinished = gone_ || last ? unfinished_.List(SIZE_MAX, INT64_MAX)
                                      : unfinished_.List(kStuckPerQueue, NowNs() - kStuckAfterNs);
  }
  reported_ = true;
  report.gone = gone_;
  report.left = left_;
  report.fault = fault_;
  return report;
}

}  // namespace halprof
