// Records in less memory, for a backlog that is filling. Most words of a record repeat those of the
// one before, so each is kept as a 64-bit mask of the words that differ, and then those words.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/shared_memory.h"

namespace halprof {

// Empty if that would not halve them, or if there is no memory to be had.
Mapping PackRecords(const uint8_t* records, size_t record_bytes, uint32_t count);

void UnpackRecords(const Mapping& packed, size_t record_bytes, uint32_t count, uint8_t* out);

}  // namespace halprof
