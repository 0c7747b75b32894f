#include "producer/metadata_log.h"

#include <algorithm>
#include <cstring>

#include "producer/control_block.h"

namespace halprof {

void MetadataLog::InheritFrom(const MetadataLog& parent) {
  parent_ = &parent;
  entries_ = devices_ = parent.devices_;
  overflowed_ = parent.overflowed_;
}

bool MetadataLog::Fits(std::string_view entries) const {
  return entries_.size() + entries.size() <= (mirror_ ? mirror_.size() : kMaxLogBytes);
}

void MetadataLog::Append(std::string_view entries) {
  if (!Fits(entries)) {
    overflowed_ = true;
    return;
  }
  const size_t at = entries_.size();
  entries_ += entries;
  if (mirror_) {
    std::memcpy(mirror_.data() + at, entries.data(), entries.size());
    StoreRelease(g_control.log_bytes, entries_.size());
  }
}

void MetadataLog::AppendDevice(std::string_view entry) {
  devices_ += entry;
  Append(entry);
}

uint32_t MetadataLog::Define(DefinitionKey key, std::string_view entries) {
  const bool function = key.second != kAbsent;
  if (parent_ && function) Cite({key.first, kAbsent});
  if (parent_ && !function) CiteFunctionsOfCommands(entries);
  uint32_t verdict_index = kVerdictCount;
  if (Fits(entries)) {
    if (function) verdict_index = functions_++;
    definitions_.insert(definitions_.end(),
                        {key,
                         {static_cast<uint32_t>(entries_.size()),
                          static_cast<uint32_t>(entries.size()), verdict_index}});
  }
  Append(entries);
  return verdict_index;
}

uint32_t MetadataLog::Cite(DefinitionKey key) {
  for (const MetadataLog* log = this; log; log = log->parent_) {
    const auto entry = log->definitions_.find(key);
    if (entry == log->definitions_.end()) continue;
    const Definition& found = entry->second;
    if (log == this) return found.verdict_index;
    return Define(key, std::string_view(log->entries_).substr(found.offset, found.length));
  }
  return kVerdictCount;
}

void MetadataLog::CiteFunctionsOfCommands(std::string_view entries) {
  for (size_t at = 0; at < entries.size();) {
    LogEntry entry;
    std::memcpy(&entry, &entries[at], sizeof entry);
    if (entry.type == static_cast<uint32_t>(ChunkType::kCommandOperations)) {
      CommandOperationRecord command;
      std::memcpy(&command, &entries[at + sizeof entry], sizeof command);
      Cite({command.executable_id, command.function_ordinal});
    }
    at += (sizeof entry + entry.length + 7) & ~size_t{7};
  }
}

Status MetadataLog::Mirror(Descriptor* fd, uint64_t* bytes) {
  const size_t capacity = std::max(entries_.size(), std::min(kMaxLogBytes, MaxSharedBytes()));
  if (Status status = Mapping::CreateShared("halprof-log", capacity, fd, &mirror_); !status.ok()) {
    return status;
  }
  std::memcpy(mirror_.data(), entries_.data(), entries_.size());
  *bytes = entries_.size();
  return {};
}

}  // namespace halprof
