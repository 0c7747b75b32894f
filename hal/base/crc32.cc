// A CRC is the message's remainder by a polynomial P. So a block that lies n bits before another
// can be multiplied by (x^n mod P) and added to that one, which shortens the message and keeps its
// remainder. Bit 0 holds the highest power throughout, as zlib has it.
#include "base/crc32.h"

#if defined(__x86_64__)
#include <immintrin.h>

namespace halprof {
namespace {

constexpr uint32_t TimesX(uint32_t remainder) {
  return remainder >> 1 ^ (remainder & 1 ? 0xEDB88320 : 0);
}

uint32_t BitByBit(uint32_t remainder, const uint8_t* bytes, size_t length) {
  for (size_t i = 0; i < length; ++i) {
    remainder ^= bytes[i];
    for (int bit = 0; bit < 8; ++bit) remainder = TimesX(remainder);
  }
  return remainder;
}

constexpr size_t kLanes = 4, kBlockBytes = kLanes * sizeof(__m128i);

// The factor that moves 64 bits of the message forward by `bits`. A carry-less product comes out 33
// places too low, so the power is 33 less.
constexpr long long Multiplier(size_t bits) {
  uint32_t remainder = 0x80000000;
  for (size_t power = 0; power < bits - 33; ++power) remainder = TimesX(remainder);
  return remainder;
}

__attribute__((target("pclmul"))) uint32_t ByBlocks(uint32_t remainder, const uint8_t* bytes,
                                                    size_t blocks) {
  constexpr long long kFirstHalf = Multiplier(8 * kBlockBytes + 64);
  constexpr long long kSecondHalf = Multiplier(8 * kBlockBytes);
  const __m128i multipliers = _mm_set_epi64x(kSecondHalf, kFirstHalf);
  const auto* next = reinterpret_cast<const __m128i*>(bytes);
  __m128i lanes[kLanes];
  for (__m128i& lane : lanes) lane = _mm_loadu_si128(next++);
  lanes[0] ^= _mm_cvtsi32_si128(static_cast<int>(remainder));
  while (--blocks > 0) {
    for (__m128i& lane : lanes) {
      lane = _mm_clmulepi64_si128(lane, multipliers, 0x00) ^
             _mm_clmulepi64_si128(lane, multipliers, 0x11) ^ _mm_loadu_si128(next++);
    }
  }
  return BitByBit(0, reinterpret_cast<const uint8_t*>(lanes), kBlockBytes);
}

uint32_t Crc32(uint32_t crc, const uint8_t* bytes, size_t length) {
  const size_t blocks = length / kBlockBytes;
  const uint32_t remainder = blocks > 0 ? ByBlocks(~crc, bytes, blocks) : ~crc;
  return ~BitByBit(remainder, bytes + blocks * kBlockBytes, length % kBlockBytes);
}

}  // namespace

Crc32Function* FastCrc32() { return __builtin_cpu_supports("pclmul") ? Crc32 : nullptr; }

}  // namespace halprof

#else

halprof::Crc32Function* halprof::FastCrc32() { return nullptr; }

#endif
