#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof {

// Whether this processor can run `FastCrc32`.
bool HasFastCrc32();

// Continues `crc` over `length` bytes, as zlib's crc32 does, several times as fast as the copy in
// Node. test/bench/drain.js protects it.
uint32_t FastCrc32(uint32_t crc, const uint8_t* bytes, size_t length);

}  // namespace halprof
