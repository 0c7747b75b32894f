#pragma once

#include <cstdint>
#include <string>

namespace halprof {

// The program or a shared library, as it is loaded.
struct LoadedCode {
  uintptr_t start = 0;  // These two bound its segments.
  uintptr_t end = 0;
  uintptr_t bias = 0;  // An address in memory, less this, is the address in the file's symbols.
  uint32_t hash = 0;   // As StackFrame::library_hash.
  std::string path;

  bool Holds(uintptr_t address) const { return address >= start && address < end; }
};

// Finds the code that holds `address`, which must stay loaded during the call. False if there is
// none, as for the output of a JIT compiler. It takes the loader's lock and reads /proc/self/maps.
bool FindLoadedCode(uintptr_t address, LoadedCode* code);

// How many libraries have been unloaded. After a change, an address may belong to other code.
uint64_t UnloadCount();

}  // namespace halprof
