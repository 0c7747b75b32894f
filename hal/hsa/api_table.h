// ROCr's API tables: the functions that were there before us, and a way to put ours in their place.
#pragma once

#include <utility>

#include "base/status.h"
#include "hsa/abi.h"

namespace halprof::hsa {

constexpr size_t kMaxTableBytes = 1024;

// By table and by offset / 8. Null where this runtime has no such function.
__attribute__((visibility("hidden"))) extern void* g_real[2][kMaxTableBytes / 8];

// Copies the tables, or says why this runtime is not understood. It reads no more of a table than
// the size that the table states.
Status AdoptTables(const RootTable* root);

// Does nothing if this runtime has no such function.
void ReplaceEntry(Table table, size_t offset, void* hook);

// What the table holds now, which is not ours if a later tool has replaced it.
void* CurrentEntry(Table table, size_t offset);

// The runtime's function, or that of a tool which was loaded before us.
template <typename Entry>
typename Entry::Function* Real() {
  static_assert(Entry::offset < kMaxTableBytes);
  return reinterpret_cast<typename Entry::Function*>(
      g_real[static_cast<size_t>(Entry::table)][Entry::offset / 8]);
}

// Whether the functions for queue indices and doorbells are ROCr's own. They are not if a tool that
// was loaded before us, a "tool below", has replaced them.
bool IndexFunctionsAreRuntimes();

template <typename Entry>
void Replace(typename Entry::Function* hook) {
  ReplaceEntry(Entry::table, Entry::offset, reinterpret_cast<void*>(hook));
}

template <typename Entry, template <typename> class Hook, size_t... kIndex>
void ReplaceVariants(std::index_sequence<kIndex...>) {
  (Replace<typename Entry::template Variant<kIndex>>(
       Hook<typename Entry::template Variant<kIndex>>::Call),
   ...);
}

// Replaces each variant of `Entry` with `Hook<that variant>::Call`.
template <typename Entry, template <typename> class Hook>
void ReplaceAll() {
  ReplaceVariants<Entry, Hook>(std::make_index_sequence<Entry::variants>());
}

}  // namespace halprof::hsa
