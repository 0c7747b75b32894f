#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof {

// Continues `crc` over `length` bytes, as zlib's crc32 does.
using Crc32Function = uint32_t(uint32_t crc, const uint8_t* bytes, size_t length);

// A CRC-32 that is several times as fast as the one in Node, or null if this processor lacks
// carry-less multiplication. test/bench/drain.js protects it.
Crc32Function* FastCrc32();

}  // namespace halprof
