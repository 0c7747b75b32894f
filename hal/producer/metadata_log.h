#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/shared_memory.h"
#include "protocol/control.h"

namespace halprof {

// What an event can cite: a function by its executable's id and its ordinal, or an executable or a
// command buffer by its id and kAbsent.
using DefinitionKey = std::pair<uint64_t, uint32_t>;

// The metadata that this process has registered. It is mirrored into shared memory as it is
// appended, so the collector has it even if the process is killed the next moment.
//
// A forked child's log starts with the devices alone. It copies one of its ancestors' other
// definitions only when an event cites that, so a thousand workers do not repeat a framework's
// every kernel name. The owner does the locking.
class MetadataLog {
 public:
  // Call in a forked child. It keeps a pointer to `parent`, its copy of the parent's log, which
  // must never change again.
  void InheritFrom(const MetadataLog& parent);

  // Entries that do not fit are left out.
  void Append(std::string_view entries);
  void AppendDevice(std::string_view entry);
  // Define appends the entries of a definition. Cite makes sure that a definition is in this log,
  // by copying it from an ancestor's if need be. Both return a function's index in
  // Control::rejected, which is kVerdictCount or more if it has no place there.
  uint32_t Define(DefinitionKey key, std::string_view entries);
  uint32_t Cite(DefinitionKey key);

  bool overflowed() const { return overflowed_; }

  // Makes a new mirror, to be sent as `fd`, and says how many bytes it holds.
  Status Mirror(Descriptor* fd, uint64_t* bytes);
  void DropMirror() { mirror_ = {}; }

 private:
  struct Definition {
    uint32_t offset, length;
    uint32_t verdict_index;
  };

  bool Fits(std::string_view entries) const;
  void CiteFunctionsOfCommands(std::string_view entries);

  const MetadataLog* parent_ = nullptr;
  std::string entries_;
  std::string devices_;
  std::map<DefinitionKey, Definition> definitions_;
  uint32_t functions_ = 0;
  bool overflowed_ = false;
  Mapping mirror_;
};

}  // namespace halprof
