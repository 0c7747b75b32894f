#include "producer/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "base/clock.h"
#include "producer/process_identity.h"
#include "producer/registry.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

constexpr int64_t kAcceptTimeoutNs = 1000 * kMillisecondNs;
constexpr std::chrono::milliseconds kRedialPeriod(100), kRedialAfterRefusal(2000);
// How soon a new title, or the program's closing our socket, is noticed.
constexpr int kCheckPeriodMs = 500;
// A server that puts its progress in its title would otherwise fill the log.
constexpr uint32_t kMaxTitles = 16;

bool HasHungUp(int socket) {
  pollfd state = {socket, 0, 0};
  return poll(&state, 1, 0) > 0 && (state.revents & POLLHUP);
}

// Each connection's epochs start this far after the last one's, so that no ring made for one
// recorder can pass for a ring of the next.
constexpr uint32_t kEpochsPerConnection = 0x9E3779B1;

Connection* g_connection;

__attribute__((destructor)) void HarvestAtExit() {
  if (Connection* connection = LoadAcquire(g_connection)) connection->Exit();
}

}  // namespace

uint32_t Connection::generation_ = 0;
uint32_t Connection::resumed_generation_ = UINT32_MAX;

Connection& Connection::Get() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, InstallHooks);
  return *LoadAcquire(g_connection);
}

void Connection::InstallHooks() {
  StoreRelease(g_connection, new Connection);
  pthread_atfork([] { g_connection->mutex_.lock(); }, [] { g_connection->mutex_.unlock(); },
                 AfterForkInChild);
  // HarvestAtExit is a destructor too, which runs later. But a crash in another library's exit
  // handler would prevent that run.
  atexit(HarvestAtExit);
}

void Connection::AfterForkInChild() {
  // The parent's object is abandoned: its thread is gone, and others may have been waiting in it.
  Connection& parent = *g_connection;
  if (parent.socket_) parent.socket_->Close();
  UnshareControlBlock();
  SetGates(g_control, kUnsettledEpoch);
  AddRelaxed(generation_, 1);
  auto* child = new Connection;
  child->endpoint_ = parent.endpoint_;
  child->excuse_ = parent.excuse_.ForChild();
  parent.log_.DropMirror();
  child->log_.InheritFrom(parent.log_);
  child->devices_ = parent.devices_;
  MarkObjectsInherited();
  StoreRelease(g_connection, child);
}

void Connection::StartOnce() {
  if (std::exchange(started_, true)) return;
  rank_ = RankFromEnvironment();
  const char* path = getenv(kEndpointVariable);
  if (endpoint_.empty() && path) endpoint_ = path;
  excuse_.ReadEnvironment();
  preload_in_doubt_ = getenv(kRoctxVariable);
  Dial(true);
}

void Connection::Start() {
  std::unique_lock lock(mutex_);
  StartOnce();
  RedialIfClosed();
  static_cast<void>(AwaitAcceptance(lock));
}

Status Connection::Connect(const std::string& path) {
  sockaddr_un address;
  if (Status status = SocketAddress(path, &address); !status.ok()) return status;
  std::unique_lock lock(mutex_);
  // A recorder that started this process must learn that it will see nothing of it.
  StartOnce();
  if (path != endpoint_ || !socket_) {
    if (socket_) SendMessage(socket_->get(), Message(MessageKind::kLeaving));
    Hangup();
    endpoint_ = path;
    Dial(true);
  }
  return AwaitAcceptance(lock);
}

void Connection::Dial(bool unsettle) {
  failure_ = Greet(unsettle);
  if (!failure_.ok()) Hangup();
  if (failure_.ok() || failure_.code == StatusCode::kUnavailable) {
    excuse_.Withdraw();
  } else if (!endpoint_.empty()) {
    excuse_.Leave(endpoint_, failure_);
  }
}

void Connection::RedialIfClosed() {
  if (!socket_ || socket_->get() >= 0) return;
  SetGates(g_control, kUnsettledEpoch);
  FailRequests();
  StoreRelease(resumed_generation_, generation() + 1);
  Dial(true);
}

Status Connection::Greet(bool unsettle) {
  if (endpoint_.empty()) {
    return {StatusCode::kFailedPrecondition,
            "there is no recorder: set HALPROF_ENDPOINT or call halprof_connect"};
  }
  Status status = thread_.started() ? Status{} : thread_.Start("halprof-link", [this] { Run(); });
  Descriptor socket, control_fd, log_fd;
  Mapping block;
  if (status.ok()) status = DialSocket(endpoint_, &socket);
  if (status.ok()) status = Mapping::CreateShared("halprof", sizeof(Control), &control_fd, &block);
  if (!status.ok()) return status;

  DescribeSelfFully();
  auto& control = *reinterpret_cast<Control*>(block.data());
  SetGates(control, unsettle ? kUnsettledEpoch : 0);
  control.traits = traits_;
  // Drops that were counted since the last connection broke carry over to this one.
  for (size_t type = 0; socket_ && type < kChunkTypeLimit; ++type) {
    control.dropped[type] = TakeRelaxed(g_control.dropped[type]);
  }
  if (status = log_.Mirror(&log_fd, &control.log_bytes); !status.ok()) return status;
  Message hello(MessageKind::kHello);
  hello.epoch = (AddRelaxed(generation_, 1) + 1) * kEpochsPerConnection;
  socket_ = std::make_shared<GuardedSocket>(std::move(socket));
  if (!ShareControlBlock(control_fd) ||
      !SendMessage(socket_->get(), hello, {control_fd.get(), log_fd.get()})) {
    return ErrnoStatus("greeting the recorder at " + endpoint_, errno);
  }
  accept_deadline_ns_ = NowNs() + kAcceptTimeoutNs;
  changed_.notify_all();
  return {};
}

void Connection::Hangup() {
  log_.DropMirror();
  if (!socket_) return SetGates(g_control, 0);
  UnshareControlBlock();
  shutdown(socket_->get(), SHUT_RDWR);  // Wakes the thread, which may hold the socket open.
  socket_.reset();
  FailRequests();
}

void Connection::FailRequests() {
  for (auto& [id, reply] : replies_) {
    if (!reply) reply = {StatusCode::kUnavailable, "the recorder went away before it answered"};
  }
  changed_.notify_all();
}

Status Connection::AwaitAcceptance(std::unique_lock<std::mutex>& lock) {
  // The pause grows, or a crowd of new workers would keep the collector from its core.
  for (int pause_us = 100; socket_ && !LoadAcquire(g_control.accepted); pause_us += pause_us / 8) {
    if (NowNs() > accept_deadline_ns_) {
      return {StatusCode::kDeadlineExceeded, "the recorder at " + endpoint_ + " is not answering"};
    }
    changed_.wait_for(lock, std::chrono::microseconds(pause_us));
  }
  return socket_ ? Status{} : failure_;
}

Status Connection::Ask(Request request, int64_t timeout_ns) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::nanoseconds(timeout_ns);
  std::unique_lock lock(mutex_);
  StartOnce();
  // Our thread may not have noticed yet that the last recorder has gone.
  if (socket_ && HasHungUp(socket_->get())) Hangup();
  if (!socket_) Dial(false);
  if (!socket_) return failure_;
  Message message(MessageKind::kRequest, ++last_request_);
  message.type = static_cast<uint32_t>(request);
  if (!SendMessage(socket_->get(), message)) return ErrnoStatus("asking the recorder", errno);
  const std::optional<Status>& reply = replies_[message.value];
  changed_.wait_until(lock, deadline, [&] { return reply.has_value(); });
  Status status = reply.value_or(Status{
      StatusCode::kDeadlineExceeded, "the recorder at " + endpoint_ + " did not answer in time"});
  replies_.erase(message.value);
  return status;
}

bool Connection::Send(const Message& message, std::initializer_list<int> fds) {
  std::lock_guard lock(mutex_);
  return socket_ && SendMessage(socket_->get(), message, fds);
}

void Connection::SendLargeRecord(ChunkType type, uint32_t epoch, std::string_view record,
                                 std::string_view heap) {
  Message message(MessageKind::kLargeRecord);
  message.type = static_cast<uint32_t>(type);
  message.epoch = epoch;
  Descriptor fd;
  Mapping memory;
  if (Mapping::CreateShared("halprof-record", record.size() + heap.size(), &fd, &memory).ok()) {
    std::copy(heap.begin(), heap.end(), std::copy(record.begin(), record.end(), memory.data()));
    if (Send(message, {fd.get()})) return;
  }
  if (GateEpoch(type) == epoch) CountDropped(type);
}

void Connection::PublishTraits() {
  if (log_.overflowed()) traits_ |= kLogOverflowed;
  StoreRelease(g_control.traits, traits_);
}

void Connection::AppendMetadata(std::string_view entries) {
  std::lock_guard lock(mutex_);
  log_.Append(entries);
  PublishTraits();
}

void Connection::AppendOnce(const std::string& key, std::string_view entries) {
  std::lock_guard lock(mutex_);
  if (appended_keys_.insert(key).second) log_.Append(entries);
  PublishTraits();
}

void Connection::ReportProblem(const char* code, const std::string& message) {
  Heap heap;
  ProblemRecord problem;
  problem.code = heap.Add(code);
  problem.message = heap.Add(message);
  AppendOnce(code, EncodeLogEntry(ChunkType::kProblems, problem, heap));
}

uint32_t Connection::Define(DefinitionKey key, std::string_view entries) {
  std::lock_guard lock(mutex_);
  const uint32_t verdict_index = log_.Define(key, entries);
  PublishTraits();
  return verdict_index;
}

uint32_t Connection::Cite(DefinitionKey key) {
  std::lock_guard lock(mutex_);
  const uint32_t verdict_index = log_.Cite(key);
  PublishTraits();
  return verdict_index;
}

uint32_t Connection::AddDevice(DeviceRecord record, const std::string& name,
                               const std::string& pci_address, const std::string& gfx_target) {
  Heap heap;
  record.name = heap.Add(name);
  record.pci_address = heap.Add(pci_address);
  record.gfx_target = heap.Add(gfx_target);
  std::lock_guard lock(mutex_);
  record.device = devices_++;
  log_.AppendDevice(EncodeLogEntry(ChunkType::kDevices, record, heap));
  PublishTraits();
  return record.device;
}

bool Connection::HasDevice(uint32_t device) {
  std::lock_guard lock(mutex_);
  return device < devices_;
}

void Connection::DescribeSelf() {
  if (titles_ >= kMaxTitles) return;
  std::string description = DescribeProcess(rank_);
  if (description == description_) return;
  ++titles_;
  description_ = std::move(description);
  log_.Append(description_);
  PublishTraits();
}

void Connection::DescribeSelfFully() {
  DescribeSelf();
  if (!preload_in_doubt_) return;
  const RoctxLibraries mapped = FindRoctxLibraries();
  if (mapped.real && !mapped.preload) traits_ |= kRoctxUnseen;
  preload_in_doubt_ = !mapped.real && !mapped.preload;
  PublishTraits();
}

void Connection::AddTraits(uint32_t traits) {
  std::lock_guard lock(mutex_);
  traits_ |= traits;
  PublishTraits();
}

void Connection::AddHarvester(Harvester harvest) {
  AddTraits(kHarvests);
  std::lock_guard lock(mutex_);
  if (!std::count(harvesters_.begin(), harvesters_.end(), harvest)) harvesters_.push_back(harvest);
}

void Connection::Harvest(LockWait lock_wait) {
  std::vector<Harvester> harvesters;
  if (const auto lock = Acquire(mutex_, lock_wait)) harvesters = harvesters_;
  for (const Harvester harvest : harvesters) harvest(lock_wait);
}

void Connection::Exit() {
  Harvest(LockWait::kAtExit);
  if (const auto lock = Acquire(mutex_, LockWait::kAtExit)) {
    if (socket_) DescribeSelfFully();
    traits_ |= kExited;
    PublishTraits();
  }
}

void Connection::Run() {
  std::unique_lock lock(mutex_);
  for (;;) {
    if (!socket_) {
      const bool refused = failure_.code != StatusCode::kUnavailable;
      changed_.wait_for(lock, refused ? kRedialAfterRefusal : kRedialPeriod);
      if (!socket_) Dial(false);
      continue;
    }
    const std::shared_ptr<GuardedSocket> socket = socket_;
    failure_ = {StatusCode::kUnavailable, "the recorder at " + endpoint_ + " went away"};
    lock.unlock();
    for (MessageReader reader; Serve(socket, reader);) {
    }
    lock.lock();
    if (socket_ != socket) continue;
    socket->get() < 0 ? RedialIfClosed() : Hangup();
  }
}

bool Connection::Serve(const std::shared_ptr<GuardedSocket>& socket, MessageReader& reader) {
  pollfd ready = {socket->get(), POLLIN, 0};
  if (ready.fd < 0) return false;
  if (poll(&ready, 1, kCheckPeriodMs) <= 0) {
    std::lock_guard lock(mutex_);
    DescribeSelf();
    return true;
  }
  Message message;
  std::vector<Descriptor> fds;
  const MessageReader::Result result = reader.Read(socket->get(), &message, &fds);
  if (result != MessageReader::Result::kMessage) return result == MessageReader::Result::kNothing;
  if (message.kind == MessageKind::kHarvest) Harvest(LockWait::kForever);

  std::lock_guard lock(mutex_);
  if (socket_ != socket) return false;
  if (message.kind == MessageKind::kHarvest) {
    DescribeSelfFully();
    SendMessage(socket->get(), Message(MessageKind::kHarvested, message.value));
  } else if (message.kind == MessageKind::kRefusal) {
    failure_ = message.status();
  } else if (message.kind == MessageKind::kReply && replies_.count(message.value)) {
    replies_[message.value] = message.status();
    changed_.notify_all();
  }
  return true;
}

}  // namespace halprof
