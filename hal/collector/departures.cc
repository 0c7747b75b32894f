#include "collector/departures.h"

#include <utility>

namespace halprof {
namespace {

// The report itself, and the backlog's entries for its source.
constexpr size_t kBytesPerDeparture = 2 << 10;

}  // namespace

void Departures::Add(Peer& peer, size_t budget_bytes) {
  const bool known = peer.reported();
  SourceReport report = peer.Report(true);
  if (!known && !report.greeted && report.fault.ok()) return;  // It only made requests.
  const size_t bytes = kBytesPerDeparture + report.metadata.size() +
                       report.unfinished.size() * sizeof(DispatchEvent);
  // One that adds no names costs nothing to keep, and there are no more of them than were running.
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

void Departures::Take(std::vector<SourceReport>* reports) {
  for (SourceReport& report : std::exchange(reports_, {})) reports->push_back(std::move(report));
  bytes_ = 0;
  if (released_ == 0) return;
  SourceReport& report = reports->emplace_back();
  report.source = kReleasedSource;
  report.released = std::exchange(released_, 0);
}

}  // namespace halprof
