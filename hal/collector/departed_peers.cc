#include "collector/departed_peers.h"

#include <utility>

namespace halprof {
namespace {

// An estimate for the report itself and for the backlog's entries for its source.
constexpr size_t kBytesPerDeparture = 2 << 10;

}  // namespace

void DepartedPeers::Add(Peer& peer, size_t budget_bytes) {
  const bool known = peer.reported();
  SourceReport report = peer.Report(true);
  if (!known && !report.greeted && report.fault.ok()) return;  // It only made requests.
  const size_t bytes = kBytesPerDeparture + report.metadata.size() +
                       report.unfinished.size() * sizeof(DispatchEvent);
  // A peer that the session already knows, and that has no new metadata, is kept even past the
  // budget. There can be no more of those than were running at the last cut.
  if (bytes_ + bytes <= budget_bytes || reports_.empty() ||
      (known && bytes == kBytesPerDeparture)) {
    bytes_ += bytes;
    return reports_.push_back(std::move(report));
  }
  ++released_;
  backlog_.Release(report.source, kReleasedSource);
  backlog_.Count(ChunkType::kDispatchEvents, kReleasedSource, report.unfinished.size());
  if (!known) return;
  report.metadata = std::string();
  report.unfinished = std::vector<DispatchEvent>();
  reports_.push_back(std::move(report));
}

void DepartedPeers::Take(std::vector<SourceReport>* reports) {
  for (SourceReport& report : std::exchange(reports_, {})) reports->push_back(std::move(report));
  bytes_ = 0;
  if (released_ == 0) return;
  SourceReport& report = reports->emplace_back();
  report.source = kReleasedSource;
  report.released = std::exchange(released_, 0);
}

}  // namespace halprof
