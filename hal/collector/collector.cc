#include "collector/collector.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>

#include "base/clock.h"

namespace halprof {
namespace {

// The time between passes. Writers nudge the collector when a ring fills faster than that. Waking
// is nearly all that an idle session costs (test/bench/hsa.js).
constexpr int kPassPeriodMs = 100;
// For rings of a fixed size, whose writers never nudge, and for a session that is waiting to end.
constexpr int kShortPassPeriodMs = 20;
// With a core to itself, a pass takes a millisecond or two even in a flood.
constexpr int64_t kSlowPassNs = 8 * kMillisecondNs;

// A JavaScript thread nudges the collector when its ring is half full. That costs the thread tens
// of microseconds, and the other half lasts for a millisecond of its fastest events.
constexpr uint32_t kSdkRingSlots = 1 << 15;

// A backlog of this size asks the session for a flush.
constexpr size_t kPressureBytes = 2 << 20;
// With a working sink, even a small buffer keeps this much for the names of peers that have gone.
constexpr size_t kMinDepartureBytes = 64 << 20;

// A peer's epoll key is its source number. These two lie above all of those.
constexpr uint64_t kNudgeKey = uint64_t{1} << 32;
constexpr uint64_t kListenerKey = kNudgeKey + 1;

}  // namespace

Status Collector::Start(std::function<void()> wake) {
  wake_ = std::move(wake);
  epoll_ = Descriptor(epoll_create1(EPOLL_CLOEXEC));
  nudges_ = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!epoll_ || !nudges_) return ErrnoStatus("starting the collector", errno);
  if (Status status = AddToEpoll(nudges_.get(), kNudgeKey); !status.ok()) return status;
  return thread_.Start("halprof-collect", [this] { Run(); });
}

void Collector::Stop() {
  End();
  {
    std::lock_guard lock(mutex_);
    stopping_ = true;
    wake_ = greeted_ = [] {};
  }
  Nudge();
  thread_.Join();
  std::lock_guard lock(mutex_);
  listeners_.clear();
  peers_.clear();
  epoll_ = Descriptor();
  sdk_log_ = std::string();
}

Status Collector::AddToEpoll(int fd, uint64_t key) {
  epoll_event event = {};
  // A listener is edge-triggered so that running out of descriptors does not make the thread spin.
  event.events = key == kListenerKey ? EPOLLIN | EPOLLET : EPOLLIN;
  event.data.u64 = key;
  if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, fd, &event) == 0) return {};
  return ErrnoStatus("watching a socket", errno);
}

Status Collector::Listen(const std::string& path) {
  std::lock_guard lock(mutex_);
  Listener& listener = listeners_.emplace_back();
  Status status = listener.Open(path);
  if (status.ok()) status = AddToEpoll(listener.socket(), kListenerKey);
  if (!status.ok()) listeners_.pop_back();
  return status;
}

int Collector::PassPeriodMs() const {
  if (!session_ || sealed_) return -1;
  return admitting_ && session_->ring_capacity == 0 ? kPassPeriodMs : kShortPassPeriodMs;
}

void Collector::Run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    pollfd ready = {epoll_.get(), POLLIN, 0};
    const int timeout_ms = PassPeriodMs();
    lock.unlock();
    poll(&ready, 1, timeout_ms);
    lock.lock();
    Pass(false);
  }
}

void Collector::ServeSockets() {
  std::vector<epoll_event> events(peers_.size() + listeners_.size() + 1);
  const int count = epoll_wait(epoll_.get(), events.data(), static_cast<int>(events.size()), 0);
  for (int i = 0; i < count; ++i) {
    const uint64_t key = events[static_cast<size_t>(i)].data.u64;
    if (key == kNudgeKey) {
      eventfd_t ignored;
      eventfd_read(nudges_.get(), &ignored);
    } else if (key == kListenerKey) {
      for (Listener& listener : listeners_) Accept(listener);
    } else if (Peer* peer = FindPeer(static_cast<uint32_t>(key))) {
      Serve(*peer);
    }
  }
}

void Collector::Pass(bool last) {
  if (session_ && backlog_.FreeBytes() + backlog_.ring_bytes() > session_->max_buffer_bytes / 4 * 3)
    urgent_since_ns_ = NowNs();
  cut_.Recycle(backlog_);
  ServeSockets();
  GrantRingMemory();  // On a busy machine, a writer may need more before this pass is over.
  static_cast<void>(sdk_rings_.Drain(last));  // The SDK's own rings are never corrupt.
  for (auto& [source, peer] : peers_) peer.Drain(last);
  RemoveDeparted();
  sealed_ = sealed_ || last;
  GrantRingMemory();
  urgent_since_ns_ = INT64_MAX;
  passed_.notify_all();
  has_requests_ = !requests_.empty();
  under_pressure_ = NeedsFlush();
  if (has_requests_ || under_pressure_) wake_();
}

void Collector::RemoveDeparted() {
  for (auto entry = peers_.begin(); entry != peers_.end();) {
    Peer& peer = entry->second;
    if (!peer.gone()) {
      ++entry;
      continue;
    }
    epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, peer.socket(), nullptr);
    if (session_) {
      const size_t buffer = session_->max_buffer_bytes;
      departed_.Add(peer, sink_failing_ ? buffer / 16 : std::max(buffer, kMinDepartureBytes));
    }
    entry = peers_.erase(entry);
  }
}

void Collector::Accept(Listener& listener) {
  for (;;) {
    bool scarce = false;
    Descriptor socket = listener.Accept(&scarce);
    if (!socket) return;
    pid_t pid = 0;
    const bool trusted = TrustPeer(socket.get(), &pid);
    const uint32_t source = next_source_++;
    Peer& peer = peers_.try_emplace(source, source, pid, std::move(socket), backlog_).first->second;
    Status status = !trusted ? Status{StatusCode::kPermissionDenied, "it runs as another user"}
                    : scarce ? OutOfDescriptors()
                             : AddToEpoll(peer.socket(), source);
    if (status.ok()) {
      Serve(peer);
    } else {
      peer.CutOff(std::move(status));
    }
    if (peer.gone()) RemoveDeparted();
  }
}

void Collector::Serve(Peer& peer) {
  const bool was_producing = peer.producing();
  peer.Serve(session_ && !sealed_ ? &*session_ : nullptr, admitting_, &requests_);
  if (was_producing || !peer.producing()) return;
  GrantRingMemory();
  peer.SetAdmitting(admitting_);
  greeted_();
}

// Rings may have three quarters of the memory, since a record takes many times more room in one
// than in the backlog. The backlog has whatever they do not use.
size_t Collector::FreeRingBytes() const {
  const size_t share = session_ ? session_->max_buffer_bytes / 4 * 3 : 0;
  return std::min(share - std::min(share, backlog_.ring_bytes()), backlog_.FreeBytes());
}

void Collector::GrantRingMemory() {
  size_t shares = 1;  // One is kept for the SDK and for the next process.
  for (const auto& [source, peer] : peers_) shares += peer.producing();
  // Rings start smaller as the memory runs out, and none grows into the last sixth of it, so that
  // a few busy writers never leave a quiet one without a ring.
  const size_t free = FreeRingBytes();
  const size_t kept = session_ ? session_->max_buffer_bytes / 8 : 0;
  const size_t for_growth = free - std::min(free, kept);
  // One or two producers may have all the rest, to last through a slow pass (test/bench/record.js).
  const size_t total = std::max(free / shares, for_growth / std::max<size_t>(shares - 1, 1));
  const RingGrant grant = {total, free / 768, std::min(for_growth / 4, free / 12)};
  for (auto& [source, peer] : peers_) peer.Grant(grant);
}

bool Collector::NeedsFlush() const {
  return session_ && admitting_ &&
         backlog_.uncut_bytes() + departed_.bytes() >=
             std::min(kPressureBytes, session_->max_buffer_bytes / 8);
}

Peer* Collector::FindPeer(uint32_t source) {
  const auto entry = peers_.find(source);
  return entry == peers_.end() ? nullptr : &entry->second;
}

uint32_t Collector::Prepare(SessionConfig config) {
  std::lock_guard lock(mutex_);
  Pass(false);
  session_ = std::move(config);
  sealed_ = sink_failing_ = false;
  first_id_ = next_id_.load();
  sdk_log_position_ = 0;
  cut_.Clear();
  backlog_.Reset(session_->max_buffer_bytes);
  for (auto& [source, peer] : peers_) peer.Join(*session_);
  GrantRingMemory();
  Nudge();
  // JavaScript compares epochs as small integers.
  return epoch_ = epoch_ % 0x3FFFFFFF + 1;
}

void Collector::SetAdmitting(bool admitting) {
  std::lock_guard lock(mutex_);
  admitting_ = admitting && session_;
  for (auto& [source, peer] : peers_) peer.SetAdmitting(admitting_);
}

void Collector::Settle(const SettleOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  const auto wait_while = [&](bool (Peer::*busy)() const, int64_t ns) {
    passed_.wait_until(lock, start + std::chrono::nanoseconds(ns), [&] {
      return !session_ || std::none_of(peers_.begin(), peers_.end(),
                                       [&](const auto& entry) { return (entry.second.*busy)(); });
    });
  };
  const auto harvest = [&] {
    ++harvests_;
    for (auto& [source, peer] : peers_) peer.RequestHarvest(harvests_);
  };
  Pass(false);
  if (options.harvest_ns > 0) {
    harvest();
    wait_while(&Peer::AwaitingHarvest, options.harvest_ns);
  }
  if (options.running_ns > 0) wait_while(&Peer::AnyRunning, options.running_ns);
  // A dispatch that passed the gate as it closed may show up only now. Give it its time too.
  if (options.last) Pass(false);
  if (options.running_ns > 0) wait_while(&Peer::AnyRunning, options.running_ns);
  // The dispatches that have ended since have counter samples to come.
  if (options.running_ns > 0 && session_ && session_->Wants(ChunkType::kCounterSamples)) {
    harvest();
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    wait_while(&Peer::AwaitingHarvest, waited.count() + options.harvest_ns);
  }
  Pass(options.last);
}

std::vector<SourceReport> Collector::Cut() {
  std::lock_guard lock(mutex_);
  Pass(false);
  // A range's begin was written before any event that cites it, but perhaps after the pass had left
  // its ring, or into a ring that was announced since.
  ServeSockets();
  static_cast<void>(sdk_rings_.DrainCited());
  for (auto& [source, peer] : peers_) peer.DrainCited();
  RemoveDeparted();
  cut_.Add(backlog_.Cut());
  std::vector<SourceReport> reports(1);
  reports[0].source = kSdkSource;
  reports[0].pid = static_cast<uint32_t>(getpid());
  reports[0].greeted = true;
  reports[0].metadata = sdk_log_.substr(std::exchange(sdk_log_position_, sdk_log_.size()));
  for (auto& [source, peer] : peers_) {
    reports.push_back(peer.Report(sealed_));
    // A peer that is cut off while it reports has records drained after this cut, so its last
    // report has to be the next one.
    reports.back().gone = false;
  }
  departed_.Take(&reports);
  under_pressure_ = false;
  return reports;
}

bool Collector::Take(const std::function<void(const Batch&)>& use) {
  if (!cut_.Take(use)) return false;
  // A slow pass is short of processor time, and the rings last far less long than the backlog. So
  // the session then stands back until it is over (test/bench/record.js).
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock && urgent_since_ns_ < NowNs() - kSlowPassNs) lock.lock();
  if (lock) cut_.Recycle(backlog_);
  return true;
}

void Collector::SetSinkFailing(bool failing) {
  std::lock_guard lock(mutex_);
  sink_failing_ = failing;
}

void Collector::End() {
  std::lock_guard lock(mutex_);
  if (!session_) return;
  admitting_ = false;
  static_cast<void>(sdk_rings_.Drain(true));
  for (auto& [source, peer] : peers_) peer.Leave();
  session_.reset();
  std::vector<SourceReport> unheard;
  departed_.Take(&unheard);
  cut_.Clear();
  backlog_.Reset(0);
  Pass(false);
}

void Collector::RejectFunction(uint32_t source, uint64_t index) {
  std::lock_guard lock(mutex_);
  if (Peer* peer = FindPeer(source)) peer->RejectFunction(index);
}

void Collector::CutOff(uint32_t source, Status fault) {
  std::lock_guard lock(mutex_);
  if (Peer* peer = FindPeer(source)) peer->CutOff(std::move(fault));
}

std::vector<PendingRequest> Collector::TakeRequests() {
  if (!has_requests_.exchange(false)) return {};
  std::lock_guard lock(mutex_);
  return std::exchange(requests_, {});
}

void Collector::Reply(uint32_t source, uint64_t id, const Status& status) {
  Message reply(MessageKind::kReply, id);
  reply.SetStatus(status);
  std::lock_guard lock(mutex_);
  if (Peer* peer = FindPeer(source)) peer->Send(reply);
}

size_t Collector::CountProducers() {
  std::lock_guard lock(mutex_);
  Pass(false);
  return static_cast<size_t>(std::count_if(
      peers_.begin(), peers_.end(), [](const auto& entry) { return entry.second.producing(); }));
}

void Collector::AppendSample(ChunkType type, const void* record, std::string_view heap) {
  std::lock_guard lock(mutex_);
  if (session_) backlog_.AppendWithHeap(type, kSamplerSource, record, heap);
}

void Collector::AppendMetadata(std::string_view entries) {
  std::lock_guard lock(mutex_);
  if (!stopping_) sdk_log_ += entries;
}

std::optional<Collector::SdkTerms> Collector::SessionTerms(uint32_t epoch) {
  std::lock_guard lock(mutex_);
  if (!admitting_ || epoch != epoch_) return std::nullopt;
  return SdkTerms{first_id_, session_->ring_capacity != 0, session_->filter};
}

uint32_t Collector::RingCapacity(uint32_t epoch, ChunkType type) {
  std::lock_guard lock(mutex_);
  if (!admitting_ || epoch != epoch_) return 0;
  const uint32_t fixed = session_->ring_capacity;
  const size_t most = fixed ? FreeRingBytes() : FreeRingBytes() / 4;
  uint32_t capacity = fixed ? fixed : kSdkRingSlots;
  while (capacity > kMinRingSlots && RingBytes(type, capacity) > most) capacity /= 2;
  return capacity;
}

bool Collector::AttachRing(uint32_t epoch, ChunkType type, uint32_t capacity, uint8_t* memory) {
  std::lock_guard lock(mutex_);
  if (!admitting_ || epoch != epoch_) return false;
  sdk_rings_.Add(type, capacity, memory);
  return true;
}

void Collector::DetachRing(const uint8_t* memory) {
  std::lock_guard lock(mutex_);
  sdk_rings_.Detach(memory);
}

void Collector::Nudge() { eventfd_write(nudges_.get(), 1); }

void Collector::DrainSdk() {
  std::lock_guard lock(mutex_);
  cut_.Recycle(backlog_);
  static_cast<void>(sdk_rings_.Drain(false));
}

}  // namespace halprof
